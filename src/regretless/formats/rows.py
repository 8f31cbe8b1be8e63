"""Text split into rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from regretless.formats.file_layout import stated_layout
from regretless.support.errors import FormatError

SPACE = " "  # as a delimiter, any run of spaces and tabs
_DELIMITERS = "\t;,|"  # where two split as many rows, the earlier is the likelier
_DECLARED = re.compile(r'"?sep=(.)"?', re.IGNORECASE)  # as Excel takes it
_RULE = re.compile(r"[-=:+|\s]*")  # a line that is drawn across a table, as in Markdown
_FENCE = re.compile(r"```\w*\s*")  # Markdown's, around what was pasted
_SAMPLED_LINES, _SAMPLED_CHARACTERS = 50, 20_000


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    after_blank: bool = False
    after_rule: bool = False

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("# ") or self.cells[0] == "#" == "".join(self.filled)


class Lines:
    """A file's lines, which are split only when they are asked for."""

    def __init__(self, source: str) -> None:
        self.lines = source.split("\n")
        self.declared = None
        if declared := _DECLARED.fullmatch(self.lines[0]):
            self.declared, self.lines[0] = declared[1], ""

    def delimiters(self) -> list[str]:
        """Those that may part the cells, from the likeliest: the one that splits the most of the first rows."""
        if known := self.declared or stated_layout().delimiter:
            return [known]
        sample = "".join(self._first_lines())
        splitting = {
            mark: sum(len(row.cells) > 1 for row in self.sample(mark)) for mark in _DELIMITERS if mark in sample
        }
        return [*(sorted(filter(splitting.get, splitting), key=lambda mark: -splitting[mark]) or ["\t"]), SPACE]

    def sample(self, delimiter: str) -> list[Row]:
        """The first rows, without comments."""
        try:
            return [row for row in _split(self._first_lines(), delimiter) if not row.is_comment]
        except FormatError:  # a long line is one cell to the wrong delimiter, and too long for csv
            return []

    def rows(self, delimiter: str) -> Iterator[Row]:
        """Those that hold anything."""
        return _split(self.lines, delimiter)

    def _first_lines(self) -> list[str]:
        lines: list[str] = []
        for line in islice(self.lines, _SAMPLED_LINES):
            if len(lines) < 3 or sum(map(len, lines)) < _SAMPLED_CHARACTERS:
                lines.append(line)
        return lines


def _split(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    ended = (f"{line.replace(chr(9), SPACE).strip() if delimiter == SPACE else line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True)
    after_blank = after_rule = False
    try:
        for cells in reader:
            line = lines[reader.line_num - 1]
            if not any(map(str.strip, cells)) or _FENCE.fullmatch(line):
                after_blank = True
            elif _RULE.fullmatch(line) and re.search(r"--|==|:-|-:|\|-", line):
                after_rule = True
            else:
                if delimiter == SPACE and cells[0] == "#":
                    cells = [f"# {SPACE.join(cells[1:2])}", *cells[2:]]
                elif delimiter == "|":  # without Markdown's bold
                    cells = [re.sub(r"^\*\*(.+)\*\*\s*$", r"\1", cell) for cell in cells]
                yield Row(reader.line_num, cells, after_blank, after_rule)
                after_blank = after_rule = False
    except csv.Error as error:
        raise FormatError(f"line {reader.line_num}: {error}") from None
