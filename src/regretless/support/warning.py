"""Telling the user: notices of what was done, and warnings that point at their own line."""

import inspect
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from regretless.support.errors import GameWarning

notices = logging.getLogger("regretless")
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


@contextmanager
def collecting(said: list[str]) -> Iterator[None]:
    """This thread's warnings and notices go into the list instead, for a user who is not at the terminal."""
    token = _collected.set(said)
    try:
        yield
    finally:
        _collected.reset(token)


def _is_collected(message: str) -> bool:
    if (said := _collected.get()) is not None and message not in said:
        said.append(message)
    return said is not None


notices.addFilter(lambda record: not _is_collected(record.getMessage()))


def warn_caller(message: object) -> None:
    """A `GameWarning` from the line that called into this package, however deep inside it this is."""
    if _is_collected(str(message)):
        return
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("regretless", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(str(message), GameWarning, stacklevel=level)
