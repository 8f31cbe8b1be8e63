"""Trains until a limit, and measures along the way."""

import threading
import time
from dataclasses import dataclass, replace
from typing import NamedTuple

from regretless.games.tournament.setup import Setup
from regretless.poker.tournament.evaluation import Evaluator
from regretless.poker.tournament.learning import GROWING_FOR, Learning
from regretless.poker.tournament.measuring import Measured, measured
from regretless.poker.tournament.units import unit_of
from regretless.support.arrays import Floats
from regretless.support.progress import Measurement, ProgressBar
from regretless.support.run_loop import NEVER, Limits, Observer, Status, Stopwatch, run
from regretless.support.waiting import counting

MOST_SECONDS = 120  # with no limit
_EXACT_TARGET = 1 / 2000  # of the usual one, so 1e-6 big blinds
_FIRST_LOOK = 25  # iterations
_DEALS_A_SEAT = 500_000  # to measure a strategy that was not trained here


class Run(NamedTuple):
    figures: Measured
    is_exact: bool
    iterations: int
    seconds: float
    measuring_seconds: float
    stopped_by: str
    target: float | None


@dataclass
class _Measuring(Observer):
    """Where there is a target, it looks each time that the deals have doubled, with half as many of its own."""

    setup: Setup
    learning: Learning
    locked: list[int]
    evaluator: Evaluator
    cancel: threading.Event
    target: float | None
    history: list[Measurement]
    due: int = NEVER
    seconds: float = 0
    _latest: Measured | None = None

    def look(self, status: Status) -> str | None:
        if self.target is None or status.steps < self.due or self.cancel.is_set():
            return None
        self.due = round(status.steps * (1.4 if status.steps < GROWING_FOR or self.evaluator.is_exact else 2))
        most = float(self.now().gain_intervals.max())
        self.history.append(Measurement(status.steps, status.seconds, most))
        return "target" if most <= self.target else None

    def before_slice(self) -> None:
        self._latest = None

    def now(self, shown: bool = False) -> Measured:
        if self._latest:
            return self._latest
        began, strategy = time.perf_counter(), self.learning.strategy()
        deals = self.learning.deals // 2 if self.learning.done else _DEALS_A_SEAT * self.setup.seats
        with counting("Measuring") as report:
            self._latest = measured(
                self.setup,
                strategy,
                self.locked,
                self.evaluator,
                deals,
                self.cancel,
                report if shown else lambda *_: None,
            )
        self.seconds += time.perf_counter() - began
        return self._latest


def trained(
    setup: Setup,
    locks: dict[int, Floats],
    given: Floats | None,
    evaluator: Evaluator,
    limits: Limits,
    cancel: threading.Event,
    progress: bool,
) -> Run:
    """With no limit, it does enough iterations to settle the ranges, which a small gain alone does not.

    A `given` strategy leaves nothing to train.
    """
    first_look = NEVER if limits.target is None else _FIRST_LOOK
    if limits == Limits():
        target = unit_of(setup).little * (_EXACT_TARGET if evaluator.is_exact else 1)
        limits, first_look = replace(limits, seconds=MOST_SECONDS, target=target), GROWING_FOR
    fixed = locks if given is None else dict(enumerate(given)) | locks
    learning, clock = Learning(setup, fixed, evaluator), Stopwatch()
    measuring = _Measuring(setup, learning, list(locks), evaluator, cancel, limits.target, [], first_look)
    with ProgressBar("Push/fold", limits, progress, measuring.history) as bar:
        stopped_by = run(learning, limits, [measuring, bar], cancel, clock=clock)
    figures = measuring.now(progress)
    stopped_by = "nothing" if stopped_by == "solved" else stopped_by
    return Run(figures, evaluator.is_exact, learning.done, clock.seconds, measuring.seconds, stopped_by, limits.target)
