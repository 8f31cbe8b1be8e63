"""The balance of one game under several options, side by side."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from regretless.agents.balance import (
    Balance,
    Interval,
    draws_text,
    length_text,
    most_used,
    name_of_action,
    value_texts,
    win_texts,
)
from regretless.display.figures import figure, legend, shown
from regretless.support.files import PathLike
from regretless.support.grids import columns

_ACTIONS_DRAWN = 6
_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
_MARKERS = "osD^v<>ph*"


def sweep_text(option: str, balances: Mapping[str, Balance]) -> str:
    rows = [[option, "Seat", "Value", "Wins", "Draws", "Moves"]]
    for name, balance in balances.items():
        for seat, cells in enumerate(zip(value_texts(balance), win_texts(balance), strict=True)):
            whole = ["", ""] if seat else [draws_text(balance), length_text(balance)]
            rows.append(["" if seat else name, str(seat), *cells, *whole])
    notes: dict[str, list[str]] = {}
    for name, balance in balances.items():
        for note in balance.notes:
            notes.setdefault(note, []).append(name)
    own = [f"{option}={', '.join(names)}: {note}" for note, names in notes.items() if len(names) < len(balances)]
    shared = [note for note, names in notes.items() if len(names) == len(balances)]
    return "\n".join([columns(rows, "<>>>>>"), *shared, *own])


def plot_sweep(option: str, balances: Mapping[Any, Balance], path: PathLike) -> None:
    """Bars show the 95% intervals of figures that are not exact."""
    results, places = list(balances.values()), _places(list(balances))
    seats = range(max(len(one.value) for one in results))
    seat_names, actions = [f"seat {seat}" for seat in seats], most_used(results)[:_ACTIONS_DRAWN]
    with figure(path, (10.5, 6.5)) as drawing:
        (value, wins), (length, uses) = panels = drawing.subplots(2, 2, sharex=True)
        for seat in seats:
            _line(
                value, places, [(one.value[seat], one.interval[seat]) if one.value[seat:] else None for one in results]
            )
            _line(
                wins,
                places,
                [(one.wins[seat], one.wins_interval[seat]) if one.value[seat:] else None for one in results],
            )
        _line(wins, places, [(one.draws, one.draws_interval) for one in results], color="grey", linestyle="--")
        _line(length, places, [(one.length, one.length_interval) for one in results], color="black")
        for action in actions:
            totals = [sum(own.get(action, 0) for own in one.actions) for one in results]
            _line(uses, places, [(total, (total, total)) for total in totals])
        legend(value, seat_names, **_BESIDE)
        legend(wins, [*seat_names, "draws"], **_BESIDE)
        legend(uses, [shown(name_of_action(results, action)) for action in actions], **_BESIDE)
        value.set(title="Value")
        wins.set(title="Wins")
        wins.yaxis.set_major_formatter("{x:.0%}")
        length.set(title="Moves in a game")
        uses.set(title="Uses in a game: the commonest actions")
        for axes in (length, uses):
            axes.set_ylim(0, axes.get_ylim()[1] * 1.05)
        for axes in panels[1]:
            axes.set_xticks(places, [shown(str(name), 80 // len(results) + 4) for name in balances])
            axes.set_xlabel(shown(option))
        names = {
            one.game.partition("(")[0] if len(results) > 1 and not one.game.startswith("remembering(") else one.game
            for one in results
        }
        drawing.suptitle(f"The balance of {shown(', '.join(sorted(names)), 60)}")


def _places(names: list[Any]) -> list[float]:
    """Numbers in rising order stand where they belong on the axis, and anything else is evenly spaced."""
    with suppress(TypeError, ValueError):
        numbers = list(map(float, names))
        if all(map(math.isfinite, numbers)) and numbers == sorted(set(numbers)):
            return numbers
    return list(range(len(names)))


def _line(axes: Any, places: list[float], points: Sequence[tuple[float, Interval] | None], **style: str) -> None:
    has_bars = any(point and point[1][0] < point[1][1] for point in points)
    shift = 0.007 * (places[-1] - places[0]) * len(axes.lines) * has_bars  # so that bars do not hide each other
    known = {place + shift: point for place, point in zip(places, points, strict=True) if point}
    marker = _MARKERS[len(axes.lines) % len(_MARKERS)]
    (line,) = axes.plot(list(known), [mean for mean, _ in known.values()], marker=marker, markersize=5, **style)
    axes.vlines(list(known), *zip(*(interval for _, interval in known.values()), strict=True), color=line.get_color())
