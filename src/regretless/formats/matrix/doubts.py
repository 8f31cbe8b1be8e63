"""Signs that a table which reads as a matrix was meant as something else."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product

from regretless.formats.file_layout import option, stated_layout
from regretless.formats.matrix.cells import are_text, is_payoff
from regretless.formats.matrix.grid import MatrixGrid
from regretless.support.errors import FormatError
from regretless.support.numerals import read_number

_NO_LABEL = re.compile(r"(unnamed: \d+)?", re.IGNORECASE)  # pandas' name for a column that had none
_WHOLE_OVER_WHOLE = re.compile(r"-?(\d{1,9}) ?/ ?-?(\d{1,9})")
_AS_PAIRS = "If a cell has both players' payoffs, write it as (3, 5)"


def label_doubts(names: Sequence[str], header: Sequence[str]) -> Iterator[str]:
    """About the labels of the rows and of the columns. Either may have none."""
    for what, own, others in (("row", names, header), ("column", header, names)):
        lacking = [number for number, label in enumerate(own, 1) if _NO_LABEL.fullmatch(label)]
        if 0 < len(lacking) < len(own):
            yield (
                f"{what} {lacking[0]} of the payoffs has no label, unlike others, but was read as an action. "
                f"{_AS_PAIRS}. Quote a number that has a comma, and otherwise label or remove the {what}"
            )
        elif len(others) > 2 and stated_layout().summaries is None and others in (own[1:], own[:-1]):
            extra = own[0] if others == own[1:] else own[-1]
            yield (
                f"both players have the same actions but for the {what} {extra!r}, which was read as one. "
                f"If it is none, remove it, and otherwise give {option('summaries', False)}"
            )


def cell_doubts(cells: Sequence[str]) -> Iterator[str]:
    """About cells that were each read as one number."""
    cells = [cell.strip() for cell in cells if is_payoff(cell)]
    if cut := next((cell for cell in cells if cell.endswith(",")), None):
        yield f"{cut!r} was read as one payoff. {_AS_PAIRS}"
    percentage = next((cell for cell in cells if "%" in cell), None)
    plain = (cell for cell in cells if "%" not in cell and abs(read_number(cell) or 0) > 1)
    if percentage and (whole := next(plain, None)):
        yield (
            f"{percentage!r} was read as hundredths, and {whole!r} was not. Write all the payoffs in one way, "
            f"or if row 1 is labels, give {option('header', True)}"
        )
    fractions = [found for cell in cells if (found := _WHOLE_OVER_WHOLE.fullmatch(cell))]
    may_be_pairs = stated_layout().pairs is None and len(fractions) == len(cells)
    unreduced = (one for one in fractions if one[2] == "1" or math.gcd(int(one[1]), int(one[2])) > 1)
    if may_be_pairs and len({one[2] for one in fractions}) > 1 and (odd := next(unreduced, None)):
        yield f"{odd[0]!r} was read as a fraction. {_AS_PAIRS}, and otherwise give {option('pairs', False)}"


def size_doubts(grid: MatrixGrid) -> Iterator[str]:
    """Programs may be given a matrix's size on the line above it."""
    size = [str(len(grid.rows) - 1), str(grid.width)]
    if stated_layout().header is None and grid.rows[0].filled == size and len(grid.rows) > 2:
        yield f"row 1 was read as payoffs. If it is the size, remove it, and otherwise give {option('header', False)}"


def doubt_long_form(grid: MatrixGrid) -> None:
    """A data frame may list a row's action, a column's action and their payoffs, on a line for each cell."""
    if grid.width not in (3, 4) or not 4 < len(grid.rows) <= 10**6 or not are_text(grid.rows[0].cells):
        return
    if stated_layout().header is None and (cells := _first_two(grid)):
        firsts, seconds = ({*own} for own in zip(*cells, strict=True))
        is_full = len(firsts) * len(seconds) == len(cells) and {*cells} == {*product(firsts, seconds)}
        if is_full and min(len(firsts), len(seconds)) > 1:
            problem = "the first two columns list every pair of actions, but a matrix has a row for each of the first "
            problem += "player's actions and a column for each of the second's. Pivot the table"
            if are_text(list(seconds)):
                raise FormatError(problem)
            grid.sheet.doubts.append(f"{problem}, or if it is a matrix, give {option('header', True)}")


def _first_two(grid: MatrixGrid) -> list[tuple[str, str]]:
    seconds = [row.cells[1] for row in grid.rows[1:] if len(row.cells) > 1]
    if grid.plain is not None:
        seconds = [f"{number:g}" for number in (read_number(seconds[0]) or 0, *grid.plain[:, 0].tolist())]
    return [(row.cells[0].strip(), second.strip()) for row, second in zip(grid.rows[1:], seconds, strict=True)]
