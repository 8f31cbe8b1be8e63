"""What `regretless postflop` prints of a solution."""

from dataclasses import replace
from enum import Enum
from typing import Any

import numpy as np

from regretless.cards.ranges import Range
from regretless.cli.arguments import given, print_json
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.board_table import BoardTable
from regretless.poker.postflop.hand_table import grouping_named
from regretless.poker.postflop.node import PostflopNode, player_named
from regretless.poker.postflop.solution import PostflopSolution
from regretless.support.errors import InputError
from regretless.support.grids import columns
from regretless.support.warning import notices
from regretless.training.summary import STOPS

_PIO_DIGITS = 4  # of the heaviest weight


class Format(str, Enum):
    table = "table"
    json = "json"
    csv = "csv"
    pio = "pio"


def print_node(solution: PostflopSolution, line: str, by: str, player: str | None, format: Format) -> None:
    node = solution.node(line)
    listed = (node.player or 0) if player is None else player_named(player)
    table = node.table(by, player)
    if format in (Format.csv, Format.pio):
        _note_on_stderr(*solution.notes, *table.notes)
        return print(table.to_csv() if format is Format.csv else f"{_pio_range(node, listed)}\n", end="")
    ranges = [node.table("range", seat) for seat in (0, 1)]
    if format is Format.json:
        about = {
            name: getattr(node, name)
            for name in ("line", "board", "pot", "player", "actions", "reach", "exploitability_pct")
        }
        about |= {"settled": node.settled, "losses": table.losses, "notes": table.notes}
        about |= {"ranges": [next(iter(whole.rows()), None) for whole in ranges], "hands": table.rows()}
        return print_json(_facts(solution) | {"node": about})
    print(f"{node}. The range of {PLAYERS[listed]}:\n\n{replace(table, notes=())}\n")
    if grouping_named(by) != "range":
        print(f"{replace(ranges[listed], notes=())}\n")
    print("\n".join(table.notes) + "\n")
    _print_whole(solution, bool(node.line))


def print_cards(solution: PostflopSolution, table: BoardTable, format: Format) -> None:
    if format is Format.csv:
        _note_on_stderr(*solution.notes, *table.notes)
        print(table.to_csv(), end="")
    elif format is Format.json:
        about = {name: getattr(table, name) for name in ("line", "pot", "mean", "notes")}
        print_json(_facts(solution) | {"table": about | {"rows": table.rows()}})
    else:
        print(f"{table.title}:\n\n{table}\n")
        _print_whole(solution, True)


def _note_on_stderr(*notes: str) -> None:
    """So that what is printed stays a table, or a range file."""
    for note in notes:
        notices.warning("%s", note)


def _pio_range(node: PostflopNode, player: int) -> str:
    weights = node.weights[player]
    if not weights.any():
        raise InputError(f"No hand of {PLAYERS[player]} gets to '{node.line}', so there is no range to write.")
    return Range(np.minimum(weights.round(_PIO_DIGITS - int(np.ceil(np.log10(weights.max())))), 1)).to_pio(spans=False)


def _facts(solution: PostflopSolution) -> dict[str, Any]:
    names = ("ev", "equity", "exploitability_pct", "iterations", "seconds", "stopped_by", "notes")
    return {name: getattr(solution, name) for name in names} | given(
        lock_effect=solution.lock_effect, cost=solution.cost
    )


def _print_whole(solution: PostflopSolution, is_elsewhere: bool) -> None:
    stop = f": {STOPS[solution.stopped_by]}" if solution.stopped_by in STOPS else ""
    rows = [
        ["EV at the start", f"oop {solution.ev[0]:.6g}, ip {solution.ev[1]:.6g}"],
        ["Equity", f"oop {solution.equity[0]:.2%}, ip {solution.equity[1]:.2%}"],
        ["Exploitability", f"{solution.exploitability_pct:.3g}% of the pot{' at the start' * is_elsewhere}"],
        ["Work", f"{solution.iterations:,} iterations in {solution.seconds:.3g} s{stop}"],
    ]
    print("\n".join([columns(rows, "<<"), *solution.notes]))
