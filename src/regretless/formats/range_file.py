"""A range in a file: a table with a heading, or else any text that cards/range_layouts.py describes."""

import os
import re
import warnings
from pathlib import Path
from typing import Any

from regretless.cards.range_reading import read_range
from regretless.formats.sheets import HeadedSheet
from regretless.formats.text import read_text
from regretless.support.errors import FormatError, InputError, unreadable
from regretless.support.files import PathLike, as_path
from regretless.support.numerals import readings

_FILE_NAME = re.compile(r"[^#\n]*\.(?:txt|csv|tsv|rng)", re.IGNORECASE)
_HANDS = re.compile(r"(hand|combo|combination|class|range)s?")
_WEIGHTS = re.compile(r"(weight|freq|prob|share|percent|%)[\w %()]*")


def range_path(hands: object, folder: PathLike = "") -> Path | None:
    """The file that stands where a range may, if one does. Text that is a range names no file, unless after an @."""
    if isinstance(hands, os.PathLike):
        return as_path(folder) / as_path(hands)
    if not isinstance(hands, str) or "\0" in hands:
        return None
    name = hands.strip()
    path = os.path.join(*map(os.path.expanduser, (folder, name.removeprefix("@"))))
    is_named = name.startswith("@") or _FILE_NAME.fullmatch(name)
    return Path(path) if is_named or (os.path.isfile(path) and _fault_in(name)) else None


def from_any_file(hands: Any) -> Any:
    """The text of the range in the file that `hands` names, or else `hands` as they are."""
    if (path := range_path(hands)) is None:
        return hands
    fault = _fault_in(text := read_text(path))
    if fault and (sheet := HeadedSheet.find(text, _is_heading)):
        fault = _fault_in(text := _listed(sheet, path))
    if fault:
        raise FormatError(f"Cannot read {path}: {fault}")
    return text


def _is_heading(names: list[str]) -> bool:
    """A title such as `Button range` is none, though spaces part it into cells."""
    named = [name for name in names if name]
    has_weights = any(map(_WEIGHTS.fullmatch, named))
    return any(map(_HANDS.fullmatch, named if has_weights else named[:1]))


def _listed(sheet: HeadedSheet, path: Path) -> str:
    """Its rows as in `AQs:0.5`."""
    hands = next(filter(_HANDS.fullmatch, sheet.names))
    weights, *rivals = [*filter(_WEIGHTS.fullmatch, sheet.names)] or [""]
    unread = [name for name in sheet.names if name and name != hands]
    if rivals or (unread and not weights):
        sheet.doubts.append(f"the column {(rivals or unread)[0]!r} was not read. If it has the weights, head it weight")
    items = [sheet.cell(row, hands).strip() for row in sheet.body]
    if weights:
        sheet.use_numbers(weights)
        unit = "%" if re.search("%|percent", weights) else ""
        cells = [sheet.cell(row, weights).strip() for row in sheet.body]
        for row, hand, cell in zip(sheet.body, items, cells, strict=True):
            if not (re.fullmatch(r"[^\s,;]+", hand) and readings(cell)):
                raise unreadable(path, f"line {row.line} needs one hand, and a number for its weight")
        # No weight has thousands, so any comma is a decimal one.
        shares = (cell.replace(",", ".").removesuffix(unit) + unit for cell in cells)
        items = [f"{hand}:{share}" for hand, share in zip(items, shares, strict=True)]
    sheet.report(path, f"{len(items):,} rows, " + (f"weights in the column {weights!r}" if weights else "no weights"))
    return "\n".join(items)


def _fault_in(text: str) -> InputError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # whoever takes the text will give them
            read_range(text)
    except InputError as error:
        return error
    return None
