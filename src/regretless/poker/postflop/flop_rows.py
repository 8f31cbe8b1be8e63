"""One flop of a batch: solving it, and its row."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.lines import RuledOutError, counting_from
from regretless.games.postflop.locks import Lock, Tendency, split_locks
from regretless.games.postflop.patterns import Pattern, read_pattern
from regretless.games.postflop.scopes import PLAYERS
from regretless.games.registry import built_in
from regretless.poker.postflop.board_table import FIGURES, mean_of
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.flops import Flop, flop_text
from regretless.poker.postflop.locked_runs import solved
from regretless.poker.postflop.next_cards import figure_names, rows_of
from regretless.poker.postflop.node import matchup_weight
from regretless.poker.postflop.solution import PostflopSolution
from regretless.poker.postflop.tendencies import totals_of
from regretless.support.errors import Error

FlopRow = dict[str, Any]
_OF_THE_WHOLE = ["ev_oop", "ev_ip", "equity_oop", "equity_ip", "exploitability_pct"]
_WORK = ["iterations", "seconds"]


class Columns(NamedTuple):
    """A batch's figures: those of the whole spot and its first actions, or if it has a line, those there."""

    pattern: Pattern
    has_line: bool

    @classmethod
    def of(cls, spot: Postflop, line: Any) -> "Columns":
        """Its cards may be on some flops, so none counts as shown."""
        with counting_from(spot.after):
            return cls(read_pattern(spot.root, [], "" if line is None else line, spot.chip), line is not None)

    @property
    def averaged(self) -> list[str]:
        node = self.pattern.line.node
        return figure_names(node) if self.has_line else [*_OF_THE_WHOLE, *node.children]

    @property
    def measured(self) -> list[str]:
        results = FIGURES if self.has_line else _OF_THE_WHOLE
        return [*["reach"] * self.has_line, *results, *_WORK, *self.averaged[len(results) :]]

    def for_table(self, row: Mapping[str, Any]) -> dict[str, float | None]:
        """Under the names that a `BoardTable` has."""
        if self.has_line:
            return {name: row[name] for name in self.averaged}
        node = self.pattern.line.node
        actions = {f"{PLAYERS[node.mover]} {action}": row[action] for action in node.children}
        return {name: row.get(name) for name in FIGURES} | actions


class FlopWork(NamedTuple):
    """What all the flops of a batch share. It goes to a cluster's workers."""

    options: dict[str, Any]
    tendencies: tuple[Tendency, ...]
    effort: Effort
    threads: int
    line: str | None
    keeps: bool


def solve_flop(work: FlopWork, flop: Flop) -> FlopRow:
    """Its row, with the `bits` of its tables, whether it `lacks_a_lock`, and if it is kept, its `file` as bytes."""
    try:
        given = [*work.options["locks"], *work.tendencies]
        locks, tendencies = split_locks([lock for lock in given if not ruled_out(lock, flop, work.options)])
        game = built_in("postflop", **work.options | {"board": flop_text(flop), "locks": locks})
        solution = solved(game, tendencies, None, work.effort, work.threads, {})
    except Error as error:
        raise type(error)(f"On {flop_text(flop)}: {error}") from None
    if solution.stopped_by == "interrupt":
        raise KeyboardInterrupt
    row = row_of(solution, work.line) | {"bits": solution._average.table.bits}
    row["lacks_a_lock"] = len(locks) + len(tendencies) < len(given)
    if work.keeps:
        with tempfile.TemporaryDirectory() as folder:
            solution.save(path := Path(folder, "flop.rgl"), "flop")
            row["file"] = path.read_bytes()
    return row


def ruled_out(lock: Lock | Tendency, flop: Flop, options: dict[str, Any]) -> RuledOutError | None:
    """Why a lock has no place on a flop, as one on flushes has none on a rainbow. Any other fault is raised."""
    options = options | {"board": flop_text(flop), "locks": () if isinstance(lock, Tendency) else [lock]}
    try:
        spot = spot_of(built_in("postflop", **options))
        if isinstance(lock, Tendency):
            totals_of(spot, lock)
    except RuledOutError as error:
        return error
    return None


def row_of(solution: PostflopSolution, line: str | None) -> FlopRow:
    root, work = solution.node(), {"iterations": solution.iterations, "seconds": round(solution.seconds, 3)}
    if line is None:
        (played,) = root.table("range").rows()
        whole = zip(_OF_THE_WHOLE, [*solution.ev, *solution.equity, solution.exploitability_pct], strict=True)
        return dict(whole) | work | {action: played[action] for action in root.actions}
    spot = solution._spot
    pattern = read_pattern(spot.root, [], line, spot.chip)
    choices = tuple(tuple(card for card in choice if card not in spot.board) for choice in pattern.choices)
    if not (rows := list(rows_of(root, pattern._replace(choices=choices)))):
        return work | {"reach": 0.0}
    deals = [1, 45, 45 * 44][len(choices)]  # of the line's cards, beside the flop and two hands
    reach = sum(row.weight for row in rows) / deals / matchup_weight(spot.ranges)
    return work | {"reach": reach} | mean_of(rows, sum(pattern.line.node.put_in))
