"""A progress bar for work that was not asked for by name, and may take a while."""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Protocol, TypeVar

from regretless.support.bars import Draw, bar, has_audience

Item = TypeVar("Item")
_QUICK = 0.5  # seconds
_BETWEEN_DRAWINGS = 0.1


class Report(Protocol):
    def __call__(self, done: int, total: int | None = None) -> None: ...


@contextmanager
def counting(title: str, unit: str = "") -> Iterator[Report]:
    """Gives a function to call with how much is done, and of what total if that is known. Quick work shows no bar."""
    with ExitStack() as stack:
        draw: Draw | None = None
        due = time.monotonic() + _QUICK if has_audience() else math.inf

        def report(done: int, total: int | None = None) -> None:
            nonlocal draw, due
            if time.monotonic() >= due:
                draw, due = draw or stack.enter_context(bar(title)), time.monotonic() + _BETWEEN_DRAWINGS
                share = done / total if total else None
                draw(share, f"{done:,} {unit}" if unit else "" if share is None else f"{share:.0%}")

        yield report


def tracked(title: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    with counting(title) as report:
        for done, item in enumerate(items):
            report(done, total)
            yield item
