"""Solving one real hand along its line, and judging its decisions.

Each street is solved on its own, with the ranges that arrive. Within a street, the rest is solved again wherever the
line has come to a node that the solution neglects.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND
from regretless.cards.ranges import Range
from regretless.formats.histories.hand import Hand, Street
from regretless.games.holdem.real_cards import cards_text
from regretless.games.postflop.scopes import PLAYERS, STREETS
from regretless.games.registry import built_in
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.node import PostflopNode, matchup_weight, without
from regretless.poker.postflop.solving import postflop
from regretless.poker.postflop.verdict import Verdict, verdict
from regretless.poker.review.trees import bets_at, tree_options
from regretless.support.arrays import Floats
from regretless.support.errors import InputError

LATER_STREETS = 0.2  # their target, as a share of the flop's. They take a moment
_SLACK = 2  # a node's error may be this many times its street's target
_SMALL_WEIGHT = 1e-3  # of a range's heaviest hand: the least that a real hand gets
_NEGLIGIBLE = 1e-4  # a hand with less only slows a solve down
_SELDOM = 0.01  # a range takes an action less often, and the hands that do are mostly noise
_OFF_THE_LINE = 0.05  # a hand gets to a node less often, and its average strategy there is mostly noise

_OUTSIDE = "The hand is outside the range that was given for it, and was added with a small weight."
_STRAYED = "The solver seldom gets here with this hand."
_TOURNAMENT = "This is a tournament, and the figures are for chips alone, with no ICM."


@dataclass(frozen=True)
class Method:
    sizes: Mapping[str, Any]  # options of the tree that replace the usual ones
    effort: Effort  # for the flop
    threads: int


class Judged(NamedTuple):
    verdict: Verdict
    notes: list[str]


def decisions_of(hand: Hand, players: Sequence[int]) -> list[tuple[Street, int]]:
    """The streets on which these players act, and how many actions come before."""
    return [(street, taken) for street in hand.streets for taken in range(len(street.actions)) if taken % 2 in players]


def judged(hand: Hand, ranges: Sequence[Range], players: Sequence[int], method: Method) -> Iterator[Judged]:
    """For each of `decisions_of` these players, whose cards must be known."""
    wanted, line = decisions_of(hand, players), _Line(hand, ranges, players, method)
    for street, taken in decisions_of(hand, (0, 1)):
        line.arrive(street, taken)
        if (street, taken) in wanted:
            yield line.judge(street.actions[taken])
        if (street, taken) == wanted[-1]:
            return
        line.take(street, taken)


class _Line:
    """Both ranges at a point of the hand, and that point in the latest solution."""

    def __init__(self, hand: Hand, ranges: Sequence[Range], players: Sequence[int], method: Method) -> None:
        self._hand, self._method = hand, method
        self._held = {at: one.hand for at, one in enumerate(hand.players) if at in players and one.hand is not None}
        self._weights: Floats = np.array([hands.weights for hands in ranges])  # [player][hand]
        self._notes = [_TOURNAMENT] * hand.is_tournament  # for all later decisions
        self._outside = [player for player, held in self._held.items() if not self._weights[player, held]]
        self._node: PostflopNode | None = None
        self._reach = np.ones(2)  # how often the solver plays each real hand this way
        self._reach_in_solution = np.ones(2)  # the same, from the root of the latest solution

    def arrive(self, street: Street, taken: int) -> None:
        target = self._effort(street).target_pct or np.inf
        error = self._node.exploitability_pct if self._node and taken else None
        if error is None or error > _SLACK * target:
            self._solve(street, taken)

    def judge(self, action: str) -> Judged:
        assert self._node
        player = self._node._mover()
        result = verdict(self._node, self._held[player], action if action in self._node.actions else "check")
        if result.action != action:  # a fold that faces no bet
            result = replace(result, action=action, loss=max(result.evs.values()))
        if self._reach_in_solution[player] < _OFF_THE_LINE:
            best = max(result.evs, key=result.evs.__getitem__)
            result = replace(result, mix={one: float(one == best) for one in result.mix})
        own = [_OUTSIDE] * (player in self._outside) + [_STRAYED] * bool(self._reach[player] < _OFF_THE_LINE)
        return Judged(result, [*self._notes, *own])

    def take(self, street: Street, taken: int) -> None:
        action, player, name = street.actions[taken], taken % 2, STREETS[len(street.board) - 3]
        who = self._hand.players[player].positions[0]
        if self._is_seldom(action):
            note = f"The solver almost never plays {action!r} on the {name}, so {who} is taken to hold"
            if others := self._other_bets(action):
                self._solve(street, taken, others)
            if self._is_seldom(action):
                self._notes.append(f"{note} every hand that could.")
                self._node = None
                return
            self._notes.append(f"{note} the hands that would, were it their only size.")
        shares = self._shares(action)
        self._weights[player] *= shares
        if player in self._held:
            self._reach[player] *= shares[self._held[player]]
            self._reach_in_solution[player] *= shares[self._held[player]]
        self._node = self._node.then(action) if self._node else None

    def _shares(self, action: str) -> Floats:
        assert self._node
        return np.asarray(np.nan_to_num(self._node.strategy[self._node.actions.index(action)]))

    def _is_seldom(self, action: str) -> bool:
        assert self._node
        taking = self._weights.copy()
        taking[self._node._mover()] *= self._shares(action)
        return matchup_weight(taking) < _SELDOM * matchup_weight(self._weights)

    def _other_bets(self, action: str) -> list[str]:
        assert self._node
        bets = bets_at(self._node._node)
        return [bet for bet in bets if bet != action] if action in bets else []

    def _effort(self, street: Street) -> Effort:
        effort = self._method.effort
        if len(street.board) == 3 or effort.target_pct is None:
            return effort
        return replace(effort, target_pct=LATER_STREETS * effort.target_pct)

    def _solve(self, street: Street, taken: int, removed: Sequence[str] = ()) -> None:
        self._node = None  # so that two flops are never in memory at once
        self._weights = np.array([self._range(player, street.board) for player in (0, 1)])
        if not matchup_weight(self._weights):
            raise InputError(f"No two hands of the ranges that get to {cards_text(street.board)} can be dealt there.")
        options = tree_options(self._hand, street, taken, self._method.sizes)
        options["remove_lines"] += [[action] for action in removed]
        spot = built_in("postflop", **options, **dict(zip(PLAYERS, map(Range, self._weights), strict=True)))
        solution = postflop(spot, **vars(self._effort(street)), threads=self._method.threads)
        if solution.stopped_by == "interrupt":
            raise KeyboardInterrupt
        self._node, self._reach_in_solution = solution.node(), np.ones(2)

    def _range(self, player: int, board: Sequence[int]) -> Floats:
        """With the real hand in it. Its whole class comes too, so that the range still treats suits alike."""
        weights = without(self._weights[player], list(board))
        weights = weights / (weights.max() or 1)
        weights[weights < _NEGLIGIBLE] = 0
        if (held := self._held.get(player)) is not None and weights[held] < _SMALL_WEIGHT:
            weights = np.maximum(weights, _SMALL_WEIGHT * (CLASS_OF_HAND[held] == CLASS_OF_HAND))
        return without(weights, list(board))
