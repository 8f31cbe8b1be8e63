"""Plots, drawn by matplotlib without touching pyplot's global state."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from regretless.core.labels import text, texts
from regretless.support.abbreviation import abbreviate
from regretless.support.errors import InputError, import_extra
from regretless.support.files import PathLike, as_path
from regretless.support.output import check_writable, replacing
from regretless.support.printing import printable
from regretless.training.solution import Solution

_FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
_MOST_PANELS, _MOST_LINES = 5, 8
_LONGEST_LABEL, _LONGEST_TITLE = 24, 60  # characters
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "text.parse_math": False,  # labels are the user's text
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
}


def plot(solutions: Solution | Sequence[Solution] | Mapping[str, Solution], path: PathLike) -> None:
    """Draw exploitability against training time, on log-log axes. It needs the extra `plot`.

    One solution of regret-matching is drawn as each player's current and average strategy over time.

    Parameters
    ----------
    solutions
        One `Solution`, a list, or a mapping that names the curves. Each needs the history that a run with
        `history=True` or a target records.
    path
        Ending in .png, .svg, .pdf or .jpg.
    """
    if isinstance(solutions, Solution) and len(solutions._course) > 1:
        return _plot_course(solutions, path)
    if isinstance(solutions, Solution):
        solutions = [solutions]
    curves = list(solutions.items()) if isinstance(solutions, Mapping) else [(s.algorithm, s) for s in solutions]
    if not curves or not all(solution.history for _, solution in curves):
        raise InputError("There is no exploitability to plot. Run with history=True, on a game that has one.")
    with figure(path) as drawing:
        axes = drawing.subplots()
        for _, solution in curves:
            # Exactly 0 has no place on a log axis, so it is drawn at the level of rounding.
            points = [(seconds, max(gap, 1e-16)) for _, seconds, gap in solution.history if seconds > 0]
            points = points or [(1e-6, max(solution.history[-1][2], 1e-16))]  # it was stopped before it began
            axes.loglog(*zip(*points, strict=True), marker="o", markersize=4, markevery=[-1])
        title = ", ".join(dict.fromkeys(solution.game for _, solution in curves))
        axes.set(title=_shown(title, _LONGEST_TITLE), xlabel="training time (seconds)", ylabel="exploitability")
        label_log_axes(axes)
        _legend(axes, [_shown(str(name), _LONGEST_TITLE) for name, _ in curves])


def label_log_axes(axes: Any) -> None:
    """In plain numbers, since the style turns mathematical text off."""
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(import_extra("matplotlib.ticker", "plot").LogFormatter())


def _plot_course(solution: Solution, path: PathLike) -> None:
    players = range(min(solution.strategy.players, _MOST_PANELS))
    rounds = [number for number, _, _ in solution._course]
    with figure(path, (max(7, 3.6 * len(players)), 5.6)) as drawing:
        panels = drawing.subplots(2, len(players), sharex=True, sharey=True, squeeze=False)
        for player in players:
            ((view, final),) = solution.strategy.player(player).items()
            shown = set(sorted(final, key=final.__getitem__, reverse=True)[:_MOST_LINES])
            for row, kind in enumerate(("current", "average")):
                mixes = [strategies[row].player(player)[view] for _, *strategies in solution._course]
                for action in filter(shown.__contains__, final):
                    panels[row, player].semilogx(rounds, [mix[action] for mix in mixes], lw=1.2)
                panels[row, player].set(title=f"{_shown(text(view))}: {kind} strategy", ylim=(-0.03, 1.03))
                panels[row, 0].set_ylabel("probability")
            panels[1, player].set_xlabel("rounds")
            panels[1, player].xaxis.set_major_formatter(lambda number, _: abbreviate(number))
            names = [name for action, name in zip(final, texts(list(final)), strict=True) if action in shown]
            _legend(panels[1, player], list(map(_shown, names)), 1 + len(shown) // 5)
        drawing.suptitle(f"Regret matching on {_shown(solution.game, _LONGEST_TITLE)}")


def _shown(words: str, most: int = _LONGEST_LABEL) -> str:
    """A user's text, without its middle if it would crowd out the plot."""
    words = printable(words)
    return words if len(words) <= most else f"{words[: most // 2]}…{words[1 - most // 2 :]}"


def _legend(axes: Any, names: list[str], columns: int = 1) -> None:
    """The names go in afterwards, since matplotlib leaves out a line whose label starts with an underscore."""
    legend = axes.legend(axes.lines, ["line"] * len(names), ncols=columns)
    for entry, name in zip(legend.get_texts(), names, strict=True):
        entry.set_text(name)


def check_plottable(path: PathLike) -> str:
    """Fail now if drawing to `path` would fail later, and give its format."""
    kind = as_path(path).suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise InputError(f"A plot's file name must end in .png, .svg, .pdf or .jpg, unlike {path}.")
    import_extra("matplotlib", "plot")
    check_writable(path)
    return kind


@contextmanager
def figure(path: PathLike, size: tuple[float, float] = (7, 4.2)) -> Iterator[Any]:
    """A matplotlib figure in the project's style, saved to `path` at the end."""
    kind = check_plottable(path)
    with import_extra("matplotlib", "plot").rc_context(_STYLE):
        drawing = import_extra("matplotlib.figure", "plot").Figure(size, layout="constrained")
        yield drawing
        with replacing(path) as file:
            drawing.savefig(file, format=kind, dpi=120)
