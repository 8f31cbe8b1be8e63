"""A progress bar for set-up that takes a while. It shows on a terminal only."""

import math
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Protocol, TypeVar

from regretless.support.printing import unfiltered

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

Item = TypeVar("Item")
_QUICK = 0.5  # seconds


class Report(Protocol):
    def __call__(self, done: int, total: int | None = None) -> None: ...


def has_audience() -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules


def console() -> "Console":
    """Where bars are drawn."""
    from rich.console import Console

    return Console(file=unfiltered(sys.stderr), stderr=True)


@contextmanager
def counting(title: str, unit: str = "") -> Iterator[Report]:
    """Gives a function to call with how much is done, and of what total if that is known. Quick work shows no bar."""
    with ExitStack() as stack:
        bars: list[Progress] = []
        shown_from = time.monotonic() + _QUICK if has_audience() else math.inf

        def report(done: int, total: int | None = None) -> None:
            if not bars and time.monotonic() >= shown_from:
                bars.append(stack.enter_context(_bar()))
                bars[0].add_task(title, total=total)
            for bar in bars:
                text = f"{title}: {done:,} {unit}" if unit else title
                bar.update(bar.task_ids[0], completed=done, total=total, description=text)

        yield report


def tracked(title: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    if not has_audience():
        yield from items
        return
    with _bar() as bar:
        yield from bar.track(items, total, description=title)


def _bar() -> "Progress":
    from rich.progress import Progress

    return Progress(console=console(), transient=True, refresh_per_second=4)
