"""A progress bar for set-up that takes a while. It shows on a terminal only."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from regretless.support.printing import unfiltered

if TYPE_CHECKING:
    from rich.console import Console

Item = TypeVar("Item")


def has_audience() -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules


def console() -> "Console":
    """Where bars are drawn."""
    from rich.console import Console

    return Console(file=unfiltered(sys.stderr), stderr=True)


def tracked(title: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    if not has_audience():
        yield from items
        return
    from rich.progress import Progress

    with Progress(console=console(), transient=True, refresh_per_second=4) as bar:
        yield from bar.track(items, total, description=title)
