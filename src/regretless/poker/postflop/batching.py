"""The work of a batch: which flops are done, kept or left, and doing the rest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from regretless.cards.categories_by_name import read_selection
from regretless.cards.deck import is_live
from regretless.cards.hand_orders import treats_suits_alike
from regretless.cards.range_reading import read_range
from regretless.formats.batch_sheet import FLOP, BatchSheet
from regretless.formats.growing_sheet import digest
from regretless.formats.spots import checked_spot
from regretless.games.holdem.real_cards import unblocked
from regretless.games.postflop.game import OPTIONS, Postflop, plain_options, spot_of
from regretless.games.postflop.lines import LineLike
from regretless.games.postflop.locks import Lock, Tendency, split_locks
from regretless.games.postflop.patterns import Pattern, read_pattern
from regretless.games.postflop.scopes import PLAYERS
from regretless.interop.dask import ClusterLike, workers_of
from regretless.poker.postflop.board_table import FLOPS, BoardReport, BoardRow, mean_of
from regretless.poker.postflop.effort import USUAL_BITS, Effort
from regretless.poker.postflop.flop_rows import Columns, FlopRow, FlopWork, row_of, ruled_out, solve_flop
from regretless.poker.postflop.flops import Flop, FlopsLike, flop_text, means_all, stands_for_all, weighted_flops
from regretless.poker.postflop.kept_flops import KeptFlops
from regretless.poker.postflop.solving import load_postflop
from regretless.support.arrays import Floats
from regretless.support.errors import InputError
from regretless.support.files import PathLike
from regretless.support.output import reserved_if_any
from regretless.support.progress import ProgressBar
from regretless.support.run_loop import Job, Limits, NumberedSteps, run
from regretless.support.stopping import stoppable, uninterrupted
from regretless.support.warning import notices

_WARNINGS = {
    "halved": "On %s the tables have 16 bits, since 32 would not fit in memory. So may those of other flops.",
    "unlocked": "On %s a lock is left out, since the flop rules out its hands or its card. So may other flops.",
}


class Outcome(NamedTuple):
    """The fields of a `Batch`."""

    rows: list[FlopRow]
    mean: dict[str, float]
    solved: int
    left: int
    report: BoardReport


class Batching:
    """A batch whose arguments are checked, and the rows that it has so far."""

    def __init__(
        self,
        options: dict[str, Any],
        flops: FlopsLike,
        line: LineLike | None,
        effort: Effort,
        threads: int,
        keep: PathLike | None,
    ) -> None:
        self._weights = weighted_flops(flops)
        listed = {flop_text(flop): weight for flop, weight in self._weights.items()}
        self._asked = str(flops) if stands_for_all(flops) else listed
        locks, tendencies = split_locks(options.get("locks"))
        ranges = _ranges(options | {"locks": locks})
        self._matchups = {flop: _matchups(ranges, flop) for flop in self._weights}
        if (first := next((flop for flop in self._weights if self._matchups[flop]), None)) is None:
            raise InputError("No deal is possible from these ranges on any of the flops.")
        game = checked_spot(options | {"board": flop_text(first), "locks": ()})
        options = game.options | {"locks": locks}
        for lock in (*locks, *tendencies):  # so that a fault in one shows at once
            dealt = (flop for flop in self._weights if self._matchups[flop])
            if (reason := ruled_out(lock, first, options)) and all(ruled_out(lock, flop, options) for flop in dealt):
                raise reason
        self._columns = Columns.of(spot_of(game), line)
        if stands_for_all(flops):
            _require_suits_alike(spot_of(game), ranges, [*locks, *tendencies], self._columns.pattern)
        line = None if line is None else str(self._columns.pattern)
        self._work = FlopWork(options, tendencies, effort, threads, line, keep is not None)
        self._settings = _settings(self._work, ranges)
        self._kept = None if keep is None else KeptFlops(keep)
        self._rows: dict[Flop, FlopRow] = {}
        self._sheet: BatchSheet | None = None
        self._solved, self._warnings = 0, dict(_WARNINGS)  # each is given once

    def run(self, out: PathLike | None, cluster: ClusterLike, progress: bool) -> Outcome:
        weights, kept, line = self._weights, self._kept, self._work.line
        with stoppable() as cancel, reserved_if_any(out) as output:
            if output is not None:
                settings = self._settings if line is None else "s" + digest([self._settings, line], 11)
                figures = ["weight", "matchups", *self._columns.measured]
                self._sheet = BatchSheet(output, figures, settings, self._columns.averaged * (line is not None))
                is_subset = isinstance(self._asked, str) and not means_all(self._asked)
                self._rows = _done(self._sheet, weights, is_subset, out)
            if kept:
                kept.claim(self._settings, *_arguments(self._work), self._asked)
            dealt = [flop for flop in weights if self._matchups[flop]]
            to_solve = [flop for flop in dealt if (not kept.has(flop) if kept else flop not in self._rows)]
            to_read = [flop for flop in dealt if flop not in self._rows and kept and kept.has(flop)]
            with suppress(KeyboardInterrupt):
                for flop in weights:
                    if flop not in self._rows and not self._matchups[flop]:  # there is nothing to solve
                        self._add_solved(flop, {})
                for flops, step, place in (to_read, self._read, None), (to_solve, self._solve, cluster):
                    limits = Limits(len(flops))
                    bar = ProgressBar("flops", limits, progress and bool(flops))
                    with bar, self._job(flops, step, place) as job:
                        run(job, limits, [bar], cancel)
        return self._result()

    @contextmanager
    def _job(self, flops: list[Flop], step: Callable[[Flop], None], cluster: ClusterLike) -> Iterator[Job]:
        """Each of its steps does a flop: here, or else it is solved on a worker."""

        def take(number: int, row: FlopRow) -> None:
            self._add_solved(flops[number], row)

        if cluster is None or not flops:
            yield NumberedSteps.one_by_one(lambda number: step(flops[number]))
            return
        work, tasks = self._work, [(flop,) for flop in flops]
        with workers_of(cluster, work.threads) as workers, workers.gathering(solve_flop, work, tasks, take) as job:
            yield job

    def _read(self, flop: Flop) -> None:
        assert self._kept
        solution = load_postflop(path := self._kept.path(flop))
        if set(solution._spot.board) != flop:
            raise InputError(f"{path} holds a solution for another board. Remove it, and the flop is solved again.")
        self._add(flop, row_of(solution, self._work.line))

    def _solve(self, flop: Flop) -> None:
        self._add_solved(flop, solve_flop(self._work, flop))

    def _add_solved(self, flop: Flop, measured: FlopRow) -> None:
        bits = self._work.effort.bits
        for name, holds in ("halved", measured.get("bits", bits) != bits), ("unlocked", measured.get("lacks_a_lock")):
            if holds and name in self._warnings:
                notices.warning(self._warnings.pop(name), flop_text(flop))
        with uninterrupted():
            if self._kept and "file" in measured:
                self._kept.add(flop, measured["file"])
            self._add(flop, measured)
            self._solved += 1

    def _add(self, flop: Flop, measured: FlopRow) -> None:
        """Unless the file has the row already."""
        if flop not in self._rows:
            known = {FLOP: flop_text(flop), "weight": self._weights[flop], "matchups": self._matchups[flop]}
            with uninterrupted():
                self._rows[flop] = known | {name: measured.get(name) for name in self._columns.measured}
                if self._sheet:
                    self._sheet.add(self._rows[flop])

    def _result(self) -> Outcome:
        done, columns = [flop for flop in self._weights if flop in self._rows], self._columns
        rows, left = [self._rows[flop] for flop in done], len(self._weights) - len(done)
        shares = [row["weight"] * row["matchups"] * (row.get("reach", 1) or 0) for row in rows]
        boards = [
            BoardRow(row[FLOP], sorted(flop), share, columns.for_table(row))
            for flop, row, share in zip(done, rows, shares, strict=True)
        ]
        pot, mean = sum(columns.pattern.line.node.put_in), {}
        if any(shares):
            means = mean_of(boards, pot)
            mover = PLAYERS[columns.pattern.line.node.mover]
            found = {name: means.get(name, means.get(f"{mover} {name}")) for name in columns.averaged}
            mean = {name: figure for name, figure in found.items() if figure is not None}
        notes = [f"{left:,} of the flops are not done, so the groups are incomplete."] * bool(left)
        notes += ["The spot has locks."] * bool(self._work.options["locks"] or self._work.tendencies)
        subject = f"{len(done):,}{f' of {len(self._weights):,}' * bool(left)} flops"
        return Outcome(
            rows, mean, self._solved, left, BoardReport(FLOPS, subject, boards, str(columns.pattern), pot, notes)
        )


def _ranges(options: dict[str, Any]) -> Floats:
    plain = plain_options(OPTIONS | options | {"board": "2c2d2h"})  # which says what is missing
    return np.array([read_range(plain[name]) for name in PLAYERS])


def _require_suits_alike(spot: Postflop, ranges: Floats, locks: list[Lock | Tendency], line: Pattern) -> None:
    unlike = [name for name, weights in zip(PLAYERS, ranges, strict=True) if not treats_suits_alike(weights)]
    for text, hands, mix in locks:
        rows = [np.array(share) for _, share in mix if isinstance(share, tuple)]
        rows += [chosen * 1.0 for chosen in read_selection(hands).ranges]
        if not all(map(treats_suits_alike, rows)) or read_pattern(spot.root, [], text, spot.chip).names_suits:
            unlike.append("a lock")
    if unlike := unlike + ["the line"] * line.names_suits:
        raise InputError(
            f"These flops stand for all 22,100 only if ranges and locks treat all suits alike, and {unlike[0]} does "
            "not. List the flops instead."
        )


def _matchups(ranges: Floats, flop: Flop) -> float:
    """The weight of the pairs of hands that can be dealt beside the flop."""
    first, second = np.where(is_live(flop), ranges, 0)
    return float(first @ (unblocked(second) * (unblocked((second > 0) * 1.0) > 0)))


def _arguments(work: FlopWork) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options and the limits that are not at their defaults, as `batch` takes them."""
    options = work.options | {"board": None, "locks": (*work.options["locks"], *map(str, work.tendencies))}
    limits = {name: value for name, value in vars(work.effort).items() if value is not None and value is not USUAL_BITS}
    return {name: value for name, value in options.items() if value != OPTIONS[name]}, limits


def _settings(work: FlopWork, ranges: Floats) -> str:
    """Saved files hold this, so it leaves out options that are at their defaults: more may come."""
    spot, limits = _arguments(work)
    spot |= {"board": None} | dict(zip(PLAYERS, ranges.round(9).tolist(), strict=True))
    return "s" + digest([spot, limits | {"bits": work.effort.bits}], 11)


def _done(sheet: BatchSheet, weights: dict[Flop, float], is_subset: bool, path: PathLike | None) -> dict[Flop, FlopRow]:
    if is_subset and any(row["weight"] != weights.get(flop) for flop, row in sheet.rows.items()):
        raise InputError(f"{path} has other flops or weights than this subset. Each subset needs a file of its own.")
    rows: dict[Flop, FlopRow] = {}
    for flop in weights.keys() & sheet.rows.keys():
        row = rows[flop] = {FLOP: flop_text(flop), **sheet.rows[flop]}
        row["iterations"] = row["iterations"] and int(row["iterations"])
        if not np.isclose(row["weight"], weights[flop], rtol=1e-4, atol=0):
            raise InputError(
                f"{path} gives {row[FLOP]} the weight {row['weight']:g}, not {weights[flop]:g}. Change it there, or "
                "choose another file to write to."
            )
    return rows
