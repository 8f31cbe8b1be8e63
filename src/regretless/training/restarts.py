"""Several runs from other starting points, for games whose equilibria do not all pay the same."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from regretless.rules.played import PlayedGame
from regretless.support.checks import warn_of_unused, whole_number
from regretless.support.output import Output
from regretless.support.stopping import is_stopping
from regretless.training.caveats import OTHER_EQUILIBRIA
from regretless.training.plan import Request
from regretless.training.solution import Solution
from regretless.training.trainer import Trainer, restarted

MOST_RESTARTS = 10_000


def checked_restarts(restarts: object) -> int:
    return whole_number("restarts", restarts, 0, MOST_RESTARTS)


def best_of(
    first: Trainer,
    played: PlayedGame,
    request: Request,
    restarts: int,
    run: Callable[[Trainer, Output | None], Solution],
    out: Output | None,
) -> tuple[Trainer, Solution]:
    """Run the `first` trainer, and then that many more. `out` always holds the best run so far."""
    best = first, run(first, out)
    payoffs = [fmean(best[1].value)]
    interrupted = best[1].stopped_by == "interrupt"
    for number in range(1, restarts + 1):
        if interrupted or is_stopping():
            break
        if (trainer := restarted(first, played, request, number)) is None:
            warn_of_unused(["restarts"], f"{first.algorithm} has only one way to start on this game")
            return best
        solution = run(trainer, None)
        if interrupted := solution.stopped_by == "interrupt":
            break
        payoffs.append(fmean(solution.value))
        if _merit(solution) > _merit(best[1]):
            best = trainer, solution
            if out:
                out.last_save = trainer.save
                out.checkpoint(trainer.save)
    if not restarts:
        return best
    trainer, solution = best
    note = (
        f"This is the best of {len(payoffs):,} runs, with mean payoffs from {min(payoffs):.6g} to {max(payoffs):.6g}."
    )
    note += " Other equilibria may still pay more." * (OTHER_EQUILIBRIA in solution.notes)
    notes = (*(other for other in solution.notes if other != OTHER_EQUILIBRIA), note)
    stopped_by = "interrupt" if interrupted else solution.stopped_by
    details = solution.details | {"runs": tuple(payoffs)}
    return trainer, replace(solution, stopped_by=stopped_by, notes=notes, details=details)


def _merit(solution: Solution) -> tuple[bool, float]:
    """A run that is far from equilibrium may pay well, so reaching the target comes first."""
    return solution.stopped_by == "target", fmean(solution.value) - (solution.exploitability or 0)
