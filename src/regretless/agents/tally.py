"""The results of many games, in a form that adds up."""

from dataclasses import dataclass, fields, replace

import numpy as np

from regretless.agents.arena import Arena
from regretless.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Tally:
    """The fields are as in `Arena`."""

    games: Ints
    means: Floats
    squares: Floats
    lowest: Floats
    highest: Floats
    extremes: Floats
    decisions: Ints
    unseen: Ints

    @classmethod
    def of(cls, arena: Arena) -> "Tally":
        """A copy of the arena's results so far."""
        return cls(*(np.array(getattr(arena, field.name)) for field in fields(cls)))

    def of_seat(self, seat: int, players: int, rotations: list[int]) -> "Tally":
        """Its one column is that seat's, in those rotations."""
        part = (np.array(rotations), slice(self.means.shape[1] - players + seat, None))
        means, squares, lowest, highest = (
            table[part][:, :1] for table in (self.means, self.squares, self.lowest, self.highest)
        )
        return replace(self, games=self.games[rotations], means=means, squares=squares, lowest=lowest, highest=highest)

    def extremes_with(self, other: "Tally") -> Floats:
        return np.array([min(self.extremes[0], other.extremes[0]), max(self.extremes[1], other.extremes[1])])

    def __add__(self, other: "Tally") -> "Tally":
        """The tally of both sets of games. For m and n games, whose means differ by `gap`:

            mean    = the first mean + gap * n / (m + n)
            squares = both squares + gap^2 * m * n / (m + n)

        Chan, Golub and LeVeque 1979, "Updating Formulae and a Pairwise Algorithm for Computing Sample Variances".
        """
        games = self.games + other.games
        gap = other.means - self.means
        others_share = (other.games / np.maximum(games, 1))[:, None]
        means = self.means + gap * others_share
        squares = self.squares + other.squares + gap**2 * self.games[:, None] * others_share
        lowest, highest = np.minimum(self.lowest, other.lowest), np.maximum(self.highest, other.highest)
        decisions, unseen = self.decisions + other.decisions, self.unseen + other.unseen
        return Tally(games, means, squares, lowest, highest, self.extremes_with(other), decisions, unseen)
