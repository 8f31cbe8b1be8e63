"""Solving a spot whose locks have totals.

Which hands move depends on the rival's range, by card removal, and that range changes as the rival exploits the lock.
So the locks are fitted again after solving, and training goes on if that has cost the target.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regretless.core.game import Game
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.locks import Tendency
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop.earlier import Earlier
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.lock_effect import LockEffect
from regretless.poker.postflop.lock_sources import LOCK_SOURCES, LockSource, locked_from
from regretless.poker.postflop.runs import trained
from regretless.poker.postflop.solution import PostflopSolution
from regretless.poker.postflop.tendencies import targets_of
from regretless.support.output import reserved_if_any
from regretless.support.warning import notices

_MOST_DRIFT = 0.0004  # of a total from its target, so that it still rounds to that in tenths of a point
_MOST_FITS = 10
_SHORT = "Fitting the locks to their totals for the last time left the error over its target."


def solved(
    rules: Game,
    tendencies: Sequence[Tendency],
    source: object,
    effort: Effort,
    threads: Any,
    run: dict[str, Any],
    replaces: bool = True,
) -> PostflopSolution:
    """As `trained`, but with tendencies on top of the spot's locks, or any that the spot was made from."""
    if not (tendencies or (rules in LOCK_SOURCES and LOCK_SOURCES[rules].tendencies)):
        return trained(rules, source, effort, threads, run, replaces)
    with reserved_if_any(run.get("out")) as output:
        run = run | {"out": output}
        if tendencies:
            for tendency in tendencies:  # so that a fault shows before any solving
                targets_of(spot_of(rules), tendency)
            baseline = _solution_of(rules, source) or trained(rules, None, effort, threads, run)
            if baseline.stopped_by == "interrupt":
                notices.warning("It was stopped before the totals could be locked.")
                return baseline
            rules = source = locked_from(baseline, rules._rl_traits.options["locks"], tendencies)
            del baseline
        return _with_totals_met(rules, source, LOCK_SOURCES[rules], effort, threads, run)


def _solution_of(rules: Game, source: object) -> PostflopSolution | None:
    """A whole one that `source` holds, of the same spot but for its locks."""
    earlier = Earlier.of(source, rules)
    if earlier and not earlier.solution._kept and earlier.solution._spot.tree_key() == spot_of(rules).tree_key():
        return replace(earlier.solution, stopped_by="given")
    return None


def _with_totals_met(
    rules: Game, source: object, origin: LockSource, effort: Effort, threads: Any, run: dict[str, Any]
) -> PostflopSolution:
    assert origin.tendencies
    solution = trained(rules, source, effort, threads, run, explains=False)
    notes, may_go_on = solution.notes, not (effort.iterations or effort.seconds)
    for fit in range(1, _MOST_FITS + 1):
        if solution.stopped_by == "interrupt" or origin.tendencies.drift(solution.node()) <= _MOST_DRIFT:
            break
        moved = _moved_to(origin.spot_fitted_to(solution), solution)
        is_short = solution.stopped_by == "target" and moved.exploitability_pct > (effort.target_pct or 0)
        if may_go_on and solution.stopped_by == "target" and fit < _MOST_FITS:
            solution = trained(moved.game, moved if moved._run else solution, effort, threads, run, explains=False)
        else:
            solution, notes = moved, (*notes, *[_SHORT] * is_short)
            if run["out"]:
                run["out"].last_save = solution.save
    solution = replace(solution, notes=(*notes, *origin.tendencies.notes(solution.node())))
    effect = LockEffect.of(origin.solution, solution.game)
    return effect.added_to(solution) if effect else solution


def _moved_to(spot: BuiltInGame, solution: PostflopSolution) -> PostflopSolution:
    """The same strategy under other locks, with its regrets if the tables are laid out alike."""
    is_alike = spot_of(spot).boards.permutations == solution._spot.boards.permutations
    moved = replace(solution, game=spot)._with(solution.strategy)
    return replace(moved, _run=solution._run if is_alike else None)
