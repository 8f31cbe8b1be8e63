"""The CSV file of a review: a row for each decision that is done."""

from collections.abc import Mapping
from typing import Any

from regretless.formats.growing_sheet import GrowingSheet, number_in
from regretless.formats.rows import Row
from regretless.formats.sheets import HeadedSheet
from regretless.support.errors import FormatError
from regretless.support.numerals import read_number
from regretless.support.output import Output

DECISION = "decision"
_NUMBERS = ("loss_bb", "loss_pct", "error_pct", "pot_bb")
_BY_ACTION = ("mix", "ev_bb")
COLUMNS = (
    *("hand", "player", "position", "cards", "category", "board", "street", "line", "action"),
    *_NUMBERS,
    *_BY_ACTION,
    *("notes", "preflop", "big_blind", "file", "file_line", DECISION),
)
_BETWEEN_NOTES = " | "


class ReviewSheet(GrowingSheet[str]):
    """Its `rows` have only what solving gave. The rest, which a spreadsheet may have rounded, is in the histories."""

    work, item = "review", DECISION
    other_columns = "has been changed"
    other_settings = "for another hero, or with other sizes or limits"

    def __init__(self, output: Output, settings: str) -> None:
        super().__init__(output, COLUMNS, _NUMBERS, settings)

    def _key(self, row: Mapping[str, Any]) -> str:
        return str(row[DECISION])

    def _read(self, sheet: HeadedSheet, row: Row) -> tuple[str, dict[str, Any]]:
        figures: dict[str, Any] = {name: number_in(sheet, row, name) for name in _NUMBERS}
        for name in _BY_ACTION:
            pairs = [pair.partition("=") for pair in sheet.cell(row, name).split("|")]
            by_action = {action.strip(): read_number(number) for action, _, number in pairs}
            figures[name] = None if None in by_action.values() else by_action
        if missing := [name for name, figure in figures.items() if figure is None]:
            raise FormatError(f"line {row.line} has no number for {missing[0]}")
        notes = [note.strip() for note in sheet.cell(row, "notes").split(_BETWEEN_NOTES) if note.strip()]
        return sheet.cell(row, DECISION).strip(), figures | {"notes": notes}


def flattened(row: Mapping[str, Any]) -> dict[str, Any]:
    """With text or a number in every cell."""
    cells = {name: " | ".join(f"{action}={figure!r}" for action, figure in row[name].items()) for name in _BY_ACTION}
    return {**row, **cells, "notes": _BETWEEN_NOTES.join(row["notes"])}
