"""A range in a file. cards/range_layouts.py says what the file may look like."""

import os
import re
from pathlib import Path
from typing import Any

from regretless.cards.range_reading import read_range
from regretless.formats.text import read_text
from regretless.support.errors import FormatError, InputError
from regretless.support.files import PathLike, as_path

_FILE_NAME = re.compile(r"[^#\n]*\.(?:txt|csv|tsv|rng)", re.IGNORECASE)


def range_path(hands: object, folder: PathLike = "") -> Path | None:
    """The file that stands where a range may, if one does. Text that is a range names no file, unless after an @."""
    if isinstance(hands, os.PathLike):
        return as_path(folder) / as_path(hands)
    if not isinstance(hands, str) or "\0" in hands:
        return None
    name = hands.strip()
    path = as_path(folder) / as_path(name.removeprefix("@"))
    is_named = name.startswith("@") or _FILE_NAME.fullmatch(name)
    return path if is_named or (os.path.isfile(path) and _fault_in(name)) else None


def from_any_file(hands: Any) -> Any:
    """The text of the range in the file that `hands` names, or else `hands` as they are."""
    if (path := range_path(hands)) is None:
        return hands
    if fault := _fault_in(text := read_text(path)):
        raise FormatError(f"Cannot read {path}: {fault}")
    return text


def _fault_in(text: str) -> InputError | None:
    try:
        read_range(text)
    except InputError as error:
        return error
    return None
