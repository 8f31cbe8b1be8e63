"""One progress bar: on a terminal by rich, in Jupyter as a display that needs no widgets, or by a front end."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Protocol

from regretless.support.printing import as_markup, unfiltered

_REFRESH_SECONDS = 0.25


class Draw(Protocol):
    def __call__(self, share: float | None, words: str) -> None:
        """The `share` that is done is None where the total is not known."""


_front_end: ContextVar[Callable[[str, float | None, str], None] | None] = ContextVar("front_end", default=None)


@contextmanager
def drawn_by(draw: Callable[[str, float | None, str], None]) -> Iterator[None]:
    """This thread's bars go to a `Draw` that takes their title first."""
    token = _front_end.set(draw)
    try:
        yield
    finally:
        _front_end.reset(token)


def has_audience() -> bool:
    return bool(_front_end.get() or _in_jupyter() or (sys.stderr and sys.stderr.isatty()))


@contextmanager
def bar(title: str) -> Iterator[Draw]:
    """It goes away at the end."""
    if front_end := _front_end.get():
        yield partial(front_end, title)
        return
    with _in_notebook(title) if _in_jupyter() else _on_terminal(title) as draw:
        draw(0, "")
        yield draw


def _in_jupyter() -> bool:
    return "ipykernel" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def _on_terminal(title: str) -> Iterator[Draw]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = (
        TextColumn("{task.fields[title]}", markup=False),
        BarColumn(15),
        TextColumn("{task.description}", markup=False),
    )
    console = Console(file=unfiltered(sys.stderr), stderr=True, force_jupyter=False)
    with Progress(*columns, console=console, transient=True, refresh_per_second=1 / _REFRESH_SECONDS) as progress:
        task = progress.add_task("", total=None, title=title)
        yield lambda share, words: progress.update(task, completed=share, total=1 if share else None, description=words)


@contextmanager
def _in_notebook(title: str) -> Iterator[Draw]:
    handle = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
    drawn_at = -_REFRESH_SECONDS

    def draw(share: float | None, words: str) -> None:
        nonlocal drawn_at
        if time.monotonic() - drawn_at >= _REFRESH_SECONDS:
            drawn_at = time.monotonic() if words else drawn_at
            value = "" if share is None else f' value="{share:.3f}"'
            markup = f"{as_markup(title)} <progress{value}></progress> {as_markup(words)}"
            handle.update({"text/html": markup, "text/plain": f"{title} {words}"}, raw=True)

    try:
        yield draw
    finally:
        handle.update({"text/plain": ""}, raw=True)
