"""Training a spot, from whatever work there is already."""

from dataclasses import replace
from typing import Any

from regretless.api.solving import trainer
from regretless.core.game import Game
from regretless.engines.vector.strategy import average_of
from regretless.games.postflop.game import spot_of
from regretless.poker.postflop.accuracy import SAFE
from regretless.poker.postflop.earlier import Earlier, with_run
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.lock_effect import LockEffect
from regretless.poker.postflop.solution import PostflopSolution
from regretless.support.errors import InputError
from regretless.support.files import PathLike, is_same_file
from regretless.support.output import reserved_if_any
from regretless.support.warning import notices
from regretless.training.caveats import COARSE_GAP, OTHER_EQUILIBRIA
from regretless.training.forms import VECTOR
from regretless.training.trainer import Trainer, settings_of, tables_of

_WARM = "It began from the earlier strategy, with regrets made up to suit it, and counts its iterations from there."
_AFRESH = (
    "The spot is solved afresh. To go on exactly where a run stopped takes its algorithm, its bits and its "
    "regrets, which --out (or out=) saves."
)
_ON_OTHER_OPTIONS = (COARSE_GAP, OTHER_EQUILIBRIA)  # notes that advise what only rl.solve takes
_NOT_SAFE = (
    "Training a safe refinement further would give up its safety. Refine the whole solution again, with --safe (or "
    "safe=True) and these limits."
)


def trained(
    rules: Game,
    source: object,
    effort: Effort,
    threads: Any,
    run: dict[str, Any],
    replaces: bool = True,
    explains: bool = True,
) -> PostflopSolution:
    """Solve a spot, from whatever work its `source` holds. `run` has keywords of `Trainer.run`, but not its limits.

    With no `threads`, a run goes on with its own. With `replaces`, it may be saved over its file with no backup.
    With `explains`, it has the effect of any locks that the source lacks.
    """
    earlier = Earlier.of(source, rules)
    refinement, resumes = None, False
    if earlier and earlier.is_of(rules):
        is_same_run = earlier.is_run_of(rules, effort)
        if is_same_run and (finished := _already_met(earlier, effort, run.get("out"))):
            return finished
        if earlier.solution._aim == SAFE:
            raise InputError(_NOT_SAFE)
        refinement, resumes = earlier.solution._refinement, is_same_run and earlier.has_regrets
    effect = LockEffect.of(earlier.solution, rules) if earlier and explains else None
    notes: tuple[str, ...] = ()
    if earlier and resumes:
        solver = earlier.resumed(threads, replaces)
    else:
        solver, notes = _started(rules, earlier, effort, 1 if threads is None else threads)
    del earlier  # a file's tables are of no more use
    solution = _run(solver, rules, effort, run, (*refinement.notes, *notes) if refinement else notes)
    solution = replace(solution, _refinement=refinement)
    return effect.added_to(solution) if effect else solution


def _already_met(earlier: Earlier, effort: Effort, out: PathLike | None) -> PostflopSolution | None:
    """The earlier solution, if it meets the target. One that has regrets to save is left to its trainer."""
    if effort.target_pct is None or earlier.solution.exploitability_pct > effort.target_pct:
        return None
    if out is not None and not (earlier.saved and is_same_file(earlier.saved.path, out)):
        if earlier.has_regrets:
            return None
        with reserved_if_any(out) as output:
            assert output is not None
            output.last_save = earlier.solution.save
    return replace(earlier.for_user(), stopped_by="target")


def _started(rules: Game, earlier: Earlier | None, effort: Effort, threads: int) -> tuple[Trainer, tuple[str, ...]]:
    """A new run, from the earlier strategy where that helps, and the notes on how it begins."""
    bits, notes = effort.precision(rules)
    solver = trainer(rules, effort.algorithm, threads=threads, form=VECTOR, bits=bits)
    if earlier and earlier.warm_start(solver, rules, effort):
        return solver, (*notes, _WARM)
    if earlier and earlier.is_of(rules):
        notices.warning(_AFRESH)
    return solver, notes


def _run(solver: Trainer, rules: Game, effort: Effort, run: dict[str, Any], notes: tuple[str, ...]) -> PostflopSolution:
    effort.warn_of_floor(settings_of(solver).options["bits"])
    result = solver.run(**vars(effort.limits(spot_of(rules).pot)), **run)
    average = average_of(result.strategy)
    assert average is not None
    solution = PostflopSolution(
        rules,
        result.value,
        result.details["exploitability_pct"],
        result.iterations,
        result.seconds,
        result.stopped_by,
        (*notes, *(note for note in result.notes if note not in _ON_OTHER_OPTIONS)),
        average,
        settings_of(solver),
    )
    return with_run(solution, tables_of(solver))
