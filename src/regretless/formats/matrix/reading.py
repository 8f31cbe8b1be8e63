"""A payoff matrix from a table, with or without labels."""

import math
import re
from dataclasses import replace

import numpy as np

from regretless.core.game import Game
from regretless.formats.file_layout import option, stated_layout
from regretless.formats.matrix.cells import (
    halves,
    is_number,
    is_pair_or_decimal,
    is_payoff,
    is_surely_pair,
    is_text,
    stands_for_blank,
)
from regretless.formats.matrix.doubts import cell_doubts, doubt_long_form, label_doubts, size_doubts
from regretless.formats.matrix.grid import MatrixGrid, find_grid
from regretless.formats.matrix.labels import count_summaries, find_labels
from regretless.formats.rows import Row
from regretless.formats.sheets import Sheet, proven_mark
from regretless.formats.tokens import distinct
from regretless.games.matrix import matrix_machine
from regretless.rules.compiled import CompiledGame
from regretless.support.arrays import Floats
from regretless.support.errors import FormatError
from regretless.support.numerals import read_number


def read_matrix_csv(source: str, name: str) -> Game:
    """A cell holds the row player's payoff in a zero-sum game, or both players' as in `(3, 5)`."""
    grid = find_grid(source)
    doubt_long_form(grid)
    has_header, has_names = find_labels(grid)
    body = [replace(row, cells=row.cells[has_names:]) for row in grid.rows[has_header:]]
    if not body or grid.width == has_names:
        raise FormatError("it has labels, but no payoffs")
    payoffs = _payoffs(grid, body, grid.width - has_names)
    names = [row.cells[0].strip() for row in grid.rows[has_header:]] if has_names else []
    header = [cell.strip() for cell in grid.rows[0].cells[has_names:]] if has_header else []

    doubted = len(grid.sheet.doubts)
    summaries = count_summaries(grid, payoffs[0], (names, header))
    if len(grid.sheet.doubts) == doubted:  # a summary would account for these
        grid.sheet.doubts += [*label_doubts(names, header), *size_doubts(grid)]
    rows, columns = (size - count for size, count in zip(payoffs.shape[1:], summaries, strict=True))
    payoffs = payoffs[:, :rows, :columns]
    _fill(grid.sheet, body, payoffs, has_header, has_names)
    labels = [distinct(own[:size]) if own else list(range(size)) for own, size in ((names, rows), (header, columns))]
    machine = matrix_machine(payoffs[0] if len(payoffs) == 1 else payoffs, labels)

    edges = " and ".join(["row 1"] * has_header + ["column 1"] * has_names)
    kind = "zero-sum" if len(payoffs) == 1 else "a payoff for each player"
    grid.sheet.remarks += [f"{label!r} left out" for label in (*names[rows:], *header[columns:])]
    grid.sheet.report(name, f"{rows} × {columns}, {kind}, {f'labels in {edges}' if edges else 'no labels'}")
    return CompiledGame(machine, name)


def _payoffs(grid: MatrixGrid, body: list[Row], width: int) -> Floats:
    """[1 or 2][row][column], with NaN where a cell holds none."""
    sheet = grid.sheet
    lines = {cell: row.line for row in reversed(body) for cell in row.cells}  # where each is first met
    cells = list(dict.fromkeys(cell for row in body for cell in row.cells))
    are_pairs = grid.plain is None and _are_pairs(sheet, cells)
    if not are_pairs:
        sheet.doubts += cell_doubts(cells)
    parts = {cell: (halves(cell) or ("", "")) if are_pairs else (cell,) for cell in cells}
    sheet.settle_decimal(part for own in parts.values() for part in own)
    if sheet.decimal is None and not any(is_number(part) and proven_mark([part]) for part in cells):
        sheet.settle_decimal(cell for row in grid.rows for cell in row.cells)  # numbers as labels may show the mark
    values = {cell: [_number(sheet, part, lines[cell]) for part in own] for cell, own in parts.items()}
    payoffs = np.empty((1 + are_pairs, len(body), width))
    for index, row in enumerate(body):
        if row.cells:
            payoffs[:, index, : len(row.cells)].T[:] = [values[cell] for cell in row.cells]
    if grid.plain is not None:
        payoffs[0, -grid.plain.shape[0] :, -grid.plain.shape[1] :] = grid.plain
    return payoffs


def _are_pairs(sheet: Sheet, cells: list[str]) -> bool:
    stated = stated_layout()
    if stated.pairs is not None:
        return stated.pairs
    first = next(filter(is_payoff, cells), "")
    if not halves(first):
        return False
    payoffs = list(filter(is_payoff, cells))
    if any(map(is_surely_pair, payoffs)):
        return not is_number(first) or all(map(halves, payoffs))
    if stated.decimal or not all(map(is_pair_or_decimal, payoffs)):
        return (
            stated.decimal == "." and any(read_number(cell) is None for cell in payoffs) and all(map(halves, payoffs))
        )
    choice = f"Give {option('pairs', True)} or {option('decimal', 'comma')}"
    if sheet.delimiter == "," or proven_mark(payoffs) is None:
        raise FormatError(
            f"{first.strip()!r} could be read in more than one way: as a payoff for each player, or as one number. "
            f"{choice}, or if commas part thousands, --decimal point"
        )
    sheet.doubts.append(
        f"cells such as {first.strip()!r} were read as numbers with a decimal comma, but each could be a payoff for "
        f"each player. {choice}"
    )
    return False


def _number(sheet: Sheet, cell: str, line: int) -> float:
    if (value := sheet.number(cell, line)) is None:
        return math.nan
    if "%" in cell:  # saved runs hold a hash of the payoffs, and x * 0.01 differs from x / 100 in the last bit
        return (sheet.number(cell.replace("%", ""), line) or 0.0) * 0.01 or value
    return value


def _fill(sheet: Sheet, body: list[Row], payoffs: Floats, has_header: bool, has_names: bool) -> None:
    """Puts the stated payoff in the blank cells, and refuses any other cell that has none."""
    fill, gaps = stated_layout().fill, np.isnan(payoffs.sum(axis=0))
    if not gaps.any():
        return
    for index, column in np.argwhere(gaps).tolist():
        row, cell = body[index], body[index].cells[column]
        if fill is not None and stands_for_blank(cell) and not gaps[index].all():
            continue
        wanted = "a pair of payoffs" if len(payoffs) == 2 else "a number"
        found = repr(cell[:60]) if cell.strip() else "nothing"
        if is_text(cell) and index == 0 and not has_header and len(body) > 1 and not gaps[1:, column].all():
            hint = f". If this row is labels, give {option('header', True)}"
        elif cell.strip() and column == 0 and not has_names and payoffs.shape[2] > 1:
            hint = f". If this column is labels, give {option('row_labels', True)}"
        elif index == 0 and not has_header and gaps[0, column:].all() and len(body) > 1 and not gaps[1:].any():
            hint = ". This row is shorter than the others. If it is labels, put an empty cell above the rows' labels"
        elif stands_for_blank(cell) and not gaps[index].all():
            hint = f". To give every such cell a payoff, use {option('fill', 0.5)} or the like"
        elif sum(map(is_number, re.split(r"[^\d.+-]+", cell))) > 2:
            hint = ". If that is several cells, name what parts them with --delimiter (delimiter=)"
        else:
            hint = ""
        raise FormatError(f"line {row.line}, cell {column + has_names + 1}: expected {wanted}, but found {found}{hint}")
    payoffs[:, gaps] = fill
    sheet.remarks.append(f"{gaps.sum()} blank cell{'s' * int(gaps.sum() > 1)} read as {fill:g}")
