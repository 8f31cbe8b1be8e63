"""The CFR family on a whole tree."""

import numpy as np

from regretless.core.arrays import Arrays, Floats, nested, normalised, row_sums, under
from regretless.core.engine import Engine
from regretless.core.errors import FormatError
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.core.table import Table, as_ratios
from regretless.core.update_rules import UpdateRule
from regretless.tree.form import TreeForm
from regretless.tree.seat import Iterator


class TreeCfr(Engine):
    threads = 1

    def __init__(self, form: TreeForm, rule: UpdateRule) -> None:
        self.iterations = 0
        self._form, self._rule = form, rule
        views = form.layout.views
        uniform = normalised(np.zeros(views.slots), views.firsts)
        self._bind(np.zeros(views.slots), np.zeros(views.slots), form.by_sequence(uniform))

    def _bind(self, regrets: Floats, sums: Floats, policy: Floats) -> None:
        self._regrets, self._sums, self._policy = regrets, sums, policy
        self._iterator = Iterator(self._rule.fields(), self._form.seats, self._form.slots, regrets, sums, policy)

    def advance(self, count: int) -> None:
        self._iterator.run(self.iterations, count)
        self.iterations += count

    def strategy(self) -> Strategy:
        return average_strategy(self._form.layout, self._sums)

    def table(self) -> Table:
        return regret_table(self._form.layout, self._regrets.copy(), self._sums.copy())

    def arrays(self) -> Arrays:
        views = nested("views", self._form.layout.views.arrays())
        return {**views, "regrets": self._regrets, "strategy_sums": self._sums, "current": self._policy}

    def restore(self, arrays: Arrays, iterations: int) -> None:
        ours, saved = self._form.layout.views.arrays(), under("views", arrays)
        if not all(np.array_equal(saved[name], ours[name]) for name in ("keys", "seats", "firsts")):
            raise FormatError("its views are not those of this game")
        tables = [arrays[name] for name in ("regrets", "strategy_sums", "current")]
        for table, like in zip(tables, (self._regrets, self._sums, self._policy), strict=True):
            if (table.shape, table.dtype) != (like.shape, like.dtype):
                raise FormatError("its tables have the wrong size")
        self._bind(*tables)
        self.iterations = iterations


def average_strategy(layout: Layout, sums: Floats) -> Strategy:
    firsts = layout.views.firsts
    return Strategy._of_policy(Policy(layout, normalised(sums, firsts), visits=row_sums(sums, firsts)))


def regret_table(layout: Layout, regrets: Floats, sums: Floats) -> Table:
    return Table({"regrets": regrets, "strategy_sums": sums}, layout, as_ratios)
