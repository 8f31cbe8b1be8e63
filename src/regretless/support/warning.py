"""Telling the user: notices of what was done, and warnings that point at their own line."""

import inspect
import logging
import warnings

from regretless.support.errors import GameWarning

notices = logging.getLogger("regretless")


def warn_caller(message: object) -> None:
    """A `GameWarning` from the line that called into this package, however deep inside it this is."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("regretless", "contextlib"):
        frame, level = frame.f_back, level + 1
    warnings.warn(str(message), GameWarning, stacklevel=level)
