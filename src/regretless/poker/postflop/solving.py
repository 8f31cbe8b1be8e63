"""Solving a spot, and opening a solution."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias, cast

from regretless.api.games import GameLike, game
from regretless.core.alignment import StrategyLike
from regretless.core.game import Game
from regretless.engines.vector.strategy import Average
from regretless.engines.vector.tables import VectorTable
from regretless.formats.file_layout import stating
from regretless.formats.game_files import is_spot_file, read_spot_options
from regretless.formats.spots import checked_spot, with_changes, with_ranges_read
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.locks import Tendency, split_locks
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop.earlier import Earlier, is_saved, saved_game, saved_spot, solution_in
from regretless.poker.postflop.effort import USUAL_BITS, Effort
from regretless.poker.postflop.locked_runs import solved
from regretless.poker.postflop.solution import PostflopSolution
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError
from regretless.support.files import PathLike, inputs_other_than
from regretless.support.output import reserved_if_any
from regretless.training.forms import VECTOR
from regretless.training.settings import checked_settings
from regretless.training.solution import Progress
from regretless.training.trainer import check_run_arguments

SpotLike: TypeAlias = GameLike | PostflopSolution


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
    """Without any tendencies, which change neither its tree nor its ranges."""
    return spot_and_tendencies(spot, options)[0]


def spot_and_tendencies(spot: SpotLike | None, options: dict[str, Any]) -> tuple[BuiltInGame, tuple[Tendency, ...]]:
    """The locks that have totals come apart, since a game cannot hold them."""
    spot = _made(spot)
    if isinstance(spot, Game) and spot._rl_traits.family == "postflop" and not options:
        return cast(BuiltInGame, spot), ()  # with no second round of warnings
    options = spot_options(spot, options)
    locks, tendencies = split_locks(options.get("locks"))
    return checked_spot(options | {"locks": locks}), tendencies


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
        A game of `postflop`; a TOML file, a PioSolver tree or TexasSolver commands; a solution or a saved one. Without
        one, the options make it. A solution is trained further, and is itself left as it was. With other `locks`, the
        new solve begins from it, where that is quicker.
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
        `rake_cap`, `locks`, `symmetry`, `chip`, `merge` and `sizing`. A range may be a file's path. `hand_order` names
        the order of 1,326 bare weights, "pio" or "openspiel".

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
        rules, tendencies = spot_and_tendencies(base, options)
    if strategy is not None:
        if tendencies:
            raise InputError("A given strategy is only measured, so no total can be locked. Use solution.locked.")
        limits = {"target_pct": target_pct, "iterations": iterations, "seconds": seconds}
        training = limits | {"algorithm": algorithm, "on_progress": on_progress}
        defaults = {"bits": (bits, 32), "threads": (threads, 1), "checkpoint": (checkpoint, 60)}
        unused = [name for name, value in training.items() if value is not None]
        unused += [name for name, (value, default) in defaults.items() if value != default]
        warn_of_unused(unused, "a given strategy is measured, not trained")
        return _given(rules, strategy, out)
    warn_of_unused(["checkpoint"] * (out is None and checkpoint != 60), "there is no `out` to save to")
    run = {"out": out, "checkpoint": checkpoint, "progress": progress, "on_progress": on_progress}
    return replace(solved(rules, tendencies, spot, effort, threads, run), seconds=time.perf_counter() - began)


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
