"""Work that is already done, in a file or a solution, and how a new run goes on from it."""

import math
import os
from dataclasses import dataclass, replace

from regretless.core.game import Game
from regretless.engines.vector.adoption import own_average
from regretless.engines.vector.form import VectorForm
from regretless.engines.vector.strategy import Average, VectorStrategy
from regretless.engines.vector.tables import fits_in_memory
from regretless.engines.vector.warm_start import inertia_for, warm_tables
from regretless.formats.archive import is_archive
from regretless.games.postflop.game import spot_of
from regretless.poker.postflop.accuracy import AT_THE_START, EQUILIBRIUM, SIMPLIFIED
from regretless.poker.postflop.early_streets import early_streets
from regretless.poker.postflop.effort import DEFAULT_ALGORITHM, Effort
from regretless.poker.postflop.lock_sources import LOCK_SOURCES
from regretless.poker.postflop.solution import PostflopSolution
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Arrays, aligned_zeros
from regretless.support.errors import InputError
from regretless.support.files import PathLike
from regretless.training.plan import Request
from regretless.training.saved_run import SavedRun
from regretless.training.solvers import saved_answer, saved_bits
from regretless.training.trainer import Trainer, resumed, set_tables, settings_of

_ROOM_TO_KEEP = 8  # tables: a solution keeps its regrets only where that leaves most of the memory to others
_FURTHEST = 2  # a warm start is no quicker to a target that is more than this many times finer than its strategy


def with_run(solution: PostflopSolution, arrays: Arrays) -> PostflopSolution:
    """The solution with its run's tables, if there is room, so that it can go on exactly where it stopped."""
    has_room = fits_in_memory(solution._spot, solution._average.table.bits, _ROOM_TO_KEEP)
    return replace(solution, _run=arrays) if "regrets" in arrays and has_room else solution


def is_saved(spot: object) -> bool:
    """Whether it is the path of a saved run or solution."""
    if not isinstance(spot, str | os.PathLike):
        return False
    return is_archive(spot) if os.path.isfile(os.path.expanduser(spot)) else os.fspath(spot).endswith(".rgl")


def saved_spot(path: PathLike, with_tables: bool = True) -> SavedRun:
    saved = SavedRun(path, with_tables)
    if not saved.name.startswith("postflop(") or not saved.is_vector:
        raise InputError(f"{path} holds a run of {saved.name[:60]}, not a postflop solution.")
    return saved


def saved_game(path: PathLike) -> Game:
    return saved_spot(path, with_tables=False).played(None).game


def is_solution_of(path: PathLike, rules: Game) -> bool:
    saved = SavedRun(path, with_tables=False)
    return saved.name == PlayedGame(rules).name and saved.is_vector


def solution_in(saved: SavedRun) -> PostflopSolution:
    rules = saved.played(None).game
    spot = spot_of(rules)
    with saved.reading():
        if "early/streets" in saved.arrays:
            average, kept = early_streets(spot, saved_bits(saved.settings), saved.arrays)
        else:
            threads = min(saved.settings.threads, os.cpu_count() or 1)
            average, kept = Average(spot, saved_answer(spot, saved.settings, saved.arrays), threads=threads), None
        gap = 100 * (saved.exploitability or 0) / spot.pot
        solution = PostflopSolution(
            rules, saved.value or (), gap, saved.iterations, saved.seconds, "saved", (), average, saved.settings, kept
        )
    aim = next((aim for aim in AT_THE_START if aim in saved.arrays), EQUILIBRIUM)
    notes = spot.locked.summary(), "Its strategy was simplified." * (aim == SIMPLIFIED)
    solution = replace(solution, _aim=aim, notes=tuple(filter(None, notes)))
    return solution if saved.value else solution._with(solution.strategy)  # a checkpoint has no measurement


@dataclass(frozen=True)
class Earlier:
    solution: PostflopSolution
    saved: SavedRun | None = None  # where it was read for this run alone, which may then use its tables up

    @classmethod
    def of(cls, source: object, rules: Game) -> "Earlier | None":
        """The work that `source` holds. A file's tables are read only if they have the tree of `rules`."""
        if isinstance(source, PostflopSolution):
            return cls(source)
        if isinstance(source, Game) and source._rl_traits.family == "postflop" and source in LOCK_SOURCES:
            return cls(LOCK_SOURCES[source].solution)
        if not (isinstance(source, str | os.PathLike) and is_saved(source)):
            return None
        if spot_of(saved_game(source)).tree_key() != spot_of(rules).tree_key():
            return None
        saved = saved_spot(source)
        return cls(solution_in(saved), saved)

    @property
    def has_regrets(self) -> bool:
        return "regrets" in self.saved.arrays if self.saved else self.solution._run is not None

    def for_user(self) -> PostflopSolution:
        return with_run(self.solution, self.saved.arrays) if self.saved else self.solution

    def is_of(self, rules: Game) -> bool:
        return spot_of(rules).is_same(spot_of(self.solution.game))

    def is_run_of(self, rules: Game, effort: Effort) -> bool:
        """Whether it is a whole solution of that spot, by any algorithm and bits that are asked for."""
        solution = self.solution
        has_bits = not effort.states_bits or effort.bits == solution._average.table.bits
        has_algorithm = effort.algorithm in (None, solution._settings.algorithm)
        return self.is_of(rules) and has_bits and has_algorithm and not solution._kept

    def resumed(self, threads: int | None, replaces: bool) -> Trainer:
        """The run, exactly as it stopped. With `replaces` it may be saved over its file, with no backup."""
        solution, then = self.solution, self.solution._settings
        played, threads = PlayedGame(solution.game), then.threads if threads is None else threads
        if self.saved:
            return resumed(self.saved, played, replace(self.saved.request(), threads=threads), replaces)
        request = Request(then.algorithm, then.options, then.seed, threads, runs_later=True)
        request = replace(request, resumes_at=solution.iterations, began_in=then.began_in, warm_up=then.warm_up)
        trainer = Trainer(played, request)
        arrays = solution._run or {}
        copies = {name: aligned_zeros(array.shape, array.dtype) for name, array in arrays.items()}
        for name, copy in copies.items():
            copy[...] = arrays[name]
        set_tables(trainer, copies, solution.iterations)
        return trainer

    def warm_start(self, trainer: Trainer, rules: Game, effort: Effort) -> bool:
        """Let a new trainer begin from this strategy, if that is possible and known to be quicker."""
        solution, spot, settings = self.solution, spot_of(rules), settings_of(trainer)
        bits = max(settings.options["bits"], solution._average.table.bits)
        tables = 3 if settings.options["bits"] == solution._average.table.bits else 4
        if solution._kept or settings.algorithm != DEFAULT_ALGORITHM or not fits_in_memory(spot, bits, tables):
            return False
        if not self.gives_head_start(effort):
            return False
        try:
            start = own_average(spot, solution.strategy)
        except InputError:  # it has another tree or other ranges, or tells suits apart that the spot does not
            return False
        assert start is not None
        gap, is_copy = solution.exploitability_pct, start is not solution._average
        if is_copy:
            gap = 100 * (VectorForm(spot).evaluate(VectorStrategy(start)).exploitability or 0) / spot.pot
        set_tables(trainer, warm_tables(start, settings.options["bits"], inertia_for(gap), in_place=is_copy), 0)
        return True

    def gives_head_start(self, effort: Effort) -> bool:
        """In a run that goes much further than this one did, a cold start catches up."""
        solution = self.solution
        if (effort.iterations or math.inf) <= solution.iterations or (effort.seconds or math.inf) <= solution.seconds:
            return True
        is_river = solution._spot.stakes.streets == 1  # which is solved sooner than its regrets are made up
        is_near = effort.target_pct is not None and solution.exploitability_pct <= _FURTHEST * effort.target_pct
        return is_near and not is_river
