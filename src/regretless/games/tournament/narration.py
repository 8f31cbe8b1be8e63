"""A tournament's hand, in words for a person who plays it."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from regretless.cards.strength import evaluate
from regretless.core.game import CHANCE, Game
from regretless.games.narration import Narrator, counted, does
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.payouts import Payouts
from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import position_names

_PRIZES_LISTED = 9
_ALL_IN = ("push", "jam", "shove", "call", "allin", "all-in", "ai")


def stacks_text(setup: Setup) -> str:
    named = zip(position_names(setup.seats), setup.stacks, strict=True)
    return f"Stacks in big blinds: {', '.join(f'{name} ({stack:.4g})' for name, stack in named)}."


def stakes_text(setup: Setup) -> str:
    """A sentence with all but the stacks."""
    prizes = ", ".join(f"{prize:.10g}" for prize in setup.prizes[:_PRIZES_LISTED])
    more = len(setup.prizes[_PRIZES_LISTED:])
    parts = [
        f"For prizes of {prizes}{f' and {more} more' * bool(more)}" if prizes else "For chips",
        f"small blind {setup.small_blind:.3g}" * (setup.small_blind != 0.5),
        f"ante {setup.ante:.3g}" * bool(setup.ante),
        f"big-blind ante {setup.big_blind_ante:.3g}" * bool(setup.big_blind_ante),
        f"{counted(len(setup.field), 'player')} at other tables, with {fmean(setup.field or [0]):.4g} big blinds each"
        " on average" * bool(setup.field),
        f"bounties of {', '.join(f'{bounty:.6g}' for bounty in setup.bounties)}" * any(setup.bounties),
        f"{setup.bounty_pool:.10g} in bounties to be won in all" * bool(setup.bounty_pool),
        *(f"{position_names(setup.seats)[seat]} is all in from posting" for seat in sorted(setup.blinded_in)),
    ]
    return "; ".join(filter(None, parts)) + "."


class TournamentNarrator(Narrator):
    """Other seats go by their positions."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._setup, self._positions = setup_of(game), position_names(game.players)
        self._payouts = Payouts(self._setup)
        self._before = Payouts(self._setup.unposted()).settle([1] + [0] * (game.players - 1))[1]

    def introduction(self) -> str | None:
        return " ".join([stacks_text(self._setup), stakes_text(self._setup), *self._setup.notes])

    def seating(self, player: int) -> str:
        return f"You are the {self._positions[player]}."

    def winnings(self, payoffs: Sequence[float], player: int) -> str:
        if not self._setup.prizes:
            return super().winnings(payoffs, player)
        return f"Your expected prize is now {payoffs[-1]:.6g}. Before the hand it was {self._before[player]:.6g}."

    def jargon(self, state: Any, typed: str) -> list[str]:
        return list(self.menu(state))[1:] * ("".join(typed.lower().split()) in _ALL_IN)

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
        hands = [cards[2 * seat] + cards[2 * seat + 1] for seat in range(self.game.players)]
        shown = [
            f"{'you' if seat == player else name} {hands[seat]}"
            for seat, name in enumerate(self._positions)
            if seat not in folded
        ]
        strengths = [0 if seat in folded else int(evaluate(hand + "".join(board))) for seat, hand in enumerate(hands)]
        left = self._payouts.settle(strengths)[0][player]
        fate = f"You have {left:.4g} big blinds." if left else "You are out."
        return f"Showdown: {', '.join(shown)}. The board is {' '.join(board)}. {fate}"
