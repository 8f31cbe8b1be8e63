"""The reader of tables, as people and spreadsheets save them in any locale."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from regretless.formats.file_layout import option, stated_layout
from regretless.formats.rows import SPACE, Lines, Row
from regretless.support.errors import FormatError
from regretless.support.numerals import read_number, readings
from regretless.support.warning import notices, warn_caller

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_MOST_TITLES = 50
EITHER_MARK = f"{option('decimal', 'point')} or {option('decimal', 'comma')}"


class Sheet:
    """A table under one delimiter. It gathers what there is to say about how it was read."""

    def __init__(self, lines: Lines, delimiter: str) -> None:
        self.lines, self.delimiter = lines, delimiter
        self.decimal: str | None = None
        self.remarks: list[str] = []  # on what was read
        self.doubts: list[str] = []  # on what could have been read in another way

    def rows(self) -> Iterator[Row]:
        """Those that hold anything but a comment."""
        comments = stated_layout().comments is not False
        return (row for row in self.lines.rows(self.delimiter) if not (comments and row.is_comment))

    def doubt_comments(self, width: int) -> None:
        """A comment with numbers in as many cells as the table has may be a row whose label starts with #."""
        if stated_layout().comments is None and any("# " in line for line in self.lines.lines):
            for row in self.lines.rows(self.delimiter):
                if row.is_comment and len(row.filled) == width > 1 and any(c.isdigit() for c in row.filled[-1]):
                    self.doubts.append(
                        f"line {row.line} starts with {row.cells[0]!r}, and was left out as a comment. If it is a row, "
                        f"give {option('comments', False)}, and otherwise --comments"
                    )
                    return

    def settle_decimal(self, cells: Iterable[str]) -> None:
        """Takes the stated mark, or else the one that these numbers agree on."""
        marked = [cell for cell in cells if "." in cell or "," in cell]
        if stated := stated_layout().decimal:
            self.decimal = stated
        elif self.delimiter in (",", SPACE) and not any("," in cell for cell in marked):
            self.decimal = "."
        else:
            self.decimal = proven_mark(marked)

    def number(self, cell: str, line: int) -> float | None:
        """A cell's value, or None if it is not a number. One that could be read in two ways is refused."""
        if (value := read_number(cell, self.decimal or ".")) is not None and self.decimal:
            return value
        if not (values := readings(cell)) or (len(values) == 2 and values["."] == values[","]):
            return value
        if self.decimal:
            problem = f"is not a number where the decimal mark is {self.decimal!r}"
        elif len(values) == 1:
            problem = "could be read in more than one way, since some numbers have a decimal point and some a comma"
        else:
            problem = f"could be read in more than one way: as {values['.']:g} or {values[',']:g}"
        raise FormatError(f"line {line}: {cell.strip()!r} {problem}. Give {EITHER_MARK}")

    def described(self, what: str) -> str:
        return ", ".join([what, *["decimal commas"] * (self.decimal == ","), *self.remarks])

    def report(self, name: object, what: str) -> None:
        report(name, self.described(what), self.doubts)


class HeadedSheet(Sheet):
    """A table whose columns go by name. Whatever is above its heading is a title."""

    def __init__(self, lines: Lines, delimiter: str, heading: Row) -> None:
        super().__init__(lines, delimiter)
        self.heading, self.names = heading, _names(heading)
        self._own_mark: str | None = None  # the decimal mark that its numbers show
        self.body = [row for row in self.rows() if row.line > heading.line]
        if (first := next(self.rows()).line) < heading.line:
            self.remarks.append(skipped(first, heading.line - 1))
        if self.body and all(len(row.cells) == len(self.names) + 1 for row in self.body) and self._counts_rows():
            self.names.insert(0, "")  # R writes no heading over its row numbers

    @classmethod
    def find(cls, source: str, is_heading: Callable[[list[str]], bool]) -> "HeadedSheet | None":
        """`is_heading` is given a row's cells, in lower case."""
        lines = Lines(source)
        for delimiter in dict.fromkeys([*lines.delimiters(), *"\t;,|"]):
            for row in islice(Sheet(lines, delimiter).rows(), _MOST_TITLES):
                if is_heading(_names(row)):
                    return cls(lines, delimiter, row)
        return None

    def cell(self, row: Row, name: str) -> str:
        column = self.names.index(name)
        return row.cells[column] if column < len(row.cells) else ""

    def use_numbers(self, *names: str) -> None:
        """These columns hold numbers. Their own decimal mark wins over a stated one, which may be another file's."""
        cells = [self.cell(row, name) for name in names for row in self.body]
        self.settle_decimal(cells)
        self._own_mark = proven_mark(cells)
        if stated_layout().decimal:
            self.decimal = self._own_mark or self.decimal
        for name in names:
            if self.names.count(name) > 1:
                self.doubts.append(f"two columns are headed {name!r}, and the first was read. Rename the other")
            if self.delimiter == "," and (row := self._cut_at_comma(self.names.index(name))):
                self.doubts.append(
                    f"line {row.line} has more cells than the heading, so a comma may have cut its {name} in two. "
                    "Write a decimal point, or put the number in quotes"
                )

    def line_of(self, values: Mapping[str, str | float | None]) -> str:
        """One more row, written as the others are."""
        cells = []
        for value in map(values.get, self.names):
            if isinstance(value, str) or value is None:
                cells.append(as_cell(value or ""))
            else:
                cells.append(repr(value).removesuffix(".0").replace(".", self._own_mark or "."))
        out = io.StringIO()
        csv.writer(out, delimiter=self.delimiter, lineterminator="\n").writerow(cells)
        return out.getvalue()

    def _counts_rows(self) -> bool:
        numbered = all(row.cells[0] == str(number) for number, row in enumerate(self.body, 1))
        return numbered and self.lines.lines[self.body[0].line - 1].startswith('"')

    def _cut_at_comma(self, column: int) -> Row | None:
        width = max(at for at, name in enumerate(self.names) if name) + 1
        longer = (row for row in self.body if any(map(str.strip, row.cells[width:])))
        return next((row for row in longer if row.cells[column + 1].rstrip("% ").isdecimal()), None)


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark, if some of these are numbers under it alone, and none under the other alone."""
    marked = {cell for cell in cells if "." in cell or "," in cell}
    proven = {mark for values in map(readings, marked) if len(values) == 1 for mark in values}
    return proven.pop() if len(proven) == 1 else None


def skipped(first: int, last: int) -> str:
    return f"line {first} skipped" if first == last else f"lines {first} to {last} skipped"


def report(name: object, what: str | None, doubts: Iterable[str]) -> None:
    """Says what was read, which a command prints, and warns of each doubt."""
    if what:
        notices.info("Read %s: %s.", name, what)
    for doubt in dict.fromkeys(doubts):
        warn_caller(f"In {name}, {doubt}.")


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula, and whose outer spaces reading will keep."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) or text != text.strip() else text


def from_cell(cell: str) -> str:
    return cell[1:] if cell and as_cell(cell[1:]) == cell else cell.strip()


def _names(row: Row) -> list[str]:
    return [" ".join(cell.lower().split()) for cell in row.cells]
