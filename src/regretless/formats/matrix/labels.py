"""Which rows and columns of a matrix's table are labels or summaries, and not payoffs."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from regretless.formats.file_layout import option, stated_layout
from regretless.formats.matrix.cells import are_numbered, are_text, is_payoff, is_text
from regretless.formats.matrix.grid import MatrixGrid
from regretless.support.arrays import Floats
from regretless.support.errors import FormatError
from regretless.support.numerals import read_number

_CORNER = re.compile(r"[/\\]|^(unnamed: 0|index|id|#)$", re.IGNORECASE)
_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean"}
_SURE_SUMMARY = re.compile(r"maximin|minimax|(row|col(umn)?)s?[\W_]*(min|max|sum|total|av|mean)", re.IGNORECASE)
_SUMMARY_WORD = re.compile(
    r"m[ií]n|m[aá]x|s[uo]m|tot|gesamt|mean|av[eg]|mitt|moy|medi|worst|best|all$|rate|итог|всего|сумм|[計计계]",
    re.IGNORECASE,
)


def find_labels(grid: MatrixGrid) -> tuple[bool, bool]:
    """Whether the first row is labels, and whether the first column is."""
    stated, doubts = stated_layout(), grid.sheet.doubts
    corner, *top = (cell.strip() for cell in grid.rows[0].cells)
    side = [row.cells[0].strip() for row in grid.rows[1:]]
    header, row_labels = stated.header, stated.row_labels
    top_is_text, side_is_text = _edge_is_text(corner, top, side), _edge_is_text(corner, side, top)
    if header is None and side and grid.rows[1].after_rule and not any(row.after_rule for row in grid.rows[2:]):
        header = True
    if header is None and row_labels is None:
        if not corner:
            return _below_blank_corner(grid, top, side)
        if is_payoff(corner) or not (is_text(corner) or (top and top_is_text) or (side and side_is_text)):
            if _are_steps([corner, *top]) and len(side) > 1:
                doubts.append(_doubt("header", grid, [corner, *top]))
            if _are_steps([corner, *side]) and len(top) > 1:
                doubts.append(_doubt("row_labels", grid, [corner, *side]))
            elif len(top) > 1 and top == side and _rise(top) and not doubts and not _are_steps([corner, *top]):
                doubts.append(_doubt("header", grid, top) + f". Likewise column 1, with {option('row_labels', True)}")
            return False, False
        if not top_is_text and (not side_is_text or (len(side) > 1 and _count(top))):
            raise FormatError(
                f"line {grid.rows[0].line}: cannot tell whether {corner!r} begins a row of labels or of payoffs. If "
                f"of labels, give {option('header', True)}, with {option('row_labels', True)} if the first column is "
                "labels too. Otherwise give --no-header"
            )
    # An edge is labels if it is text, or if the corner is no payoff and the other edge does not account for it.
    if header is None:
        header = (top_is_text and not is_payoff(corner)) or (not corner and row_labels is True)
        if not header and row_labels is not False and len(side) > 1 and _may_be_labels(top, corner):
            doubts.append(_doubt("header", grid, top))
    if row_labels is None:
        row_labels = bool(top) and (side_is_text or (not corner and header)) and (header or not is_payoff(corner))
        if not row_labels and header and len(top) > 1 and _may_be_labels(side, corner) and not _alike(corner, top):
            doubts.append(_doubt("row_labels", grid, side))
    return header, row_labels


def _edge_is_text(corner: str, edge: list[str], other: list[str]) -> bool:
    """Where the other edge is payoffs, the corner is one of this edge's labels, and vouches for one like None."""
    return are_text(edge) or (all(map(is_payoff, other)) and are_text([corner, *edge]))


def _below_blank_corner(grid: MatrixGrid, top: list[str], side: list[str]) -> tuple[bool, bool]:
    """A blank corner is the sign of labels, unless it is a payoff that was left out."""
    numeric = [edge for edge in (top, side) if edge and all(map(is_payoff, edge))]
    has_blank_diagonal = len(top) == len(side) > 0 and not grid.rows[1].cells[1].strip()
    if len(numeric) == 2 and has_blank_diagonal and not (top == side and _rise(top)):
        return False, False
    repeats = any(len(set(edge)) < len(edge) for edge in numeric)
    are_whole = all(cell.isdecimal() for edge in numeric for cell in edge)
    if repeats or (len(numeric) == 2 and not (all(map(_rise, numeric)) and (are_whole or top == side))):
        grid.sheet.doubts.append(
            f"the top left cell is empty, so row 1 ({_some(top)}) and column 1 ({_some(side)}) were read as labels. "
            f"If they are payoffs, fill that cell, or give {option('header', False)} and "
            f"{option('row_labels', False)}, and otherwise --header"
        )
    return True, True


def count_summaries(grid: MatrixGrid, payoffs: Floats, labels: Sequence[Sequence[str]]) -> tuple[int, int]:
    """How many of the last rows, and of the last columns, are to be left out as summaries of the others."""
    stated = stated_layout().summaries
    if stated is False:
        return 0, 0
    # The actions end where the labels begin to sound like summaries, but a sound alone proves little.
    ends = [size - _trailing(own, size) for own, size in zip(labels, payoffs.shape, strict=True)]
    counts = []
    for axis, (own, end) in enumerate(zip(labels, ends, strict=True)):
        lines = np.moveaxis(payoffs, axis, 0)[:, : ends[1 - axis]]
        found = [at for at in range(end, len(own)) if _is_named(own[at]) or _sums_up(lines[at], lines[:at], end)]
        counts.append(len(own) - found[0] if found else 0)
        if found and not stated:
            problem = f"{own[found[0]]!r} looks like a summary, not an action"
            choice = f"To leave it out, give {option('summaries', True)}, and to keep it --no-summaries"
            if own[-1].lower().rstrip(":") in _TOTALS or np.isnan(payoffs[-1, -1]):
                raise FormatError(f"{problem}. {choice}")
            grid.sheet.doubts.append(f"{problem}, but was read as one. {choice}")
    return (counts[0], counts[1]) if stated else (0, 0)


def _trailing(labels: Sequence[str], size: int) -> int:
    return next(
        (count for count, label in enumerate(labels[:0:-1]) if not _SUMMARY_WORD.search(label)), size - 1
    ) * bool(labels)


def _is_named(label: str) -> bool:
    return label.lower().rstrip(":") in _TOTALS or bool(_SURE_SUMMARY.search(label))


def _sums_up(line: Floats, before: Floats, end: int) -> bool:
    """Whether it is the least, greatest, sum or rounded mean of the actions before it."""
    return any(
        min(actions.shape) > 1
        and (
            any(np.allclose(line, figure(actions, axis=0), atol=0) for figure in (np.min, np.max, np.sum))
            or np.allclose(line, actions.mean(axis=0), atol=0.005 * np.abs(actions).max())
        )
        for actions in (before, before[:end])
    )


def _doubt(name: str, grid: MatrixGrid, cells: list[str]) -> str:
    edge = f"row 1 (line {grid.rows[0].line}: " if name == "header" and grid.rows[0].line > 1 else None
    edge = edge or ("row 1 (" if name == "header" else "column 1 (")
    choice = f"If they are labels, give {option(name, True)}, and otherwise {option(name, False).split()[0]}"
    return f"the numbers in {edge}{_some(cells)}) were read as payoffs. {choice}"


def _some(cells: Sequence[str]) -> str:
    return ", ".join([*cells[:3], "..."][: len(cells)])


def _values(cells: Sequence[str]) -> list[float]:
    """Empty unless they are numbers that might name actions: none negative, and no two alike."""
    values = []
    for cell in cells:
        if (value := read_number(cell) or read_number(cell, ",")) is None or value < 0:
            return []
        values.append(value)
    return values if len(set(values)) == len(values) else []


def _rise(cells: Sequence[str]) -> bool:
    values = _values(cells)
    return bool(values) and values == sorted(values)


def _count(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and are_numbered(cells)


def _are_steps(cells: Sequence[str]) -> bool:
    """Whether they are 0, 1, as a data frame numbers things, or three or more that rise evenly."""
    steps = {round(after - before, 9) for before, after in pairwise(_values(cells))}
    return cells == ["0", "1"] or (len(cells) > 2 and len(steps) == 1 and steps.pop() > 0)


def _may_be_labels(cells: Sequence[str], corner: str) -> bool:
    values = _values(cells)
    is_ordered = _rise(cells) or (len(values) > 2 and values == sorted(values, reverse=True))
    are_round = bool(values) and all(value % 5 == 0 for value in values)
    return len(values) > 1 and (is_ordered or are_round or bool(_CORNER.search(corner)))


def _alike(corner: str, top: Sequence[str]) -> bool:
    """Whether the corner is one of a series with the labels beside it, such as A, B, C or V1, V2, V3."""
    labels = [corner, *top]
    is_numbered = len({re.sub(r"\d+$", "0", label) for label in labels}) == 1
    return is_numbered or (all(len(label) == 1 for label in labels) and len({label.isupper() for label in labels}) == 1)
