"""Solving again from a node: to settle a line, to answer a bet that is not in the tree, or for an unsaved street."""

import inspect
import time
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from regretless.engines.vector.betting import Kind
from regretless.formats.spots import checked_spot
from regretless.games.postflop.game import OPTIONS, spot_of
from regretless.games.postflop.lines import PASSIVE, LineLike, steps_of
from regretless.games.postflop.locks import Tendency, split_locks
from regretless.games.postflop.scopes import PLAYERS
from regretless.games.postflop.subgames import FIXED_OPTIONS, options_from, split_line
from regretless.games.registry import BuiltInGame, built_in
from regretless.poker.postflop.accuracy import how_often
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.node import PostflopNode, matchup_weight, without
from regretless.poker.postflop.safety import solved_safely, with_every_hand
from regretless.poker.postflop.solution import PostflopSolution, Refinement
from regretless.poker.postflop.solving import postflop
from regretless.support.arrays import Floats
from regretless.support.checks import flag, known_options
from regretless.support.errors import InputError
from regretless.support.output import reserved_if_any

_RUN_KEYWORDS = [name for name in inspect.signature(postflop).parameters if name not in ("spot", "options")]
_EFFORT = (*(one.name for one in fields(Effort)), "threads", "progress")
_SELDOM = 0.01  # a new bet that is made less often says little about which hands would make it
_BARELY = 0.001  # less of a range than this is mostly what early iterations left in the average
_LOWER_TARGETS = (0.02, 0.005)
_BY_LINE = {"add_lines", "remove_lines", "locks"}


class Arrival(NamedTuple):
    """The ranges that a node is solved with, as [player][hand], and sentences on what they assume."""

    ranges: Floats
    notes: tuple[str, ...]
    baseline: str = "before"  # when the values held that the safe form keeps to, for its note


def solved_from(node: PostflopNode, safe: bool, keywords: dict[str, Any], then: Sequence[str] = ()) -> PostflopSolution:
    """`PostflopNode.solve`. The new tree must have the actions `then`."""
    ranges, notes, _ = _arrival(node, safe)
    if node.line:
        notes = (f"Solved again from '{node.line}', which is reached {how_often(node.reach)} of the time.", *notes)
    return _solved(node, Arrival(ranges, notes), safe, keywords, then)


def solved_on_demand(first: PostflopNode) -> PostflopSolution:
    """A street that a saved solution lacks. Its file has no values for single cards, which the safe form would need."""
    return replace(_stage(first, _arrival(first, True), False, {}), _run=None, _refinement=None)


def refined(
    solution: PostflopSolution, line: LineLike, safe: bool = False, **keywords: Any
) -> tuple[PostflopSolution, str]:
    """Solve again from the last decision of a line, whose bets need not be in the tree.

    The text is what is left to show: empty, or the action that ends the street or the hand.
    """
    began, effort = time.perf_counter(), {name: value for name, value in keywords.items() if name in _EFFORT}
    _split_keywords(keywords)  # so that a wrong one fails before any solving
    node, left, is_new = _followed(solution.node(), steps_of(line))
    if not is_new:
        return solved_from(node, safe, keywords, left), ", ".join(left)
    taken, notes = steps_of(node.line), _arrival(node, safe).notes
    while is_new:
        after, arrival = _after_new_bet(node, left[0], safe, effort)
        taken.append(left[0])
        notes += arrival.notes
        steps = left[1:]
        node, left, is_new = _followed(after, steps)
        if node is not after or is_new:  # the line goes on, with the ranges that the answer to this bet gives
            node, left, is_new = _followed(_stage(after, arrival, safe, effort).node(), steps)
            taken += steps_of(node.line)
            arrival = _arrival(node, safe)
            notes += arrival.notes
    notes = (f"Solved again from '{', '.join(taken)}'.", *notes)
    result = _solved(node, Arrival(arrival.ranges, notes, "once the new bet was added"), safe, keywords, left)
    return replace(result, seconds=time.perf_counter() - began), ", ".join(left)


def _followed(start: PostflopNode, steps: list[str]) -> tuple[PostflopNode, list[str], bool]:
    """The last decision that the steps reach in the tree, the steps left, and whether those begin with a new bet."""
    before = start._path.steps()
    path, left = split_line(start._spot, [*before, *steps])
    inside = path.steps()[len(before) :]
    if path.line.node.kind is Kind.DECISION:
        return start.then(inside), left, bool(left)
    return start.then(inside[:-1]), inside[-1:], False


def _after_new_bet(node: PostflopNode, bet: str, safe: bool, effort: dict[str, Any]) -> tuple[PostflopNode, Arrival]:
    """The node after a bet that the tree lacks, in a solution that has it, and the hands assumed to make it."""
    arrival, bettor = _arrival(node, safe), PLAYERS[node._mover()]
    added = _stage(node, Arrival(arrival.ranges, ()), safe, effort | {"add_lines": [bet]})
    after = added.node(bet)
    ranges, assumed = after.weights, "the hands that do"
    if after.reach < _SELDOM:
        ranges, assumed = arrival.ranges, "their whole range instead"
        if (others := [one for one in node.actions if one not in PASSIVE]) and not node._spot.locked.at(node._path):
            alone = _stage(node, arrival, False, effort | {"add_lines": [bet], "remove_lines": others}).node(bet)
            if alone.reach >= _SELDOM:
                ranges = alone.weights
                assumed = f"the {how_often(alone.reach)} of their range that would make it as their only size"
    note = (
        f"The tree has no '{bet}' there. With it added, {bettor} makes it {how_often(after.reach)} of the time, and is "
        f"assumed to hold {assumed}."
    )
    return after, Arrival(ranges, (*added.notes, note))


def _stage(node: PostflopNode, arrival: Arrival, safe: bool, keywords: dict[str, Any]) -> PostflopSolution:
    """A solve that other work builds on. If it is stopped there is no answer to show."""
    solution = _solved(node, arrival, safe, keywords)
    if solution.stopped_by == "interrupt":
        raise KeyboardInterrupt
    return solution


def _solved(
    node: PostflopNode, arrival: Arrival, safe: bool, keywords: dict[str, Any], then: Sequence[str] = ()
) -> PostflopSolution:
    began = time.perf_counter()
    run, changes = _split_keywords(keywords)
    locks, tendencies = split_locks(changes.get("locks"))
    if tendencies and flag("safe", safe):
        raise InputError("The safe form cannot lock a total. Refine without it.")
    changes |= {"locks": locks} if tendencies else {}
    game = _spot_from(node, with_every_hand(node, arrival.ranges) if flag("safe", safe) else arrival.ranges, changes)
    if then and then[0] not in spot_of(game).root.children:
        raise InputError(f"The changes take away '{then[0]}', with which the line ends. End it one action sooner.")
    if safe:
        solution = solved_safely(node, game, bool(changes.get("locks")), arrival.baseline, run)
    else:
        solution = _settled(game, tendencies, run)
    whole = node._opened._strategy_alone()
    notes, refinement = (*arrival.notes, *solution.notes), Refinement(whole, node.line, arrival.notes)
    return replace(solution, seconds=time.perf_counter() - began, notes=notes, _refinement=refinement)


def _settled(spot: BuiltInGame, tendencies: Sequence[Tendency], run: dict[str, Any]) -> PostflopSolution:
    """With no limit, the usual target may leave a few hands losing. Then a lower one is tried."""
    has_limit = any(run.get(name) is not None for name in ("target_pct", "iterations", "seconds", "strategy"))
    with reserved_if_any(run.get("out")) as output:  # once, so that a first try is not kept as the file's backup
        run = run | {"out": output}
        locks: dict[str, Any] = {"locks": [*spot.options["locks"], *tendencies]} if tendencies else {}
        solution = postflop(spot, **run, **locks)
        for target_pct in () if has_limit else _LOWER_TARGETS:
            if solution.stopped_by == "target" and not solution.node().settled:
                run["target_pct"] = target_pct
                solution = postflop(solution if solution._run else solution.game, **run)
    return solution


def _split_keywords(keywords: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those about the run, and the changes to the spot."""
    # One that the node fixes is not offered, and gets an error of its own later.
    options = [name for name in OPTIONS if name not in FIXED_OPTIONS or name in keywords]
    known_options("node.solve", keywords, dict.fromkeys([*_RUN_KEYWORDS, *options]))
    run = {name: value for name, value in keywords.items() if name in _RUN_KEYWORDS}
    return run, {name: value for name, value in keywords.items() if name not in run}


def _spot_from(node: PostflopNode, ranges: Floats, changes: dict[str, Any]) -> BuiltInGame:
    options = node._source.solution.game._rl_traits.options
    options = options_from(options, node._path, ranges, **changes)
    # Lines and locks raise no doubts, and those about the other options were voiced when the whole was solved.
    return checked_spot(options) if changes.keys() - _BY_LINE else built_in("postflop", **options)


def _arrival(node: PostflopNode, is_quiet: bool) -> Arrival:
    """The ranges that get to a decision. An action that would leave no two hands to deal is taken by every hand.

    Unless `is_quiet`, a note also names a range that barely gets there.
    """
    if node.player is None:
        remedy = "Add the next card to the line" if node._node.leads_on else "The betting is over"
        raise InputError(f"After '{node.line}' it is no player's turn, so there is nothing to solve from. {remedy}.")
    scale = node._spot.ranges.max(axis=1, keepdims=True)
    first = reaches = without(node._spot.ranges / scale, node._cards)
    if not matchup_weight(first):
        raise InputError(
            f"No two hands of the ranges can be dealt beside {node.board}, so '{node.line}' cannot happen."
        )
    notes = []
    for before, after in node._steps():
        if (player := before.player) is not None:
            action, taking = after._path.line.moves[-1], reaches.copy()
            taking[player] *= np.nan_to_num(before.strategy[before.actions.index(action)])
            if matchup_weight(taking):
                reaches = taking
            else:
                notes.append(
                    f"No hand of {PLAYERS[player]} plays '{after.line}', so every hand that could is assumed to."
                )
    for name, share in zip(PLAYERS, reaches.sum(axis=1) / first.sum(axis=1), strict=True):
        if share < _BARELY and not is_quiet:
            notes.append(
                f"Only {how_often(share)} of the range of {name} gets here: hands that play so only because training "
                "has not quite stopped them. A real player may bring others, which --safe (or safe=True) allows for."
            )
    heaviest = node._heaviest if node._heaviest.all() else scale  # a street solved on demand may itself be assumed
    return Arrival(np.asarray(reaches * heaviest), tuple(notes))
