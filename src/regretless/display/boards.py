"""A report over cards or flops: a column for each, with what the players do and what they get."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from regretless.display.figures import figure, shown
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import import_extra
from regretless.support.files import PathLike

_MOST_LABELS = 200
_PASSIVE = {"fold": "#7fa8d1", "check": "#7cc79a", "call": "#7cc79a"}
_SEATS = [("#1f4e79", "o"), ("#b8560f", "s")]


def plot_boards(
    path: PathLike,
    title: str,
    boards: Sequence[str],
    breaks: Sequence[int],
    mixes: Mapping[str, Mapping[str, Floats]],
    shares: Mapping[str, Mapping[str, Floats]],
) -> None:
    """`mixes` has each decision's frequencies, and `shares` each player's EV and equity. A gap comes at each break."""
    places = np.arange(len(boards)) + np.searchsorted(breaks, np.arange(len(boards)), "right")
    is_labelled = len(boards) <= _MOST_LABELS
    width = float(np.clip(2.5 + 0.19 * len(boards), 7, 24))
    with figure(path, (width, 4 + 2 * len(mixes))) as drawing:
        *panels, results = drawing.subplots(len(mixes) + 1, sharex=True, squeeze=False)[:, 0]
        for axes, (name, mix) in zip(panels, mixes.items(), strict=True):
            _stack(axes, places, mix, 0.85 if is_labelled else 1)
            axes.set(ylabel=name, ylim=(0, 1))
        for (player, figures), (colour, marker) in zip(shares.items(), _SEATS, strict=True):
            for (name, values), fill in zip(figures.items(), (colour, "none"), strict=True):
                style = {"color": colour, "markerfacecolor": fill, "markersize": 5 if is_labelled else 2}
                results.plot(places, values, marker, label=f"{player} {name}", **style)
        results.set(ylabel="share of the pot", xlim=(-0.7, places[-1] + 0.7))
        ticks = slice(None, None, 1 if is_labelled else len(boards) // 100)
        results.set_xticks(places[ticks], [shown(name, 40) for name in boards[ticks]], rotation=90, fontsize=8)
        for axes in (*panels, results):
            axes.yaxis.set_major_formatter("{x:.0%}")
            axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), reverse=axes is not results)
        drawing.suptitle(shown(title, 100))


def _stack(axes: Any, places: Ints, mix: Mapping[str, Floats], width: float) -> None:
    """The largest bet is lowest and darkest, so that how often a player bets is read from the axis."""
    bets = [action for action in mix if action not in _PASSIVE]
    reds = import_extra("matplotlib", "plot").colormaps["Reds"](np.linspace(0.4, 0.9, max(len(bets), 2)))
    colours, below = _PASSIVE | dict(zip(bets, reds, strict=False)), np.zeros(len(places))
    for action in reversed(list(mix)):
        heights = np.nan_to_num(mix[action])
        axes.bar(places, heights, width, below, color=colours[action], label=action, linewidth=0)
        below += heights
    axes.grid(axis="x", visible=False)
