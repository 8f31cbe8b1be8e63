"""The CSV file of a batch: a row for each flop that is done."""

from typing import Any

from regretless.cards.deck import parse_cards
from regretless.formats.files import PathLike, as_path, check_writable, write_text
from regretless.formats.sheets import Row, Sheet, as_cell
from regretless.formats.text import read_text
from regretless.support.errors import Error, FormatError, InputError

FLOP, SETTINGS = "flop", "settings"


class BatchSheet:
    """Rows are only ever added, so whatever a user has done to the file in a spreadsheet stays."""

    def __init__(self, path: PathLike, figures: list[str], settings: str) -> None:
        """`figures` names the columns of numbers, and `settings` stands for all that they depend on but the flop."""
        if as_path(path).suffix.lower() != ".csv":
            raise InputError(f"A batch writes CSV, so name its file like flops.csv, not {path}.")
        check_writable(path)
        self._path, self._figures, self._settings = path, figures, settings
        text = read_text(path) if as_path(path).exists() else ""
        self._text = (text.rstrip("\n") if text.strip() else ",".join([FLOP, *map(as_cell, figures), SETTINGS])) + "\n"
        try:
            self._sheet = Sheet(self._text)
            self._names = [cell.strip().lower() for row in self._sheet.rows[:1] for cell in row.cells]
            if not {FLOP, SETTINGS} <= set(self._names):
                raise FormatError("it was not written by a batch")
            if missing := [name for name in figures if name not in self._names]:
                raise FormatError(f"it has no column {missing[0]!r}, so it is for another spot or has been changed")
            self.rows = dict(self._read(row) for row in self._sheet.rows[1:] if self._cell(row, SETTINGS))
        except Error as error:
            problem = str(error).removesuffix(".")
            raise InputError(f"Cannot go on with {path}: {problem}. Choose another file to write to.") from None

    def add(self, row: dict[str, Any]) -> None:
        cells = row | {SETTINGS: self._settings}
        self._text += self._sheet.line_of([cells.get(name) for name in self._names])
        # Excel takes UTF-8 for what it is only after a byte order mark.
        write_text(self._path, self._text if self._text.isascii() else f"\ufeff{self._text}")

    def _read(self, row: Row) -> tuple[frozenset[int], dict[str, float | None]]:
        if self._cell(row, SETTINGS) != self._settings:
            raise FormatError(f"line {row.line} was solved for another spot, or with other limits")
        if len(cards := parse_cards(self._cell(row, FLOP))) != 3:
            raise FormatError(f"line {row.line} has no flop")
        figures = {name: self._number(row, name) for name in self._figures}
        for name, figure in figures.items():
            if figure is None and (self._cell(row, name) or name == "weight" or figures["matchups"] != 0):
                raise FormatError(f"line {row.line} has no number for {name}")
        return frozenset(cards), figures

    def _number(self, row: Row, name: str) -> float | None:
        cell = self._cell(row, name)
        return self._sheet.number(cell.removesuffix("%") if name.endswith("_pct") else cell, row.line)

    def _cell(self, row: Row, name: str) -> str:
        return row.cells[self._names.index(name)].strip()
