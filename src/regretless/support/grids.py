"""Results laid out in rows and columns: as aligned text, and as HTML for Jupyter."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from regretless.support.printing import as_markup, printable

# Jupyter would read the text between two dollar signs as mathematics.
_PLAIN = 'class="tex2jax_ignore mathjax_ignore"'


class Grid(NamedTuple):
    rows: Sequence[Sequence[str]]
    align: str  # a < or > for each column
    has_header: bool = True


class Gridded:
    """A result that prints as its grids and then its notes, and shows the same in Jupyter."""

    notes: tuple[str, ...]

    def _grids(self) -> list[Grid]:
        raise NotImplementedError

    def _sentences(self) -> Sequence[str]:
        return self.notes

    def __str__(self) -> str:
        grids = "\n\n".join(columns(grid.rows, grid.align) for grid in self._grids())
        return "\n".join([grids, *map(printable, self._sentences())])

    def _repr_html_(self) -> str:
        return as_html(self._grids(), self._sentences())


def columns(rows: Sequence[Sequence[str]], align: str, gap: str = "  ") -> str:
    """`align` has a < or > for each column."""
    from rich.cells import cell_len

    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        padding = " " * (width - cell_len(cell))
        return cell + padding if side == "<" else padding + cell

    return "\n".join(gap.join(map(padded, row, align, widths)).rstrip() for row in rows)


def as_html(grids: Iterable[Grid], notes: Iterable[str] = ()) -> str:
    parts = [*map(_html_table, grids), *(f"<p>{as_markup(note)}</p>" for note in notes)]
    return f"<div {_PLAIN}>{''.join(parts)}</div>"


def _html_table(grid: Grid) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        sides = ("left" if side == "<" else "right" for side in grid.align)
        shown = zip(sides, map(as_markup, cells), strict=True)
        return "<tr>" + "".join(f'<{tag} style="text-align: {side}">{cell}</{tag}>' for side, cell in shown) + "</tr>"

    head = f"<thead>{row(grid.rows[0], 'th')}</thead>" if grid.has_header else ""
    return f"<table>{head}<tbody>{''.join(row(cells, 'td') for cells in grid.rows[grid.has_header :])}</tbody></table>"
