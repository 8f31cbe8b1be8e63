"""A CSV file to which long work adds rows as they are done, and from which it goes on when it is run again."""

import hashlib
import json
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from regretless.formats.rows import Row
from regretless.formats.sheets import HeadedSheet, as_cell
from regretless.formats.text import read_text
from regretless.support.backups import stamp_of
from regretless.support.errors import Error, FormatError, InputError, PathError
from regretless.support.files import PathLike, as_path
from regretless.support.output import Output, write_text

SETTINGS = "settings"
Key = TypeVar("Key", bound=Hashable)


class GrowingSheet(Generic[Key]):
    """Rows are only ever added, so whatever a user does to the file in a spreadsheet stays, even during the work.

    A subclass gives the words below, `_key` and `_read`.
    """

    work: str  # such as "batch"
    item: str  # what a row is for, such as "flop". A column of that name tells the rows apart
    other_columns: str  # why a file may lack a column
    other_settings: str  # how a row that has other settings was solved

    def __init__(self, output: Output, names: Sequence[str], numbers: Sequence[str], settings: str) -> None:
        """`names` are the columns, some of which hold `numbers`. `settings` stands for all that the rows depend on."""
        if as_path(output).suffix.lower() != ".csv":
            raise InputError(f"A {self.work} writes CSV, so name its file like {self.item}s.csv, not {output}.")
        self._output, self._names, self._numbers, self._settings = output, names, numbers, settings
        self._added: list[Mapping[str, Any]] = []
        self._text = ",".join([*map(as_cell, names), SETTINGS])
        try:
            self.rows = self._load()
        except Error as error:
            raise self.refusal(str(error).removesuffix(".")) from None
        if self.rows:
            self._sheet.report(output, f"{len(self.rows):,} done")

    def refusal(self, problem: str) -> InputError:
        return InputError(f"Cannot go on with {self._output}: {problem}. Choose another file to write to.")

    def add(self, *rows: Mapping[str, Any]) -> None:
        """They are saved together."""
        self._added += rows
        self._text += "".join(_line_of(self._sheet, row, self._settings) for row in rows)
        self._output.last_save = self._save
        if self._output.checkpoint(self._save):
            self._output.last_save = None

    def _key(self, row: Mapping[str, Any]) -> Key:
        """Of a row that is added."""
        raise NotImplementedError

    def _read(self, sheet: HeadedSheet, row: Row) -> tuple[Key, dict[str, Any]]:
        """A row's key and figures, or a FormatError."""
        raise NotImplementedError

    def _load(self) -> dict[Key, dict[str, Any]]:
        """Gives the rows that the file now has. Its text is kept, and then any of the added rows that it lacks."""
        stamp = stamp_of(self._output)
        found = read_text(self._output) if stamp else ""
        text = (found if found.strip() else self._text).rstrip("\n") + "\n"
        sheet, rows = self._headed(text), {}
        for row in sheet.body:
            if settings := sheet.cell(row, SETTINGS).strip():
                if settings != self._settings:
                    raise FormatError(f"line {row.line} was solved {self.other_settings}")
                key, figures = self._read(sheet, row)
                rows[key] = figures
        lacking = (_line_of(sheet, row, self._settings) for row in self._added if self._key(row) not in rows)
        self._sheet, self._text, self._stamp = sheet, text + "".join(lacking), stamp
        return rows

    def _headed(self, text: str) -> HeadedSheet:
        if not (sheet := HeadedSheet.find(text, lambda names: {self.item, SETTINGS} <= set(names))):
            raise FormatError(
                f"it was not written by a {self.work}, since it has no columns {self.item} and {SETTINGS}"
            )
        if missing := [name for name in self._names if name not in sheet.names]:
            raise FormatError(f"it has no column {missing[0]!r}, so it {self.other_columns}")
        if above := [row for row in sheet.rows() if row.line < sheet.heading.line and self._settings in row.cells]:
            raise FormatError(
                f"line {above[0].line} is a {self.item}'s row, but is above the heading. Move that to the top"
            )
        sheet.use_numbers(*self._numbers)
        return sheet

    def _save(self, path: PathLike) -> None:
        """`path` is the work's own file, unless that has failed for good."""
        if path is self._output and stamp_of(path) != self._stamp:
            try:
                self._load()
            except Error as error:
                raise PathError(f"Cannot add to {path} as it now is: {str(error).removesuffix('.')}.") from None
        # Excel takes UTF-8 for what it is only after a byte order mark.
        write_text(path, self._text if self._text.isascii() else f"\ufeff{self._text}", {self._stamp})
        if path is self._output:
            self._stamp = self._output.written


def digest(value: object, length: int) -> str:
    """Of anything that JSON can hold. Files keep it, so it must never change."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def number_in(sheet: HeadedSheet, row: Row, name: str) -> float | None:
    """A spreadsheet may have put a % sign after a number that is a percentage already."""
    cell = sheet.cell(row, name).strip()
    return sheet.number(cell.removesuffix("%") if name.endswith("_pct") else cell, row.line)


def _line_of(sheet: HeadedSheet, row: Mapping[str, Any], settings: str) -> str:
    return sheet.line_of({**row, SETTINGS: settings})
