"""The CSV file of a batch: a row for each flop that is done."""

from typing import Any

from regretless.cards.deck import parse_cards
from regretless.formats.rows import Row
from regretless.formats.sheets import HeadedSheet, as_cell
from regretless.formats.text import read_text
from regretless.support.backups import stamp_of
from regretless.support.errors import Error, FormatError, InputError, PathError
from regretless.support.files import PathLike, as_path
from regretless.support.output import Output, write_text

FLOP, SETTINGS = "flop", "settings"


class BatchSheet:
    """Rows are only ever added, so whatever a user does to the file in a spreadsheet stays, even during a batch."""

    def __init__(self, output: Output, figures: list[str], settings: str) -> None:
        """`figures` names the columns of numbers, and `settings` stands for all that they depend on but the flop."""
        if as_path(output).suffix.lower() != ".csv":
            raise InputError(f"A batch writes CSV, so name its file like flops.csv, not {output}.")
        self._output, self._figures, self._settings = output, figures, settings
        self._added: list[dict[str, Any]] = []
        self._text = ",".join([FLOP, *map(as_cell, figures), SETTINGS])
        try:
            self._load()
        except Error as error:
            problem = str(error).removesuffix(".")
            raise InputError(f"Cannot go on with {output}: {problem}. Choose another file to write to.") from None
        self.rows = self._table.rows
        if self.rows:
            self._table.sheet.report(output, f"{len(self.rows):,} done")

    def add(self, row: dict[str, Any]) -> None:
        self._added.append(row)
        self._text += self._table.line_of(row)
        self._output.last_save = self._save
        if self._output.checkpoint(self._save):
            self._output.last_save = None

    def _load(self) -> None:
        """What the file now has, and then any of the added rows that it lacks."""
        stamp = stamp_of(self._output)
        found = read_text(self._output) if stamp else ""
        text = (found if found.strip() else self._text).rstrip("\n") + "\n"
        self._table = table = _Table(text, self._figures, self._settings)
        lacking = [row for row in self._added if frozenset(parse_cards(row[FLOP])) not in table.rows]
        self._text, self._stamp = text + "".join(map(table.line_of, lacking)), stamp

    def _save(self, path: PathLike) -> None:
        """`path` is the batch's own file, unless that has failed for good."""
        if path is self._output and stamp_of(path) != self._stamp:
            try:
                self._load()
            except Error as error:
                raise PathError(f"Cannot add to {path} as it now is: {str(error).removesuffix('.')}.") from None
        # Excel takes UTF-8 for what it is only after a byte order mark.
        write_text(path, self._text if self._text.isascii() else f"\ufeff{self._text}", {self._stamp})
        if path is self._output:
            self._stamp = self._output.written


class _Table:
    """The rows of one version of the file, by flop, and how it writes a row."""

    def __init__(self, text: str, figures: list[str], settings: str) -> None:
        self._figures, self._settings = figures, settings
        if not (sheet := HeadedSheet.find(text, lambda names: {FLOP, SETTINGS} <= set(names))):
            raise FormatError(f"it was not written by a batch, since it has no columns {FLOP} and {SETTINGS}")
        if missing := [name for name in figures if name not in sheet.names]:
            raise FormatError(f"it has no column {missing[0]!r}, so it is for another spot or has been changed")
        self.sheet = sheet
        if above := [row for row in sheet.rows() if row.line < sheet.heading.line and settings in row.cells]:
            raise FormatError(f"line {above[0].line} is a flop's row, but is above the heading. Move that to the top")
        sheet.use_numbers(*figures)
        self.rows = dict(self._read(row) for row in sheet.body if self._cell(row, SETTINGS))

    def line_of(self, row: dict[str, Any]) -> str:
        return self.sheet.line_of(row | {SETTINGS: self._settings})

    def _read(self, row: Row) -> tuple[frozenset[int], dict[str, float | None]]:
        if self._cell(row, SETTINGS) != self._settings:
            raise FormatError(f"line {row.line} was solved for another spot, or with other limits")
        if len(cards := parse_cards(self._cell(row, FLOP))) != 3:
            raise FormatError(f"line {row.line} has no flop")
        figures = {name: self._number(row, name) for name in self._figures}
        for name, figure in figures.items():
            if figure is None and (self._cell(row, name) or name == "weight" or figures["matchups"] != 0):
                raise FormatError(f"line {row.line} has no number for {name}")
            if figure and figure > 1 + 1e-6 and name.startswith("equity"):
                self.sheet.doubts.append(f"{name} is a share of 1, but some are larger. Give percentages a % sign")
        return frozenset(cards), figures

    def _number(self, row: Row, name: str) -> float | None:
        cell = self._cell(row, name)
        return self.sheet.number(cell.removesuffix("%") if name.endswith("_pct") else cell, row.line)

    def _cell(self, row: Row, name: str) -> str:
        return self.sheet.cell(row, name).strip()
