"""The 13 × 13 chart of starting hands, as text and as SVG."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from regretless.cards.deck import CLASSES, RANKS
from regretless.support.files import PathLike, checked_suffix
from regretless.support.grids import columns
from regretless.support.output import check_writable, write_text
from regretless.support.printing import as_markup

_WIDTH, _HEIGHT, _MARGIN, _HEADING, _LINE = 38, 32, 14, 34, 16
_IN_A_ROW = 2
_TITLE_ROOM = 800  # a title's characters times their size
_PLAYED, _FOLDED, _INK = "#7cc79a", "#f1f1ef", "#1c2420"


@dataclass(frozen=True)
class Cell:
    share: float  # how much of the cell is filled
    figure: str


@dataclass(frozen=True)
class Chart:
    title: str
    cells: Sequence[Cell]  # in the order of CLASSES
    notes: Sequence[str] = ()


class Charted(ABC):
    """A result that draws itself: to a file, or inline in Jupyter."""

    @abstractmethod
    def _charts(self) -> list[Chart]: ...

    @abstractmethod
    def _caption(self) -> str: ...

    def _repr_svg_(self) -> str:
        return svg(self._charts(), self._caption())

    def save_chart(self, path: PathLike) -> None:
        """Write the charts.

        Parameters
        ----------
        path
            Ending in .svg.
        """
        check_chart_path(path)
        write_text(path, self._repr_svg_())


def check_chart_path(path: PathLike) -> None:
    checked_suffix(path, [".svg"], "a chart")
    check_writable(path)


def hands_text(chart: Chart) -> str:
    """Played hands by name and folded ones as dots. A bar beside a mixed hand shows how often it is played."""

    def shown(name: str, cell: Cell) -> str:
        if cell.share < 0.005:
            return " ·  "
        return f"{name:<3}" + (" " if cell.share > 0.995 else "▁▂▃▄▅▆▇"[int(7 * cell.share)])

    return columns(_grid(list(map(shown, CLASSES, chart.cells))), "<" * 13, gap=" ")


def figures_text(chart: Chart) -> str:
    """Suited hands are above the diagonal."""
    ranks, grid = RANKS[::-1], _grid([cell.figure for cell in chart.cells])
    rows = [["", *ranks], *([rank, *row] for rank, row in zip(ranks, grid, strict=True))]
    return "\n".join([columns(rows, "<" + ">" * 13, gap=" "), *chart.notes])


def _grid(cells: list[str]) -> list[list[str]]:
    return [cells[start : start + 13] for start in range(0, 169, 13)]


def svg(charts: Sequence[Chart], caption: str) -> str:
    """Two charts to a row. The caption may have several lines."""
    across = 13 * _WIDTH + 2 * _MARGIN
    down = _HEADING + 13 * _HEIGHT + _LINE * max((len(chart.notes) for chart in charts), default=0)
    lines, bottom = caption.split("\n"), down * math.ceil(len(charts) / _IN_A_ROW)
    width, height = across * min(len(charts) or 1, _IN_A_ROW), bottom + _LINE * (len(lines) + 1) + 6
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="sans-serif" font-size="12" fill="{_INK}" role="img">',
        f'<title>{as_markup(" ".join(lines))}</title><rect width="100%" height="100%" fill="white"/>',
    ]
    for number, chart in enumerate(charts):
        row, column = divmod(number, _IN_A_ROW)
        corner = f"{column * across + _MARGIN} {row * down + _HEADING}"
        parts += [f'<g transform="translate({corner})">', *_chart_parts(chart), "</g>"]
    for number, line in enumerate(lines, 1):
        parts.append(f'<text x="{_MARGIN}" y="{bottom + number * _LINE + 10}">{as_markup(line)}</text>')
    return "\n".join(parts) + "</svg>\n"


def _chart_parts(chart: Chart) -> Iterator[str]:
    title_size = min(15, _TITLE_ROOM // max(len(chart.title), 1))
    yield f'<text y="-11" font-size="{title_size}" font-weight="bold">{as_markup(chart.title)}</text>'
    for index, (name, cell) in enumerate(zip(CLASSES, chart.cells, strict=True)):
        size = f'height="{_HEIGHT - 1}" width='
        yield (
            f'<g transform="translate({index % 13 * _WIDTH} {index // 13 * _HEIGHT})" text-anchor="middle">'
            f"<title>{name}: {cell.share:.1%}</title>"
            f'<rect {size}"{_WIDTH - 1}" fill="{_FOLDED}"/>'
            f'<rect {size}"{cell.share * (_WIDTH - 1):.1f}" fill="{_PLAYED}"/>'
            f'<text x="{_WIDTH // 2}" y="14" font-weight="bold">{name}</text>'
            f'<text x="{_WIDTH // 2}" y="26" font-size="9.5">{as_markup(cell.figure)}</text></g>'
        )
    for line, note in enumerate(chart.notes, 1):
        yield f'<text y="{13 * _HEIGHT + line * _LINE}">{as_markup(note)}</text>'
