"""The CSV file of a batch: a row for each flop that is done."""

from collections.abc import Container, Mapping
from typing import Any

from regretless.cards.deck import parse_cards
from regretless.formats.growing_sheet import GrowingSheet, number_in
from regretless.formats.rows import Row
from regretless.formats.sheets import HeadedSheet
from regretless.support.errors import FormatError
from regretless.support.output import Output

FLOP = "flop"


class BatchSheet(GrowingSheet[frozenset[int]]):
    work, item = "batch", FLOP
    other_columns = "is for another spot or has been changed"
    other_settings = "for another spot, or with other limits"

    def __init__(self, output: Output, figures: list[str], settings: str, optional: Container[str] = ()) -> None:
        """`figures` names the columns of numbers, and `settings` stands for all that they depend on but the flop.

        The `optional` ones may be empty, as they are where no hand gets to a line.
        """
        self._optional = optional
        super().__init__(output, [FLOP, *figures], figures, settings)

    def _key(self, row: Mapping[str, Any]) -> frozenset[int]:
        return frozenset(parse_cards(row[FLOP]))

    def _read(self, sheet: HeadedSheet, row: Row) -> tuple[frozenset[int], dict[str, Any]]:
        if len(cards := parse_cards(sheet.cell(row, FLOP).strip())) != 3:
            raise FormatError(f"line {row.line} has no flop")
        figures = {name: number_in(sheet, row, name) for name in self._numbers}
        for name, figure in figures.items():
            is_needed = name == "weight" or (figures["matchups"] != 0 and name not in self._optional)
            if figure is None and (sheet.cell(row, name).strip() or is_needed):
                raise FormatError(f"line {row.line} has no number for {name}")
            if figure and figure > 1 + 1e-6 and name.startswith("equity"):
                sheet.doubts.append(f"{name} is a share of 1, but some are larger. Give percentages a % sign")
        return frozenset(cards), figures
