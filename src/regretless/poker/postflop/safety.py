"""The safe form of solving from a node. engines/vector/resolving.py has the method; here are its bounds and its run."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from regretless.api.solving import plan
from regretless.core.game import Game
from regretless.engines.vector.resolving import Bounds, Resolving
from regretless.engines.vector.strategy import BEST_RESPONSE, Average, VectorStrategy
from regretless.engines.vector.tables import VectorTable
from regretless.games.holdem.real_cards import unblocked
from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.accuracy import SAFE
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.merging import is_subtree
from regretless.poker.postflop.node import PostflopNode, without
from regretless.poker.postflop.solution import PostflopSolution
from regretless.poker.postflop.solving import postflop
from regretless.support.arrays import Floats
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError
from regretless.support.output import reserved_if_any
from regretless.support.run_loop import Limits, Observer, Status, run
from regretless.support.stopping import stoppable
from regretless.support.waiting import Report, counting
from regretless.training.forms import VECTOR
from regretless.training.trainer import check_run_arguments

_TRACE = 1e-12  # of the heaviest weight: what a hand that does not arrive gets, so that the subgame has it
_MOST_ITERATIONS = 5_000  # for each player, unless a limit is given
_FEWEST_BETWEEN_CHECKS = 20  # iterations
_LIMITS = ("target_pct", "iterations", "seconds")
_CAPS = {True: 1000.0, False: 2.0}  # of Bounds, by whether the old strategy shows that the bounds can be kept


def with_every_hand(node: PostflopNode, ranges: Floats) -> Floats:
    """The ranges, with at least a trace of each hand that a player could bring here."""
    could = np.array([_first_range(node, player) > 0 for player in (0, 1)])
    return np.asarray(np.maximum(ranges, _TRACE * ranges.max(axis=1, keepdims=True) * could))


def solved_safely(
    node: PostflopNode, game: Game, has_new_locks: bool, baseline: str, keywords: dict[str, Any]
) -> PostflopSolution:
    """`game` starts at the node, with_every_hand(). `keywords` are those of `rl.postflop` that are about the run."""
    began, subgame = time.perf_counter(), spot_of(game)
    if not node._source.solution._knows_best_responses(node._spot.root):
        raise InputError(
            "The safe form needs best responses on the later streets, and the file was saved without them."
        )
    effort, threads = _checked(game, keywords)
    bits = 64 if effort.bits == 64 else 32
    is_same_game = is_subtree(node._path, subgame) and not has_new_locks
    cap = _CAPS[is_same_game and not subgame.stakes.rake]
    each = Limits(
        effort.iterations or (None if effort.seconds else _MOST_ITERATIONS), effort.seconds and effort.seconds / 2
    )

    result = Average(subgame, VectorTable.zeros(subgame, bits))
    stops, excesses, iterations = [], [], 0
    with reserved_if_any(keywords.get("out")) as output, stoppable() as cancel:
        for rival in (0, 1):
            job = Resolving(subgame, _bounds(node, subgame, rival, cap), bits, threads)
            with counting(f"Solving safely for {PLAYERS[1 - rival]}", "iterations") as report:
                watch = _Watch(job, effort.target_pct, report if keywords.get("progress") else None)
                stops.append(run(job, each, [watch], cancel))
            if stops[0] == "interrupt":
                raise KeyboardInterrupt  # the second player has no strategy yet
            excesses.append(100 * job.errors().excess)
            iterations = max(iterations, job.done)
            job.write_into(result)
        note = (
            f"Safe form: in the pot of {node.pot:g}, a best response wins at most {max(excesses):.3g}% of it more than "
            f"it could {baseline}{'' if is_same_game else ', in the tree as it was'}."
        )
        solution = replace(
            postflop(game, strategy=VectorStrategy(result)),
            iterations=iterations,
            seconds=time.perf_counter() - began,
            stopped_by=next((stop for stop in reversed(stops) if stop != "target"), "target"),
            notes=(note,),
            _aim=SAFE,
        )
        if output:
            output.last_save = solution.save
    return solution


def _checked(game: Game, keywords: dict[str, Any]) -> tuple[Effort, int]:
    """The effort and the threads, held to the same rules as those of a plain solve."""
    given = {name: value for name, value in keywords.items() if value is not None}
    effort = Effort.checked(**{name: given[name] for name in (*_LIMITS, "bits") if name in given})
    threads = plan(game, form=VECTOR, bits=int(effort.bits), threads=given.get("threads", 1)).threads
    check_run_arguments(given.get("out"), progress=given.get("progress", False))
    unused = [name for name in ("algorithm", "strategy", "on_progress", "checkpoint", "encoding") if name in given]
    warn_of_unused(unused + ["bits"] * (effort.bits == 16), "the safe form has its own way of training")
    return effort, threads


class _Watch(Observer):
    """Stops a job once it is both within its bounds and solved, or as near to that as its cap allows."""

    def __init__(self, job: Resolving, target_pct: float | None, report: Report | None) -> None:
        self._job = job
        self._target_pct = target_pct
        self._report = report
        self.due = _FEWEST_BETWEEN_CHECKS

    def look(self, status: Status) -> str | None:
        if self._report:
            self._report(self._job.done)
        if self._job.done < self.due:
            return None
        self.due += max(_FEWEST_BETWEEN_CHECKS, self.due // 8)
        if self._target_pct is None:
            return None
        excess, gap, capped_gap = self._job.errors()
        return "target" if 100 * min(max(excess, gap), capped_gap) <= self._target_pct else None


def _bounds(node: PostflopNode, subgame: Postflop, rival: int, cap: float) -> Bounds:
    """A player whose range is assumed, and not the one that arrives, has no old values to keep to."""
    hands = subgame.hands(0, 0, rival)
    columns = subgame.columns(rival, [])[1]
    held = columns >= 0
    own, arriving = subgame.boards.weights[1 - rival], node._reaches[1 - rival]
    bounds = np.full(len(hands), node.pot + subgame.stakes.stack / subgame.stakes.per_chip)  # no hand wins more
    if arriving.any() and np.allclose(own, arriving / arriving.max()):
        np.fmin.at(bounds, columns[held], _allowed_ev(node, rival)[held])  # the subgame may treat more hands as one
    opposition = unblocked(own)[hands["name"]]
    first_range = np.bincount(columns[held], _first_range(node, rival)[held], len(hands)).astype(np.float64)
    return Bounds(rival, bounds * opposition, node.pot * opposition, first_range, cap)


def _allowed_ev(node: PostflopNode, rival: int) -> Floats:
    """The most that each of the rival's hands may win from here, without its best response winning more overall.

    That is its best response's EV here, plus what it gave up against its best action at each decision on the way: the
    gifts of Brown and Sandholm (2017), "Safe and Nested Subgame Solving for Imperfect-Information Games". They are in
    chips for each matchup, so subgames that lie side by side each get only their share of a gift.
    """
    allowed = node._expected(node._state, rival, BEST_RESPONSE)
    for before, after in _decisions_on_the_way(node, rival):
        best, taken = (before._expected(at._state, rival, BEST_RESPONSE) for at in (before, after))
        allowed = allowed + np.where(np.isnan(_locked_share(before, after)), best - taken, 0)
    return allowed


def _first_range(node: PostflopNode, player: int) -> Floats:
    """All the hands that a player could bring here: their range at the start, within the board and any locks."""
    weights = without(node._spot.ranges[player], node._cards)
    for before, after in _decisions_on_the_way(node, player):
        weights = weights * np.nan_to_num(_locked_share(before, after), nan=1)
    return weights


def _decisions_on_the_way(node: PostflopNode, player: int) -> Iterator[tuple[PostflopNode, PostflopNode]]:
    return ((before, after) for before, after in node._steps() if before.player == player)


def _locked_share(before: PostflopNode, after: PostflopNode) -> Floats:
    """How often each locked hand takes the action between two nodes. NaN for one that is free to."""
    if (lock := before._spot.locked.at(before._path)) is None:
        return np.full(len(before.weights[0]), math.nan)
    action = before.actions.index(after._path.line.moves[-1])
    return np.where(lock.allowed[action], math.nan, lock.fixed[action])
