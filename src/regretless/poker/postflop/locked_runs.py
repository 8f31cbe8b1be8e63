"""Solving a spot whose locks have totals.

Which hands move depends on the rival's range, by card removal, and that range changes as the rival exploits the lock.
So the locks are fitted again after solving, and training goes on if that has cost the target.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from regretless.core.game import Game
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.locks import Lock, Tendency
from regretless.games.registry import BuiltInGame, built_in
from regretless.poker.postflop.accuracy import SETTLED_PCT
from regretless.poker.postflop.earlier import Earlier
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.lock_effect import LockEffect
from regretless.poker.postflop.lock_sources import LOCK_SOURCES, with_tendencies
from regretless.poker.postflop.runs import trained
from regretless.poker.postflop.solution import PostflopSolution
from regretless.poker.postflop.tendencies import replaced_by
from regretless.support.output import Output, reserved_if_any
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
        train = partial(trained, effort=effort, threads=threads, run=run | {"out": output}, replaces=False)
        if not tendencies:
            return _with_totals_met(train(rules, source, explains=False), train, effort, output)
        rules = _without_older_totals(rules, tendencies)
        earlier = _solution_of(rules, source)
        baseline = earlier if earlier and _will_do(earlier, rules, effort) else train(rules, earlier, explains=False)
        if baseline.stopped_by == "interrupt":
            notices.warning("It was stopped before the totals could be locked. To go on, give them again.")
            return baseline
        gained_locks = earlier and set(_locks_of(earlier.game)) < set(_locks_of(rules))
        locked = with_tendencies(baseline, tendencies, earlier if earlier and gained_locks else baseline)
        start = baseline._strategy_alone()
        del earlier, baseline  # and so their regrets
        return _with_totals_met(train(locked, start, explains=False), train, effort, output)


def _locks_of(spot: Game) -> tuple[Lock, ...]:
    return tuple(spot._rl_traits.options["locks"])


def _without_older_totals(rules: Game, tendencies: Sequence[Tendency]) -> Game:
    """A new total is fitted to free play, and not to what an older one left. Any fault in one shows here."""
    is_replaced = replaced_by(tendencies, spot_of(rules))
    if not any(is_replaced):
        return rules
    notices.warning("The total replaces the earlier total or array at its decision.")
    locks = [lock for lock, gone in zip(_locks_of(rules), is_replaced, strict=True) if not gone]
    return built_in("postflop", **{**rules._rl_traits.options, "locks": locks})


def _solution_of(rules: Game, source: object) -> PostflopSolution | None:
    """A whole one that `source` holds, of the same spot but for its locks."""
    earlier = Earlier.of(source, rules)
    if earlier and not earlier.solution._kept and earlier.solution._spot.tree_key() == spot_of(rules).tree_key():
        return replace(earlier.for_user(), stopped_by="given")
    return None


def _will_do(earlier: PostflopSolution, rules: Game, effort: Effort) -> bool:
    """As the baseline: it has the same locks, and is solved well enough to say which hands lose least."""
    is_solved = earlier.exploitability_pct <= max(effort.target_pct or 0, SETTLED_PCT)
    return is_solved and _locks_of(earlier.game) == _locks_of(rules)


def _with_totals_met(
    solution: PostflopSolution, train: Callable[..., PostflopSolution], effort: Effort, output: Output | None
) -> PostflopSolution:
    source, notes = LOCK_SOURCES[solution.game], solution.notes
    assert source.tendencies
    for fit in range(1, _MOST_FITS + 1):
        if solution.stopped_by == "interrupt" or source.tendencies.drift(solution.node()) <= _MOST_DRIFT:
            break
        moved, has_target = _moved_to(source.spot(solution.node()), solution), solution.stopped_by == "target"
        if has_target and not (effort.iterations or effort.seconds) and fit < _MOST_FITS:
            solution = train(moved.game, moved if moved._run else solution, explains=False)
            continue
        solution = moved
        notes += (_SHORT,) * (has_target and moved.exploitability_pct > (effort.target_pct or 0))
        if output:
            output.last_save = Earlier(moved).resumed(None, False).save if moved._run else moved.save
    if (drift := source.tendencies.drift(solution.node())) > _MOST_DRIFT:
        notes += (f"A total is out by {100 * drift:.2g} points.",)
    solution = replace(solution, notes=(*notes, *source.tendencies.notes(solution.node(), source.solution.node())))
    effect = LockEffect.of(source.solution, solution.game)
    return effect.added_to(solution) if effect else solution


def _moved_to(spot: BuiltInGame, solution: PostflopSolution) -> PostflopSolution:
    """The same strategy under other locks, with its regrets if the tables are laid out alike."""
    is_alike = spot_of(spot).boards.permutations == solution._spot.boards.permutations
    moved = replace(solution, game=spot)._with(solution.strategy)
    return replace(moved, _run=solution._run if is_alike else None)
