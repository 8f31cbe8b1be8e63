"""Finds the table in a matrix's file: its delimiter, and its rows without titles and notes."""

import re
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

from regretless.formats.file_layout import DELIMITER_NAMES, option, stated_layout
from regretless.formats.matrix.cells import are_numbered, are_text, halves, is_number, is_payoff, is_text, rejoined
from regretless.formats.rows import SPACE, Lines, Row
from regretless.formats.sheets import Sheet, skipped
from regretless.support.arrays import Floats
from regretless.support.errors import FormatError
from regretless.support.numerals import read_plain

_FIRST_ROWS = 24  # titles are looked for among these
_SAMPLED_CELLS = 8
_SPLIT_ROWS = 2  # that show what a table is like, before NumPy is given the others


@dataclass
class MatrixGrid:
    """Rows of `width` cells. With `plain`, its rows keep only their first cell, and it has their other numbers."""

    sheet: Sheet
    rows: list[Row]
    width: int
    plain: Floats | None = None


def find_grid(source: str) -> MatrixGrid:
    sheet = _likeliest(Lines(source))
    rows = (_rejoined(sheet, row) for row in sheet.rows())
    if not (first := list(islice(rows, _FIRST_ROWS))):
        raise FormatError("it has no payoffs")
    if titles := _titles(first):
        sheet.remarks.append(skipped(first[0].line, first[titles].line - 1))
    first = _with_corner(sheet, first[titles:])
    if not (grid := _plain_grid(sheet, first[:_SPLIT_ROWS])):
        grid = _padded(sheet, _without_notes(sheet, list(chain(first, rows))))
    sheet.doubt_comments(grid.width)
    return grid


def _likeliest(lines: Lines) -> Sheet:
    """The first delimiter that leaves only payoffs, but for labels in the first rows and the first column."""
    delimiters = lines.delimiters()
    lasts = {mark: _last_rows(Sheet(lines, mark)) for mark in delimiters}
    fitting = [mark for mark, rows in lasts.items() if rows and all(map(_has_payoffs, rows))]
    first = delimiters[0]
    if lasts[first] and all(len(row.cells) == 1 for row in lasts[first]):
        # A line such as 100 200 is one payoff with spaced thousands; or it is a row, which is far likelier.
        is_row = SPACE in fitting and all(is_number(row.cells[0]) for row in lasts[SPACE])
        chosen, *rivals = [SPACE, first] if is_row else [first]
    else:
        chosen, *rivals = fitting or delimiters[:1]
        cells = [cell for row in lasts[chosen] for cell in row.cells]
        has_spaces = chosen == "," and any(re.search(r"\d \d", cell) for cell in cells)
        rivals = [mark for mark in rivals if (has_spaces if mark == SPACE else "," in (chosen, mark))]
    sheet = Sheet(lines, chosen)
    if rivals:
        read, other = (DELIMITER_NAMES.get(mark, mark) for mark in (chosen, rivals[0]))
        line = lasts[chosen][-1].line
        instead = f"could be at each {other}" if rivals[0] in lines.lines[line - 1] else "the line could be one number"
        sheet.doubts.append(
            f"the cells of line {line} were parted at each {read}, but {instead}. "
            f"Give {option('delimiter', other)} or --delimiter {read}"
        )
    return sheet


def _last_rows(sheet: Sheet) -> list[Row]:
    """Some of the first rows, from below any titles and heading, and above any notes."""
    rows = [_rejoined(sheet, row) for row in sheet.lines.sample(sheet.delimiter)]
    rows = [replace(row, cells=row.cells[:_SAMPLED_CELLS]) for row in rows]
    return [row for row in rows if row.filled and is_payoff(last := row.filled[-1]) and last[-1] != ","][-2:]


def _has_payoffs(row: Row) -> bool:
    """Whether it looks rightly split: its cells are of one kind, and no label has kept a payoff."""
    first, *others = row.filled
    if len(row.cells) < 2 or any(map(is_text, others)) or (is_text(first) and re.search(r"[,;|] ?-?\d+$", first)):
        return False
    payoffs = list(filter(is_payoff, row.filled))
    return all(map(is_number, payoffs)) or all(map(halves, payoffs))


def _rejoined(sheet: Sheet, row: Row) -> Row:
    if not any(bracket in sheet.lines.lines[row.line - 1] for bracket in "([{"):
        return row
    return replace(row, cells=rejoined(row.cells, sheet.delimiter))


def _titles(rows: list[Row]) -> int:
    """How many rows are titles: text that is narrower than the table, or set apart above its heading."""
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell.strip()}
    width = max((len(row.filled) for row in rows if is_payoff(row.filled[-1])), default=len(used))
    count = 0
    for number, (row, below) in enumerate(pairwise(rows), 1):
        if not is_text(row.filled[0]):
            break
        is_words = not any(map(is_payoff, row.filled))
        heads_one_column = len(used) == 2 and len(row.filled) == 1 and row.cells.index(row.filled[0]) == max(used)
        is_alone = len(row.filled) == 1 and len(used) > 1 and not heads_one_column
        above_heading = len(below.filled) >= max(width - 1, 2) and are_text(below.filled)
        at_margin = row.cells[min(used)] == row.filled[0]  # unlike a heading with a blank corner
        is_narrow = is_words and at_margin and len(row.filled) < width - 1 + above_heading
        is_apart = below.after_blank and at_margin and (above_heading or (is_words and len(row.filled) > width))
        if is_apart or (count == number - 1 and (is_alone or is_narrow)):
            count = number
        elif is_words and count == number - 1:
            break
    return count


def _with_corner(sheet: Sheet, rows: list[Row]) -> list[Row]:
    """R leaves out the cell above the rows' labels, and between spaces an empty cell cannot be seen."""
    top, *below = rows
    if not below or len(top.filled) != len(top.cells) or len(below[0].filled) != len(top.cells) + 1:
        return rows
    side = [row.cells[0].strip() for row in below]
    is_indented = sheet.delimiter == SPACE and sheet.lines.lines[top.line - 1][:1].isspace()
    if are_text(side) or (are_numbered(side) and (is_indented or are_text(top.cells))) or stated_layout().row_labels:
        return [replace(top, cells=["", *top.cells]), *below]
    return rows


def _plain_grid(sheet: Sheet, first: list[Row]) -> MatrixGrid | None:
    """The quick way, if after the first rows there are only plain numbers, each row with or without a label."""
    if len(first) < _SPLIT_ROWS or stated_layout().pairs:
        return None
    top, second = first
    width = len(second.filled)
    if width < 2 or second.after_blank or any(map(str.strip, [*top.cells[width:], *second.cells[width:]])):
        return None
    if not is_number(second.cells[1]) or all(map(halves, second.cells[1:width])):
        return None
    mark, lines = re.escape(sheet.delimiter), sheet.lines.lines[second.line :]
    first_cell = re.compile(
        r'\s*(?:"([^"#]*)"|([^"#\s]+))\s' if sheet.delimiter == SPACE else rf' *(?:"([^"#]*)"|([^"#{mark}]*)){mark}'
    )
    while lines and not lines[-1].strip(f"{sheet.delimiter} "):
        lines.pop()
    rows, rests = [replace(row, cells=(row.cells + [""] * width)[:width]) for row in first], []
    for number, line in enumerate(lines, second.line + 1):
        if not (found := first_cell.match(line)):
            return None
        rows.append(Row(number, [found[1] or found[2] or ""]))
        rests.append(line[found.end() :].rstrip(f"{sheet.delimiter} "))
    sheet.settle_decimal(second.cells[1:])
    if sheet.decimal != "." and any("." in rest for rest in rests):
        return None
    if sheet.decimal == "," != sheet.delimiter:
        rests = [rest.replace(",", ".") for rest in rests]
    plain = read_plain(rests, None if sheet.delimiter == SPACE else sheet.delimiter)
    return MatrixGrid(sheet, rows, width, plain) if plain is not None and plain.shape[1] == width - 1 else None


def _without_notes(sheet: Sheet, rows: list[Row]) -> list[Row]:
    """Notes are text below a blank line, with no numbers beside it."""
    end = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        if any(map(is_payoff, rows[index].filled)):
            break
        if rows[index].after_blank and len(rows[index].filled) < len(rows[index - 1].filled):
            end = index
    if end < len(rows):
        sheet.remarks.append(skipped(rows[end].line, rows[-1].line))
    return rows[:end]


def _padded(sheet: Sheet, rows: list[Row]) -> MatrixGrid:
    """All of one width, without the columns that hold nothing, or only come before the labels."""
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell.strip()})
    if len(used) > 2 and len(rows) > 2 and stated_layout().row_labels is not False:
        first, second = ([(row.cells[column:] or [""])[0].strip() for row in rows[1:]] for column in used[:2])
        if (are_numbered(first) or sum(map(bool, first)) < 2) and are_text(second) and len(set(second)) == len(second):
            sheet.remarks.append(f"column {used.pop(0) + 1} skipped")  # a data frame's index, or the player's name
    _doubt_blocks(sheet, "line", [index for index, row in enumerate(rows) if index and row.after_blank], len(rows))
    _doubt_blocks(sheet, "column", [at for at in range(1, len(used)) if used[at] > used[at - 1] + 1], len(used))
    padded = [replace(row, cells=[row.cells[at] if at < len(row.cells) else "" for at in used]) for row in rows]
    return MatrixGrid(sheet, padded, len(used))


def _doubt_blocks(sheet: Sheet, what: str, gaps: list[int], size: int) -> None:
    """One gap down the middle, labels aside, is how people set two players' matrices apart."""
    if len(gaps) == 1 and size - gaps[0] > 1 and gaps[0] - (size - gaps[0]) in (0, 1):
        sheet.doubts.append(
            f"a blank {what} parts two tables of one size, which were read as one. If they are two players' payoffs, "
            f"write both in each cell, as in (3, 5), and otherwise remove the blank {what}"
        )
