"""What a game declares about itself, so that nothing need ask what type it is."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from regretless.core.labels import readable
from regretless.support.arrays import Floats, Ints, is_constant_sum

if TYPE_CHECKING:
    from regretless.core.game import Game
    from regretless.core.machine import Machine
    from regretless.core.policy import Layout


class Matrix(NamedTuple):
    """A game in which everyone chooses at once."""

    payoffs: Floats  # [player][action of player 0][action of player 1]...
    views: Sequence[Hashable]  # [player]: the label of their one view
    actions: Sequence[Sequence[Hashable]]  # [player][action]

    def one_shot(self) -> "OneShot":
        players, counts = len(self.payoffs), np.array(self.payoffs.shape[1:])
        actions = np.arange(counts.sum())
        sequences = np.split(actions, np.cumsum(counts)[:-1])
        constant_sum = is_constant_sum(self.payoffs.reshape(players, -1).T)
        return OneShot(np.arange(players), counts, actions, sequences, self.payoffs, constant_sum)


class OneShot(NamedTuple):
    """The sequence form of a game in which no one chooses twice. Information set i is the view with key i.

    Sequences are numbered as the actions are listed, and each player's empty sequence comes after all of those.
    """

    owners: Ints  # [information set]: its player, in rising order
    counts: Ints  # [information set]: its actions
    actions: Ints  # every information set's, end to end
    sequences: list[Ints]  # [player]: those along their axis of the payoffs
    payoffs: Sequence[Floats] | Floats  # [player], with an axis for each player, and weighted by chance
    constant_sum: bool
    bets: tuple[float, float] | None = None  # the largest payoff and the pot, unless each entry is one terminal's
    shifts: tuple[float, ...] = ()  # [player]: a payoff taken off their choices, and moved to others' sequences


class LinearFeatures(NamedTuple):
    """What linear-q needs of a game to learn it unaided."""

    features: Callable[[int, Any, Any], Any]  # of a player, view and action
    machine: Callable[[bool], "Machine"]  # given the option always_asks, the rules as that learner plays them


@dataclass(frozen=True)
class Traits:
    """A `Game` or a `Machine` gives these as `_rl_traits`, a name that users' subclasses are unlikely to have.

    The defaults are those of plain rules in Python.
    """

    # How it is played.
    machine: "Machine | None" = None  # the rules, where they are compiled
    see: Callable[[Any], Hashable] | None = None  # a view in Python, which replaces the machine's own
    wraps: "Game | None" = None  # the game that this one is made out of
    remembers: bool = False  # it adds perfect recall to that
    keeps_history: bool = False  # no two lines of play reach equal states, so there is nothing to merge
    hides_chance: bool = False  # play() draws random numbers itself, so the game can be sampled but not enumerated
    perfect_information: bool = False  # players know every move so far, even where their views leave some out
    simultaneous: bool = False  # except that players who move in rising order choose at once
    best_payoff: float = math.inf  # that any player can get, where the game says
    shelf: list[Any] | None = None  # where rules that call Python, but cannot change, keep their Findings
    describe: Callable[[Any], str] = readable  # a state, for a reader

    # Forms that it offers ready-made.
    matrix: Matrix | None = None
    one_shot: Callable[[], OneShot] | None = None
    layout: Callable[[], "Layout"] | None = None  # all its views, where there is no tree to list them
    vector: Any = None  # a VectorGame, which this layer cannot name
    vector_only: bool = False  # the machine is an adapter for that, and may take minutes to start

    # Where it comes from, and what suits it.
    family: str | None = None  # the name of its rules among the built-in games
    options: Mapping[str, Any] = field(default_factory=dict)  # likewise
    in_place_of_tree: str | None = None  # what to use instead, where the tree is known never to fit
    best_algorithm: str | None = None
    tuning: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # options, by algorithm
    linear: LinearFeatures | None = None
    as_openspiel_policy: Callable[..., Any] | None = None  # takes a strategy's tables

    @property
    def compiled(self) -> bool:
        """Whether play calls no Python."""
        return self.machine is not None and self.see is None

    @property
    def built_in(self) -> bool:
        """Whether `family` and `options` are enough to make the game again."""
        return self.family is not None and self.see is None
