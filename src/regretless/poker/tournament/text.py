"""A solved hand in words and tables, as JSON, and for the web app's page."""

from collections.abc import Sequence
from dataclasses import fields
from decimal import ROUND_UP, Context
from textwrap import fill
from typing import TYPE_CHECKING, Any

from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.narration import stacks_text, stakes_text
from regretless.poker.tournament.decision import Decision, marks, range_text
from regretless.poker.tournament.selection import rivals_of
from regretless.poker.tournament.units import plain, unit_of
from regretless.support.grids import Grid, columns

if TYPE_CHECKING:
    from regretless.poker.tournament.result import Tournament

_ALL_LISTED = 4  # seats. With more, the summary leaves out calls behind callers
_OUT_OF_PLAY = "Out of play: it all but never comes up, so the measured error does not vouch for its range."
_CAPTION_WIDTH = 76  # characters, which fit under one chart


def report(result: "Tournament", show: Sequence[str] | None) -> str:
    """For the terminal. Charts that were asked for take the place of the list of ranges."""
    shown = result._shown(show)
    return "\n\n".join([*map(str, shown), summary(result, with_ranges=not (show and shown))])


def summary(result: "Tournament", with_ranges: bool = True) -> str:
    grids = [_ranges(result)] * (with_ranges and bool(result.decisions)) + tables(result)
    return "\n\n".join([*(columns(grid.rows, grid.align) for grid in grids), "\n".join(sentences(result))])


def tables(result: "Tournament") -> list[Grid]:
    has_premiums = any(premium for row in result.risk_premiums for premium in row)
    return [_premiums(result)] * has_premiums + [_seats(result)]


def sentences(result: "Tournament") -> list[str]:
    setup = setup_of(result.game)
    how = "exactly" if result.exact else f"on {result.deals:,} real deals"
    run = f"Trained for {result.iterations:,} iterations in {result.seconds:.2g} s, and measured"
    return [
        f"{stakes_text(setup)} Values and gains are {unit_of(setup).words}.",
        f"{run if result.iterations else 'Measured'} {how}. {error_text(result)}",
        *[_OUT_OF_PLAY] * any(not one.reach for one in _listed(result)),
        *result.notes,
    ]


def caption(result: "Tournament") -> str:
    setup = setup_of(result.game)
    figures = f"Figures are the gain over folding, {unit_of(setup).chart_words}. {error_text(result)}"
    return "\n".join(fill(line, _CAPTION_WIDTH) for line in (f"{stacks_text(setup)} {stakes_text(setup)}", figures))


def as_json(result: "Tournament", show: Sequence[str] | None) -> dict[str, Any]:
    public = {one.name: getattr(result, one.name) for one in fields(result) if not one.name.startswith("_")}
    decisions = result._shown(show) if show else result.decisions
    return public | {"game": result.game.name, "decisions": list(map(dict, decisions))}


def page_data(result: "Tournament") -> dict[str, Any]:
    """All but the charts. A decision's `rivals` are those before it who chose to be all in."""
    setup = setup_of(result.game)
    decisions = [
        {name: one[name] for name in ("seat", "name", "action", "frequency")}
        | {"rivals": sorted(rivals_of(setup, one.all_in))}
        for one in result.decisions
    ]
    seats = {"positions": result.positions, "stacks": result.stacks, "blindedIn": sorted(setup.blinded_in)}
    words = {"tables": [grid.rows for grid in tables(result)[::-1]], "sentences": sentences(result)}
    return seats | words | {"decisions": decisions}


def chart_data(decision: Decision) -> dict[str, Any]:
    (chart,) = decision._charts()
    reach = f"Play gets here in {decision.reach:.2%} of hands." if decision.reach else _OUT_OF_PLAY
    cells = [[cell.share, cell.figure] for cell in chart.cells]
    return {"title": chart.title, "cells": cells, "range": range_text(decision), "notes": [decision._caption(), reach]}


def error_text(result: "Tournament") -> str:
    """The bound is rounded up."""
    most, setup = max(high for _, high in result.gain_intervals), setup_of(result.game)
    most = float(Context(prec=2, rounding=ROUND_UP).create_decimal(most))
    money = setup.money_in_play
    start = "No seat" if result.exact else "At 95% confidence, no seat"
    locks = " that keeps to the locks" * any(one.locked for one in result.decisions)
    share = f", which is {plain(100 * most / money)}% of the prizes" if money else ""
    return f"{start}{locks} can gain more than {plain(most)} a hand{share}."


def _listed(result: "Tournament") -> list[Decision]:
    setup = setup_of(result.game)
    return [one for one in result.decisions if setup.seats <= _ALL_LISTED or len(rivals_of(setup, one.all_in)) <= 1]


def _ranges(result: "Tournament") -> Grid:
    rows = [
        [one.name, f"{one.reach:.2%}", f"{one.frequency:.1%}", f"{marks(one)} {range_text(one)}".strip()]
        for one in _listed(result)
    ]
    if left_out := len(result.decisions) - len(rows):
        rows.append([f"{left_out} more", "", "", "Those behind callers, such as 'BB vs BTN, SB'"])
    return Grid([["Decision", "Reach", "All in", "Range"], *rows], "<>><")


def _premiums(result: "Tournament") -> Grid:
    rows = [
        [name, *("" if premium is None else f"{premium:.1%}" for premium in premiums)]
        for name, premiums in zip(result.positions, result.risk_premiums, strict=True)
    ]
    return Grid([["Risk premium", *(f"vs {name}" for name in result.positions)], *rows], "<" + ">" * len(rows))


def _seats(result: "Tournament") -> Grid:
    setup, has_locks = setup_of(result.game), any(one.locked for one in result.decisions)
    unit, sign = unit_of(setup), "" if setup.prizes else "+"
    table = {
        "Seat": result.positions,
        "Stack": [f"{stack:.4g}" for stack in result.stacks],
        "Value": [unit.fine(value, 1, sign) for value in result.value],
        "±": [unit.fine((high - low) / 2) for low, high in result.value_intervals],
        "Could gain": [unit.fine(gain, 3) for gain in result.gains],
        "95% interval": [f"{unit.fine(low, 3)} to {unit.fine(high, 3)}" for low, high in result.gain_intervals],
        "Locks cost": [unit.fine(cost) for cost in result.lock_costs],
    }
    left_out = ["±", "95% interval"] * result.exact + ["Locks cost"] * (not has_locks)
    shown = [[heading, *cells] for heading, cells in table.items() if heading not in left_out]
    return Grid(list(zip(*shown, strict=True)), "<" + ">" * (len(shown) - 1))
