"""What the engines that hold a number for every view and action of a game have in common."""

import numpy as np

from regretless.core.arrays import Arrays, nested, normalised, under
from regretless.core.engine import Engine
from regretless.core.errors import FormatError
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.core.table import Table, as_ratios


class WholeGameEngine(Engine):
    threads = 1

    def __init__(self, layout: Layout, tables: Arrays) -> None:
        """`tables` is all of the engine's state. Its "strategy_sums", and any "regrets", are by slot."""
        self.iterations = 0
        self._layout, self._tables = layout, tables

    def strategy(self) -> Strategy:
        return average_strategy(self._layout, self._tables)

    def table(self) -> Table:
        return regret_table(self._layout, self._tables)

    def arrays(self) -> Arrays:
        return nested("views", self._layout.views.arrays()) | self._tables

    def restore(self, arrays: Arrays, iterations: int) -> None:
        ours, saved = self._layout.views.arrays(), under("views", arrays)
        if not all(np.array_equal(saved[name], ours[name]) for name in ("keys", "seats", "firsts")):
            raise FormatError("its views are not those of this game")
        for name, table in self._tables.items():
            if (arrays[name].shape, arrays[name].dtype) != (table.shape, table.dtype):
                raise FormatError("its tables do not fit its views")
        self._tables = {name: arrays[name] for name in self._tables}
        self.iterations = iterations


def average_strategy(layout: Layout, tables: Arrays) -> Strategy:
    sums, firsts = tables["strategy_sums"], layout.views.firsts
    return Strategy._of_policy(Policy(layout, normalised(sums, firsts)))


def regret_table(layout: Layout, tables: Arrays) -> Table:
    columns: Arrays = {name: tables[name].copy() for name in ("regrets", "strategy_sums") if name in tables}
    if any(column.shape != (layout.views.slots,) or not np.isfinite(column.sum()) for column in columns.values()):
        raise FormatError("its tables do not fit its views")
    return Table(columns, layout, as_ratios)
