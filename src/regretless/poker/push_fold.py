"""Push/fold charts."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any

import numpy as np

from regretless.api.solving import solve
from regretless.cards.deck import CLASS_OF_HAND, CLASS_SIZES, CLASSES
from regretless.cards.heads_up import class_matchups
from regretless.cards.ranges import Range
from regretless.display.charts import Cell, Chart, Charted, figures_text, hands_text
from regretless.games.registry import built_in
from regretless.support.arrays import Floats
from regretless.support.checks import iterated, positive
from regretless.support.errors import InputError
from regretless.support.stopping import stoppable
from regretless.support.warning import warn_caller
from regretless.training.solution import Solution

MOST_STACKS = 2000
_DECIMALS = 2  # of a frequency; finer than this is what an unfinished solve leaves behind


@dataclass(frozen=True)
class PushFold(Charted):
    """The result of `rl.push_fold`. Amounts are in big blinds. It draws itself in Jupyter.

    Attributes
    ----------
    stack, ante
        As given.
    value
        The small blind's expected winnings.
    exploitability
        What a player gains by a best response, averaged over the two.
    shove, call
        The share of all hands with which the small blind goes all in, and with which the big blind calls.
    shove_range, call_range
        Those hands, as `rl.cards.Range`.
    shove_gains, call_gains
        By class of hand, such as "A5s": what going all in wins beyond folding, against the other player's strategy.
    solution
        The `Solution` behind these figures.
    """

    stack: float
    ante: float
    value: float
    exploitability: float
    shove: float
    call: float
    shove_range: Range
    call_range: Range
    shove_gains: dict[str, float] = field(repr=False)
    call_gains: dict[str, float] = field(repr=False)
    solution: Solution = field(repr=False)

    def _charts(self) -> list[Chart]:
        sides = [
            (f"Small blind shoves {self.shove:.1%}", self.shove_range, self.shove_gains),
            (f"Big blind calls {self.call:.1%}", self.call_range, self.call_gains),
        ]
        return [
            Chart(
                title,
                [Cell(share, f"{gains[name]:+.2f}") for name, share in zip(CLASSES, _by_class(hands), strict=True)],
            )
            for title, hands, gains in sides
        ]

    def _caption(self) -> str:
        ante = f", ante {self.ante:g}" if self.ante else ""
        return (
            f"{self.stack:g} big blinds{ante}, by {self.solution.algorithm}: exploitability "
            f"{self.exploitability:.2g}. Figures are the gain over folding, in big blinds."
        )


@dataclass(frozen=True)
class PushFoldTable(Charted):
    """The result of `rl.push_fold_table`. It draws itself in Jupyter.

    Attributes
    ----------
    stacks, ante
        In big blinds. The stacks are in rising order.
    exploitability
        The largest of any stack.
    shove, call
        By class of hand: the lowest and highest of each run of stacks at which it is played at least half of the time.
    """

    stacks: tuple[float, ...] = field(repr=False)
    ante: float
    exploitability: float
    shove: dict[str, list[tuple[float, float]]] = field(repr=False)
    call: dict[str, list[tuple[float, float]]] = field(repr=False)

    def _charts(self) -> list[Chart]:
        return [self._chart("Small blind shoves up to", self.shove), self._chart("Big blind calls up to", self.call)]

    def _chart(self, title: str, runs: dict[str, list[tuple[float, float]]]) -> Chart:
        cells, notes = [], []
        for name, own in runs.items():
            share = sum(low <= stack <= high for low, high in own for stack in self.stacks) / len(self.stacks)
            if len(own) > 1 or (own and own[0][0] > self.stacks[0]):
                notes.append(f"* {name}: {', '.join(_span(*run) for run in own)}")
                cells.append(Cell(share, "*"))
            else:
                cells.append(Cell(share, f"{own[0][1]:g}{'+' * (share == 1)}" if own else "-"))
        return Chart(title, cells, notes)

    def _caption(self) -> str:
        return (
            f"{len(self.stacks)} stacks from {self.stacks[0]:g} to {self.stacks[-1]:g} big blinds, ante "
            f"{self.ante:g}: exploitability at most {self.exploitability:.2g}."
        )


def push_fold(stack: float = 10, ante: float = 0, algorithm: str | None = None, **options: Any) -> PushFold:
    """Solve heads-up hold'em in which the small blind goes all in or folds.

    Parameters
    ----------
    stack
        Each player's big blinds, before posting.
    ante
        Each player's, in big blinds.
    algorithm
        By default "dcfr+".
    **options
        Any keywords of `rl.solve`. With no algorithm and no limit, the target is 1e-6 big blinds.

    Returns
    -------
    PushFold
        Both ranges, and each hand's gain over folding.
    """
    game = built_in("push_fold", stack=stack, ante=ante)
    if algorithm is None and all(options.get(limit) is None for limit in ("target", "iterations", "seconds")):
        options["target"] = 1e-6
    solution = solve(game, algorithm, **options)
    shoves, calls = (
        np.array([solution.strategy._tables[seat][f"{blind}:{name}"][action] for name in CLASSES])
        for seat, (blind, action) in enumerate([("SB", "shove"), ("BB", "call")])
    )
    shove_gains, call_gains = _gains(float(stack), float(ante), shoves, calls)
    return PushFold(
        stack=float(stack),
        ante=float(ante),
        value=solution.value[0],
        exploitability=solution.exploitability or 0.0,
        shove=float(shoves @ CLASS_SIZES / 1326),
        call=float(calls @ CLASS_SIZES / 1326),
        shove_range=Range(shoves.round(_DECIMALS)[CLASS_OF_HAND]),
        call_range=Range(calls.round(_DECIMALS)[CLASS_OF_HAND]),
        shove_gains=dict(zip(CLASSES, shove_gains.tolist(), strict=True)),
        call_gains=dict(zip(CLASSES, call_gains.tolist(), strict=True)),
        solution=solution,
    )


def push_fold_table(
    stacks: Iterable[float], ante: float = 0, algorithm: str | None = None, **options: Any
) -> PushFoldTable:
    """Solve push/fold for many stacks, and gather those at which each hand is played.

    Parameters
    ----------
    stacks
        Up to 2,000 of them, in big blinds.
    ante
        Each player's, in big blinds.
    algorithm
        By default "dcfr+".
    **options
        Any keywords of `rl.solve`. With no algorithm and no limit, the target is 1e-6 big blinds.

    Returns
    -------
    PushFoldTable
        For each hand, its runs of stacks.
    """
    listed = islice(iterated(stacks, "a list of stacks"), 10 * MOST_STACKS)
    ordered = sorted({round(positive("stack", stack), 9) for stack in listed})
    if not 0 < len(ordered) <= MOST_STACKS:
        raise InputError(f"A table has 1 to {MOST_STACKS:,} stacks.")
    if len(ordered) > 1 and options.get("out") is not None:
        warn_caller("Every stack is saved to the one file `out`, which keeps the last.")
    results = []
    with stoppable() as cancel:
        for stack in ordered:
            result = push_fold(stack, ante, algorithm, **options)
            if result.solution.stopped_by != "interrupt":
                results.append(result)
            if cancel.is_set():
                break
    if not results:
        raise KeyboardInterrupt
    if len(results) < len(ordered):
        warn_caller(f"It was stopped after {len(results):,} of {len(ordered):,} stacks.")
        ordered = ordered[: len(results)]
    shove, call = (
        {name: _runs(ordered, shares) for name, shares in zip(CLASSES, np.transpose(side), strict=True)}
        for side in ([_by_class(one.shove_range) for one in results], [_by_class(one.call_range) for one in results])
    )
    return PushFoldTable(tuple(ordered), float(ante), max(one.exploitability for one in results), shove, call)


def stack_text(result: PushFold) -> str:
    parts = []
    for chart, hands in zip(result._charts(), (result.shove_range, result.call_range), strict=True):
        parts.append(f"{chart.title}: {hands}\n\n{hands_text(chart)}")
        parts.append(f"Gain over folding, in big blinds (suited hands above the diagonal)\n{figures_text(chart)}")
    return "\n\n".join([*parts, str(result.solution)])


def table_text(table: PushFoldTable) -> str:
    parts = [f"{chart.title} (suited hands above the diagonal)\n{figures_text(chart)}" for chart in table._charts()]
    return "\n\n".join([*parts, table._caption()])


def _gains(stack: float, ante: float, shoves: Floats, calls: Floats) -> tuple[Floats, Floats]:
    odds, equities = class_matchups()
    showdown = stack * (2 * equities - 1)
    shoved = np.average(calls * showdown + (1 - calls) * (1 + ante), axis=1, weights=odds)
    facing = odds * (shoves if shoves.any() else np.ones(169))[:, None]  # with no shove to face, any two cards
    return shoved + 0.5 + ante, np.average(-showdown, axis=0, weights=facing) + 1 + ante


def _by_class(hands: Range) -> list[float]:
    return (np.bincount(CLASS_OF_HAND, hands.weights) / CLASS_SIZES).tolist()  # type: ignore[no-any-return]


def _span(low: float, high: float) -> str:
    return f"{low:g}" if low == high else f"{low:g} to {high:g}"


def _runs(stacks: list[float], shares: Floats) -> list[tuple[float, float]]:
    groups = groupby(zip(stacks, shares >= 0.5, strict=True), key=lambda pair: pair[1])
    return [(run[0][0], run[-1][0]) for played, (*run,) in groups if played]
