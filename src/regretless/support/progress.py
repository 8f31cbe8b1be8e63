"""The progress bar of a run."""

import datetime
import math
from collections.abc import Sequence
from typing import NamedTuple

from regretless.support import waiting
from regretless.support.abbreviation import abbreviate
from regretless.support.checks import flag
from regretless.support.run_loop import Limits, Observer, Status


class Measurement(NamedTuple):
    iterations: int
    seconds: float
    exploitability: float


class ProgressBar(Observer):
    """Drawn while it is entered as a context, on a terminal or in Jupyter. `history` may grow meanwhile."""

    def __init__(self, title: str, limits: Limits, shown: bool, history: Sequence[Measurement] = ()) -> None:
        self._limits = limits
        self._history = history
        self._bar = None
        if flag("progress", shown):
            from rich.progress import BarColumn, Progress, TextColumn

            console = waiting.console()
            columns = TextColumn(title, markup=False), BarColumn(15), TextColumn("{task.description}", markup=False)
            if console.is_jupyter or console.file.isatty():
                self._bar = Progress(*columns, console=console, transient=True, refresh_per_second=4)
                self._task = self._bar.add_task("", total=1)

    def __enter__(self) -> "ProgressBar":
        if self._bar:
            self._bar.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.__exit__(None, None, None)

    def look(self, status: Status) -> None:
        steps, seconds = status
        if not (self._bar and seconds):
            return
        left = seconds_left(self._limits, steps, seconds, self._history)
        parts = [f"{abbreviate(steps)} at {abbreviate(steps / seconds)}/s"]
        if self._history:
            parts.append(f"exploitability {self._history[-1].exploitability:.2g}")
        if left < 1e9:
            parts.append(f"{datetime.timedelta(seconds=math.ceil(left))} left")
        self._bar.update(self._task, completed=seconds / (seconds + left), description=", ".join(parts))


def seconds_left(limits: Limits, iterations: int, seconds: float, history: Sequence[Measurement]) -> float:
    """Until the nearest limit. Exploitability is taken to go on falling as a power of time."""
    left = math.inf
    if limits.seconds is not None:
        left = limits.seconds - seconds
    if limits.iterations is not None and iterations:
        left = min(left, (limits.iterations - iterations) * seconds / iterations)
    if limits.target is not None and len(history) > 1:
        late = history[-1]
        early = next((one for one in reversed(history) if one.iterations <= late.iterations / 4), history[0])
        if early.exploitability > late.exploitability > limits.target and late.seconds > early.seconds > 0:
            power = math.log(early.exploitability / late.exploitability) / math.log(late.seconds / early.seconds)
            growth = math.log(late.exploitability / limits.target) / power
            left = min(left, late.seconds * math.expm1(min(growth, 100)))
    return max(left, 0.0)
