"""The progress bar of a run."""

import datetime
import math
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from regretless.support.abbreviation import abbreviate
from regretless.support.bars import bar, has_audience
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
        self._bar = bar(title) if flag("progress", shown) and has_audience() else nullcontext()

    def __enter__(self) -> "ProgressBar":
        self._draw = self._bar.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.__exit__(None, None, None)

    def look(self, status: Status) -> None:
        steps, seconds = status
        if not (self._draw and seconds):
            return
        left = seconds_left(self._limits, steps, seconds, self._history)
        parts = [f"{abbreviate(steps)} at {abbreviate(steps / seconds)}/s"]
        if self._history:
            parts.append(f"exploitability {self._history[-1].exploitability:.2g}")
        if left < 1e9:
            parts.append(f"{datetime.timedelta(seconds=math.ceil(left))} left")
        self._draw(seconds / (seconds + left), ", ".join(parts))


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
