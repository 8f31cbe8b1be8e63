"""Warnings that point at the user's own line."""

import inspect
import warnings

from regretless.support.errors import GameWarning


def warn_caller(message: str) -> None:
    """A `GameWarning` from the line that called into this package, however deep inside it this is."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "regretless":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, GameWarning, stacklevel=level)
