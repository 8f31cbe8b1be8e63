"""Solving a spot, and opening a solution."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias, cast

from regretless.api.games import GameLike, game
from regretless.api.solving import trainer
from regretless.core.alignment import StrategyLike
from regretless.core.game import Game
from regretless.engines.vector.strategy import Average, average_of
from regretless.engines.vector.tables import VectorTable
from regretless.formats.file_layout import stating
from regretless.formats.game_files import is_spot_file, read_spot_options
from regretless.formats.spots import checked_spot, with_changes, with_ranges_read
from regretless.games.postflop.game import spot_of
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop.accuracy import SAFE
from regretless.poker.postflop.earlier import Earlier, is_saved, saved_game, saved_spot, solution_in, with_run
from regretless.poker.postflop.effort import USUAL_BITS, Effort
from regretless.poker.postflop.solution import PostflopSolution
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError
from regretless.support.files import PathLike, inputs_other_than, is_same_file
from regretless.support.output import reserved_if_any
from regretless.support.warning import notices
from regretless.training.caveats import COARSE_GAP, OTHER_EQUILIBRIA
from regretless.training.forms import VECTOR
from regretless.training.settings import checked_settings
from regretless.training.solution import Progress
from regretless.training.trainer import Trainer, check_run_arguments, settings_of, tables_of

SpotLike: TypeAlias = GameLike | PostflopSolution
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


def _made(spot: SpotLike | None) -> GameLike | None:
    """The game of a solution, or of a saved one. Anything else is given back."""
    if isinstance(spot, PostflopSolution):
        return spot.game
    if isinstance(spot, str | os.PathLike) and is_saved(spot):
        return saved_game(spot)
    return spot


def spot_options(spot: SpotLike | None, options: dict[str, Any]) -> dict[str, Any]:
    """The options alone, or as changes to a spot. A spot's file may leave some of them out."""
    spot = _made(spot)
    if isinstance(spot, str | os.PathLike) and is_spot_file(spot):
        return with_ranges_read(with_changes(read_spot_options(spot), options))
    if spot is None:
        return with_ranges_read(options)
    board = spot_of(base := game(spot)).board
    return with_changes(base._rl_traits.options, with_ranges_read(options, board))


def spot_game(spot: SpotLike | None, options: dict[str, Any]) -> BuiltInGame:
    spot = _made(spot)
    if isinstance(spot, Game) and spot._rl_traits.family == "postflop" and not options:
        return cast(BuiltInGame, spot)  # with no second round of warnings
    return checked_spot(spot_options(spot, options))


def postflop(
    spot: SpotLike | None = None,
    *,
    target_pct: float | None = None,
    iterations: float | None = None,
    seconds: float | None = None,
    algorithm: str | None = None,
    bits: int = USUAL_BITS,
    threads: int = 1,
    out: PathLike | None = None,
    progress: bool = False,
    strategy: StrategyLike | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    checkpoint: float = 60.0,
    encoding: str | None = None,
    **options: Any,
) -> PostflopSolution:
    """Solve heads-up no-limit hold'em from a flop, turn or river, with no card abstraction.

    Parameters
    ----------
    spot
        A game of `postflop`, a TOML file, a solution or a saved one. Without one, the options make it. A solution is
        trained further, and is itself left as it was. With other `locks`, the new solve begins from it, where
        that is quicker.
    target_pct
        Stop once exploitability is at most this percentage of the pot. With no limit at all, 0.1.
    iterations, seconds
        Stop after this much training.
    algorithm
        A CFR rule or a chance sampler. By default "dcfr".
    bits
        Of each number in the tables: 16, 32 or 64. Unless it is given, 16 are taken where 32 would not fit.
    threads
        How many to train on.
    out, checkpoint
        A file to save the run to, every `checkpoint` seconds and at the end.
    progress
        Show a bar, on a terminal or in Jupyter.
    strategy
        One to measure, in place of solving. It may come from this spot with other locks. `out` saves it, and any limit
        is named in a warning.
    on_progress
        As for `rl.solve`. Its exploitability is in chips.
    encoding
        That of the spot's and the ranges' files, where they are not Unicode, as in "cp1251".
    **options
        The spot, or changes to it: `board`, `oop` and `ip` (the ranges), `pot` and `stack`, and optionally `bets`,
        `raises`, `leads`, `max_raises`, `add_all_in`, `force_all_in`, `add_lines`, `remove_lines`, `after`, `rake`,
        `rake_cap`, `locks`, `symmetry` and `chip`. A range may be a file's path. `hand_order` names the order of 1,326
        bare weights, "pio" or "openspiel".

    Returns
    -------
    PostflopSolution
        The EVs and exploitability, and every node to browse.
    """
    began = time.perf_counter()
    effort = Effort.checked(target_pct, iterations, seconds, algorithm, bits)
    check_run_arguments(out, checkpoint, progress=progress, on_progress=on_progress)
    base = _made(spot)  # a saved run is the one input that may be `out` too
    with inputs_other_than(out), stating(encoding=encoding):
        rules = spot_game(base, options)
    if strategy is not None:
        limits = {"target_pct": target_pct, "iterations": iterations, "seconds": seconds}
        training = limits | {"algorithm": algorithm, "on_progress": on_progress}
        defaults = {"bits": (bits, 32), "threads": (threads, 1), "checkpoint": (checkpoint, 60)}
        unused = [name for name, value in training.items() if value is not None]
        unused += [name for name, (value, default) in defaults.items() if value != default]
        warn_of_unused(unused, "a given strategy is measured, not trained")
        return _given(rules, strategy, out)
    warn_of_unused(["checkpoint"] * (out is None and checkpoint != 60), "there is no `out` to save to")
    run = {"out": out, "checkpoint": checkpoint, "progress": progress, "on_progress": on_progress}
    return replace(solved(rules, spot, effort, threads, run), seconds=time.perf_counter() - began)


def solved(
    rules: Game, source: SpotLike | None, effort: Effort, threads: Any, run: dict[str, Any], replaces: bool = True
) -> PostflopSolution:
    """Solve a spot, from whatever work its `source` holds. `run` has keywords of `Trainer.run`, but not its limits.

    With no `threads`, a run goes on with its own. With `replaces`, it may be saved over its file with no backup.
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
    notes: tuple[str, ...] = ()
    if earlier and resumes:
        solver = earlier.resumed(threads, replaces)
    else:
        solver, notes = _started(rules, earlier, effort, 1 if threads is None else threads)
    del earlier  # a file's tables are of no more use
    solution = _trained(solver, rules, effort, run, (*refinement.notes, *notes) if refinement else notes)
    return replace(solution, _refinement=refinement)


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


def _trained(
    solver: Trainer, rules: Game, effort: Effort, run: dict[str, Any], notes: tuple[str, ...]
) -> PostflopSolution:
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


def load_postflop(path: PathLike) -> PostflopSolution:
    """Open a solved spot, without solving it again.

    Parameters
    ----------
    path
        A saved solution, or a saved run of the game `postflop`.

    Returns
    -------
    PostflopSolution
        As it was saved.
    """
    saved = saved_spot(path)
    return Earlier(solution_in(saved), saved).for_user()


def _given(rules: Game, strategy: StrategyLike, out: PathLike | None) -> PostflopSolution:
    spot, settings = spot_of(rules), checked_settings("dcfr", {"form": VECTOR}, 0, 1)
    blank = Average(spot, VectorTable.zeros(spot, 32))
    with reserved_if_any(out) as output:
        solution = PostflopSolution(rules, (), 0, 0, 0, "given", (), blank, settings)._with(strategy)
        if output:
            output.last_save = solution.save
    return solution
