"""What a user may state about the text files that a call or a command reads. Readers work out the rest."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from regretless.support.checks import between, flag, known_options
from regretless.support.errors import InputError, unknown

DELIMITER_NAMES = {"\t": "tab", " ": "space", ",": "comma", ";": "semicolon", "|": "bar"}
_DELIMITERS = {name: mark for mark, name in DELIMITER_NAMES.items()} | {"\\t": "\t"}
_DECIMAL_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


@dataclass(frozen=True)
class FileLayout:
    """None stands for what is not stated."""

    encoding: str | None = None  # of the files that are not Unicode
    delimiter: str | None = None
    decimal: str | None = None
    comments: bool | None = None  # whether a row that starts with "# " is one

    # Of a payoff matrix.
    header: bool | None = None  # whether the first row is labels
    row_labels: bool | None = None  # whether the first column is
    pairs: bool | None = None  # whether a cell holds both players' payoffs
    summaries: bool | None = None  # whether last rows and columns headed Total, Min and so on are to be left out
    fill: float | None = None  # the payoff of a blank cell

    # Of a table of flops.
    weight_column: str | None = None


TEXT_OPTIONS = ("encoding",)
TABLE_OPTIONS = (*TEXT_OPTIONS, "delimiter", "decimal", "comments")
MATRIX_OPTIONS = (*TABLE_OPTIONS, "header", "row_labels", "pairs", "summaries", "fill")
FLOP_OPTIONS = (*TEXT_OPTIONS, "delimiter", "decimal", "weight_column")

_NOTHING_STATED = FileLayout()
_stated = ContextVar("file_layout", default=_NOTHING_STATED)


def stated_layout() -> FileLayout:
    return _stated.get()


@contextmanager
def stating(**options: Any) -> Iterator[None]:
    """Inside it, files are read with these fields of `FileLayout`, on top of any that are stated outside."""
    known_options("file", options, vars(_NOTHING_STATED))
    checked = {name: _checked(name, value) for name, value in options.items() if value is not None}
    token = _stated.set(replace(_stated.get(), **checked))
    try:
        yield
    finally:
        _stated.reset(token)


def option(name: str, value: object) -> str:
    """For a message: the flag that states this, and the keyword."""
    spelled = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{'' if value else 'no-'}{spelled} ({name}={value})"
    return f"--{spelled} {shlex.quote(str(value))} ({name}={value!r})"


def _checked(name: str, value: Any) -> Any:
    if name == "fill":
        return between(name, value, -1e100, 1e100)
    if name not in ("encoding", "delimiter", "decimal", "weight_column"):
        return flag(name, value)
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {value!r}.")
    if name == "encoding":
        try:
            "".encode(value)
        except (LookupError, ValueError):
            raise InputError(f"Unknown encoding {value!r}. Give one of Python's, such as cp1251 or cp932.") from None
    elif name == "delimiter":
        value = _DELIMITERS.get(value.lower(), value)
        if len(value) != 1 or value.isalnum() or value in '"\r\n\0.+-':
            raise InputError(
                f"delimiter must be tab, space, comma, semicolon, bar or a character like :, not {value!r}."
            )
    elif name == "decimal":
        if value.lower() not in _DECIMAL_MARKS:
            raise unknown("decimal mark", value, ["point", "comma"])
        value = _DECIMAL_MARKS[value.lower()]
    return value
