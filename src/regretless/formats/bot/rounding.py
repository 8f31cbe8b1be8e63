"""A strategy with its probabilities rounded to whole weights."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from regretless.core.labels import Label
from regretless.core.spelling import like
from regretless.core.strategy import Strategy, require_listable
from regretless.support.arrays import Floats, Ints, normalised, spread


class Row(NamedTuple):
    table: int  # among the strategy's distinct ones
    view: Label
    weights: dict[Label, int] | None  # None where play is uniform


class Rounded:
    """A row that is uniform to within half a unit becomes just that, so that a file can leave it out.

    Only rows that an engine made are known to list every action. In others, equal shares need not be uniform play.
    """

    def __init__(self, strategy: Strategy, digits: int) -> None:
        tables = strategy._distinct_tables()
        self.tables = tables if len(tables) == 1 else list(strategy._tables)
        for table in self.tables:
            require_listable(table)
        self._policy = policy = strategy._policy
        if policy:
            firsts, exact = policy.layout.views.firsts, policy.probabilities
        else:
            self._listed = [(at, *item) for at, table in enumerate(self.tables) for item in table.items()]
            firsts = np.cumsum([0, *(len(mix) for _, _, mix in self._listed)])
            exact = np.array([share for _, _, mix in self._listed for share in mix.values()])
        self.rows, self.total = len(firsts) - 1, 10**digits
        self._firsts, self._weights = firsts, _whole_weights(exact, firsts, self.total)
        self._is_uniform = np.zeros(self.rows, bool)
        if self.rows and not any(isinstance(table, dict) for table in self.tables):
            distance = np.abs(exact - spread(1 / np.diff(firsts), firsts))
            self._is_uniform = np.maximum.reduceat(distance, firsts[:-1]) <= 0.5 / self.total
        self._played = normalised(np.where(spread(self._is_uniform, firsts), 1.0, self._weights), firsts)
        self.largest_change = float(np.abs(self._played - exact).max(initial=0))

    def strategy(self) -> Strategy:
        if self._policy:
            return Strategy._of_policy(replace(self._policy, probabilities=self._played))
        shares, rows = iter(self._played.tolist()), iter(self._listed)
        tables = [
            like(
                table, ((view, like(mix, zip(mix, shares, strict=False))) for _, view, mix in islice(rows, len(table)))
            )
            for table in self.tables
        ]
        return Strategy._of_tables(tables)

    def __iter__(self) -> Iterator[Row]:
        for row in range(self.rows):
            if self._policy:
                layout = self._policy.layout
                table = layout.views.seats.item(row)
                view, actions = layout.view_label(row), layout.action_labels(row)
            else:
                table, view, mix = self._listed[row]
                actions = list(mix)
            weights = self._weights[self._firsts[row] : self._firsts[row + 1]].tolist()
            yield Row(table, view, None if self._is_uniform[row] else dict(zip(actions, weights, strict=True)))


def _whole_weights(probabilities: Floats, firsts: Ints, total: int) -> Ints:
    """Each row's add up to `total`. All are rounded down, and the units left over go to the largest remainders."""
    if not len(probabilities):
        return np.zeros(0, int)
    remainders, weights = np.modf(probabilities * total)
    rows = spread(np.arange(len(firsts) - 1), firsts)
    ranks = np.empty(len(weights), int)
    ranks[np.lexsort((-remainders, rows))] = np.arange(len(weights)) - firsts[rows]
    whole: Ints = (weights + (ranks < (total - np.add.reduceat(weights, firsts[:-1]))[rows])).astype(int)
    return whole
