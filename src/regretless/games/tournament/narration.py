"""A tournament's hand, in words for a person who plays it."""

from typing import Any

from regretless.core.game import CHANCE, Game
from regretless.games.narration import Narrator, counted, does
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import position_names

_PRIZES_LISTED = 9


def stakes_text(setup: Setup) -> str:
    """A sentence with all but the stacks."""
    prizes = ", ".join(f"{prize:.10g}" for prize in setup.prizes[:_PRIZES_LISTED])
    more = len(setup.prizes[_PRIZES_LISTED:])
    bounties = setup.bounties[: setup.seats]
    parts = [
        f"For prizes of {prizes}{f' and {more} more' * bool(more)}" if prizes else "For chips",
        f"small blind {setup.small_blind:.3g}" * (setup.small_blind != 0.5),
        f"ante {setup.ante:.3g}" * bool(setup.ante),
        f"big-blind ante {setup.big_blind_ante:.3g}" * bool(setup.big_blind_ante),
        f"{counted(len(setup.field), 'player')} at other tables" * bool(setup.field),
        f"bounties of {', '.join(f'{bounty:.6g}' for bounty in bounties)}" * any(bounties),
    ]
    return "; ".join(filter(None, parts)) + "."


class TournamentNarrator(Narrator):
    """Other seats go by their positions."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._setup, self._positions = setup_of(game), position_names(game.players)

    def introduction(self) -> str | None:
        stacks = ", ".join(
            f"{name} {stack:.4g}" for name, stack in zip(self._positions, self._setup.stacks, strict=True)
        )
        return " ".join([f"Stacks in big blinds: {stacks}.", stakes_text(self._setup), *self._setup.notes])

    def situation(self, state: Any, player: int) -> str:
        decision, _, hand = str(self.game.view(state, player)).partition(": ")
        behind = self._setup.stakes[player] - self._setup.posted[player]
        return f"{decision}. You hold {hand}, with {behind:.4g} big blinds behind."

    def announcement(self, state: Any, move: Any, player: int, names: list[str]) -> str | None:
        if (mover := self.game.turn(state)) in (CHANCE, player):
            return None
        return f"{does(self._positions[mover], move)}{f' with {self._setup.stacks[mover]:.4g}' * (move != 'fold')}."

    def closing(self, line: list[tuple[Any, Any]], state: Any, player: int, names: list[str]) -> str | None:
        cards = [move for before, move in line if self.game.turn(before) == CHANCE]
        if not (board := cards[2 * self.game.players :]):
            return None
        folded = {self.game.turn(before) for before, move in line if move == "fold"}
        shown = [
            f"{'you' if seat == player else name} {cards[2 * seat]}{cards[2 * seat + 1]}"
            for seat, name in enumerate(self._positions)
            if seat not in folded
        ]
        return f"Showdown: {', '.join(shown)}. The board is {' '.join(board)}."
