"""What all plots share. They are drawn by matplotlib, without touching pyplot's global state."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from regretless.support.errors import import_extra
from regretless.support.files import PathLike, checked_suffix
from regretless.support.output import check_writable, replacing
from regretless.support.printing import printable

_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_LONGEST_LABEL = 24  # characters
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "text.parse_math": False,  # labels are the user's text
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "savefig.dpi": 120,
    "pdf.fonttype": 42,  # TrueType. Publishers refuse Type 3, the default
}


def shown(words: str, most: int = _LONGEST_LABEL) -> str:
    """A user's text, without its middle if it would crowd out the plot."""
    words = printable(words)
    return words if len(words) <= most else f"{words[: most // 2]}…{words[1 - most // 2 :]}"


def legend(axes: Any, names: list[str], columns: int = 1, **place: Any) -> None:
    """The names go in afterwards, since matplotlib leaves out a line whose label starts with an underscore."""
    box = axes.legend(axes.lines, ["line"] * len(names), ncols=columns, **place)
    for entry, name in zip(box.get_texts(), names, strict=True):
        entry.set_text(name)


def check_plottable(path: PathLike) -> str:
    """Fail now if drawing to `path` would fail later, and give its format."""
    kind = checked_suffix(path, _SUFFIXES, "a plot").removeprefix(".")
    import_extra("matplotlib", "plot")
    check_writable(path)
    return kind


@contextmanager
def figure(path: PathLike, size: tuple[float, float] = (7, 4.2), style: Mapping[str, Any] = {}) -> Iterator[Any]:
    """A matplotlib figure in the project's style, with any changes to that, saved to `path` at the end."""
    kind = check_plottable(path)
    with import_extra("matplotlib", "plot").rc_context({**_STYLE, **style}):
        drawing = import_extra("matplotlib.figure", "plot").Figure(size, layout="constrained")
        yield drawing
        with replacing(path) as file:
            drawing.savefig(file, format=kind)
