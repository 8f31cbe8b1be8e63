"""Reviewing all the hands of some histories."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from regretless.cards.ranges import RangeLike
from regretless.formats.file_layout import stating
from regretless.formats.growing_sheet import digest
from regretless.formats.histories.files import read_histories
from regretless.formats.range_book import RangeBook
from regretless.formats.review_sheet import DECISION, ReviewSheet, flattened
from regretless.poker.postflop.effort import Effort
from regretless.poker.review.judging import LATER_STREETS, Method
from regretless.poker.review.result import Review
from regretless.poker.review.tasks import Row, Task, skipped_row, sorted_out
from regretless.poker.review.trees import TREES, checked_sizes
from regretless.support.checks import checked_threads, flag
from regretless.support.errors import InputError, KindError, TooLargeError
from regretless.support.files import PathLike, inputs_other_than
from regretless.support.output import reserved_if_any
from regretless.support.progress import ProgressBar
from regretless.support.run_loop import Limits, NumberedSteps, run
from regretless.support.stopping import stoppable, uninterrupted

DEFAULT_TARGET_PCT = 0.5


def review(
    histories: PathLike | Iterable[PathLike],
    ranges: PathLike | Mapping[str, Any] | None = None,
    *,
    raiser: "RangeLike | None" = None,
    caller: "RangeLike | None" = None,
    oop: "RangeLike | None" = None,
    ip: "RangeLike | None" = None,
    hero: str | None = None,
    out: PathLike | None = None,
    dry_run: bool = False,
    bets: Any = None,
    raises: Any = None,
    max_raises: Any = None,
    target_pct: float | None = None,
    iterations: float | None = None,
    seconds: float | None = None,
    threads: int = 1,
    progress: bool = False,
    encoding: str | None = None,
) -> Review:
    """Solve real hands that went heads-up to a flop, and say what each decision lost.

    Parameters
    ----------
    histories
        A file or a folder, or several, of PokerStars text or PHH.
    ranges
        A TOML file or a mapping of preflop ranges, such as `{"BTN": {"opened": "45%"}, "BB": {"called": "40%"}}`.
    raiser, caller, oop, ip
        The range of whoever raised last before the flop, of anyone else, and of each side. They replace those keys
        of `ranges`.
    hero
        The one player to review. By default, all whose cards are known.
    out
        A CSV file. A hand's rows are added when it is done, and hands that it already has are not solved again.
    dry_run
        Solve nothing, and only list what is done, left and skipped.
    bets, raises, max_raises
        As for `rl.postflop`, in place of the usual ones. Each real bet takes the place of the nearest size.
    target_pct
        The exploitability to which a flop is solved, as a percentage of its pot. Turns and rivers are solved to a fifth
        of it. With no limit at all, 0.5.
    iterations, seconds
        Limits for each solve, of which a hand has one or more on every street.
    threads
        How many to train on.
    progress
        Show a bar, on a terminal or in Jupyter.
    encoding
        Of any text file that is not Unicode, such as "cp1251".

    Returns
    -------
    Review
        A row for each decision, worst first, and the hands that were skipped.
    """
    has_limit = any(limit is not None for limit in (target_pct, iterations, seconds))
    effort = Effort.checked(target_pct if has_limit else DEFAULT_TARGET_PCT, iterations, seconds)
    sizes = checked_sizes({"bets": bets, "raises": raises, "max_raises": max_raises})
    method = Method(sizes, effort, checked_threads(threads))
    is_dry, shows_progress = flag("dry_run", dry_run), flag("progress", progress)
    if not isinstance(hero, str | None):
        raise KindError(f"hero must be a player's name, not {hero!r}.")
    with stating(encoding=encoding), reserved_if_any(out) as output:
        sheet = None if output is None else ReviewSheet(output, _settings(method, hero))
        with inputs_other_than(out):
            book = RangeBook(ranges, {"raiser": raiser, "caller": caller, "oop": oop, "ip": ip})
            tasks, skipped = sorted_out(read_histories(histories), book, hero)
        work = _Work(tasks, skipped, sheet)
        if not is_dry:
            work.solve(method, shows_progress)
    return work.result()


def _settings(method: Method, hero: str | None) -> str:
    limits = method.effort.target_pct, method.effort.iterations, method.effort.seconds
    return "s" + digest([TREES, LATER_STREETS, method.sizes, limits, hero], 11)


class _Work:
    def __init__(self, tasks: list[Task], skipped: list[Row], sheet: ReviewSheet | None) -> None:
        self._tasks, self._skipped, self._sheet = tasks, skipped, sheet
        self._figures: dict[str, Row] = dict(sheet.rows) if sheet else {}  # by decision
        self._failed: set[str] = set()
        self._already_done = sum(map(self._is_done, tasks))
        if sheet:
            self._refuse_other_ranges(sheet)

    def solve(self, method: Method, shows_progress: bool) -> None:
        waiting = [task for task in self._tasks if not self._is_done(task)]
        job, limits = NumberedSteps.one_by_one(lambda at: self._solve(waiting[at], method)), Limits(len(waiting))
        with stoppable() as cancel, suppress(KeyboardInterrupt), ProgressBar("hands", limits, shows_progress) as bar:
            run(job, limits, [bar], cancel)

    def result(self) -> Review:
        done = [task for task in self._tasks if self._is_done(task)]
        rows = sorted((row for task in done for row in task.rows(self._figures)), key=lambda row: -row["loss_bb"])
        left = [task.outline() for task in self._tasks if not self._is_done(task) and task.key not in self._failed]
        return Review(rows, self._skipped, left, len(done) - self._already_done, self._already_done)

    def _is_done(self, task: Task) -> bool:
        return all(name in self._figures for name in task.decisions)

    def _refuse_other_ranges(self, sheet: ReviewSheet) -> None:
        """Ranges count hand by hand, so that one can be added for the hands that had none."""
        tasks = {task.key: task for task in self._tasks}
        for name in self._figures:
            if (task := tasks.get(name.partition("-")[0])) and name not in task.decisions:
                raise sheet.refusal(f"the hand at {task.found.file}, line {task.found.line}, had other ranges")

    def _solve(self, task: Task, method: Method) -> None:
        try:
            figures = task.solve(method)
        except (InputError, TooLargeError) as error:
            reason = f"it cannot be solved. {str(error).removesuffix('.')}"
            with uninterrupted():
                self._skipped.append(skipped_row(task.found._replace(reason=reason)))
                self._failed.add(task.key)
            return
        with uninterrupted():
            new = [flattened(row) for row in task.rows(figures) if row[DECISION] not in self._figures]
            self._figures = figures | self._figures
            if self._sheet:
                self._sheet.add(*new)
