"""Browsing a strategy: each player's range in a public state, and its counterfactual values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from regretless.engines.vector.betting import Kind
from regretless.engines.vector.labels import Line
from regretless.engines.vector.strategy import BEST_RESPONSE, EVALUATE, Average
from regretless.engines.vector.streets import Hands, copy_ratios
from regretless.support.arrays import Floats

_FEWEST_SHARED_CELLS = 10_000_000  # with fewer, one traversal is over before threads would pay


@dataclass(frozen=True)
class PublicState:
    """A line and a board, with the reach that an average strategy gives both players there."""

    average: Average
    line: Line
    board: int
    reaches: tuple[Floats, Floats]  # [player][column], with its copies

    @classmethod
    def first(cls, average: Average) -> "PublicState":
        """The root of the game."""
        return cls(average, Line(average.game.root), 0, average.game.priors)

    def hands(self, player: int) -> Hands:
        return self.average.game.hands(self.line.node.street, self.board, player)

    @cached_property
    def mixes(self) -> Floats:
        """[action][hand]: the strategy of the player to move."""
        return self.average.mixes(self.line, self.board)

    def best_of(self, action_values: Floats) -> Floats:
        """The mover's value under a best response, from [action][hand]. It keeps within any lock."""
        lock = self.average.lock(self.line, self.board)
        return np.asarray(action_values.max(axis=0)) if lock is None else lock.best_of(action_values)

    def after_actions(self) -> Iterator["PublicState"]:
        """The state after each action, in which the mover's reach is multiplied by its probability."""
        first, second = self.reaches
        for line, probabilities in zip(self.line.onward(), self.mixes, strict=True):
            reaches = (first, second * probabilities) if self.line.node.mover else (first * probabilities, second)
            yield PublicState(self.average, line, self.board, reaches)

    def next_boards(self) -> list[int]:
        return list(np.flatnonzero(self.average.game.streets[self.line.node.street + 1].parents == self.board).tolist())

    def after_deal(self, board: int) -> "PublicState":
        """The state on one of the next boards, by the rule in kernel/deals.pxi."""
        line = self.line.after("")
        hands = [self.average.game.hands(line.node.street, board, player) for player in (0, 1)]
        first, second = (self.reaches[player][own["parent"]] * copy_ratios(own) for player, own in enumerate(hands))
        return PublicState(self.average, line, board, (first, second))

    def within(self, streets: int) -> Iterator["PublicState"]:
        """This state and all after it on the first streets, depth first."""
        yield self
        if self.line.node.kind is Kind.DECISION:
            for state in self.after_actions():
                yield from state.within(streets)
        elif self.line.node.leads_on and self.line.node.street + 1 < streets:
            for board in self.next_boards():
                yield from self.after_deal(board).within(streets)


class Values:
    """Each hand's counterfactual value in any public state, when it follows the strategy or best responds to it.

    On the first `streets` they are added up from later ones and remembered, so that all of them together cost one
    traversal for each mode. Elsewhere each takes its own.
    """

    def __init__(self, streets: int) -> None:
        self.streets = streets
        self.known: dict[tuple[int, int, int, str], Floats] = {}  # by line, board, player and mode

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A key in a pickle from 0.1.0 has no mode."""
        known = {key if key[3:] else (*key, EVALUATE): values for key, values in state["known"].items()}
        vars(self).update(state, known=known)

    def at(self, state: PublicState, player: int, mode: str = EVALUATE) -> Floats:
        mode = mode if any(state.line.node.decisions) else EVALUATE  # with no choice left, the two are the same
        key = state.line.number, state.board, player, mode
        if key not in self.known:
            self.known[key] = self._worked_out(state, player, mode)
        return self.known[key]

    def gain(self, state: PublicState, player: int) -> float:
        """What a best response from here on wins beyond the strategy, added up over all pairs of hands by reach."""
        return float(state.reaches[player] @ (self.at(state, player, BEST_RESPONSE) - self.at(state, player)))

    def summed(self, state: PublicState, player: int, mode: str) -> float:
        """The player's value, added up over all pairs of hands by reach."""
        return float(state.reaches[player] @ self.at(state, player, mode))

    def _has_actions(self, state: PublicState, player: int, mode: str) -> bool:
        """Whether the values after all the actions with more betting are known, which saves a traversal."""
        lines = [line for line in state.line.onward() if any(line.node.decisions)]
        return bool(lines) and all((line.number, state.board, player, mode) in self.known for line in lines)

    def _worked_out(self, state: PublicState, player: int, mode: str) -> Floats:
        """One step of the kernel's traversal on the first streets, and a call to the kernel after them."""
        node = state.line.node
        average = state.average
        if node.kind is Kind.DECISION and (node.street < self.streets or self._has_actions(state, player, mode)):
            action_values = np.array([self.at(after, player, mode) for after in state.after_actions()])
            if node.mover != player:
                return np.asarray(action_values.sum(axis=0))
            if mode == BEST_RESPONSE:
                return state.best_of(action_values)
            return np.asarray((action_values * state.mixes).sum(axis=0))
        if node.leads_on and node.street + 1 < self.streets:
            total = np.zeros(len(state.reaches[player]))
            for board in state.next_boards():
                after = state.after_deal(board)
                chance = average.game.streets[node.street + 1].chances[board]
                hands = after.hands(player)
                values = self.at(after, player, mode) * copy_ratios(hands)
                total += chance * np.bincount(hands["parent"], values, len(total))
            return total
        is_shared = node.street == 0 and any(node.rows[2:]) and average.game.cells > _FEWEST_SHARED_CELLS
        return average.values(player, state.line.number, state.board, state.reaches[1 - player], mode, is_shared)
