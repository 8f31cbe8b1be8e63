"""The CFR family on a whole tree. iteration.pxi has the iteration, and core/update.pxd the rules."""

import numpy as np

from regretless.core.update_rules import UpdateRule
from regretless.engines.tree.form import SequenceForm
from regretless.engines.tree.treeplex import AlternatingCfr
from regretless.engines.whole_game import WholeGameEngine
from regretless.support.arrays import Arrays, all_between, normalised
from regretless.support.errors import FormatError


class TreeCfr(WholeGameEngine):
    """Owns a run's arrays: cumulative regrets and strategy sums by slot, and the current policy by sequence."""

    def __init__(self, form: SequenceForm, rule: UpdateRule) -> None:
        views = form.layout.views
        uniform = form.by_sequence(normalised(np.zeros(views.slots), views.firsts))
        tables = {"regrets": np.zeros(views.slots), "strategy_sums": np.zeros(views.slots), "current": uniform}
        super().__init__(form.layout, tables)
        self._form, self._rule = form, rule
        self._bind()

    def _bind(self) -> None:
        """Hand the arrays to the kernel, which changes them in place."""
        rule, form = self._rule, self._form
        self._cfr = AlternatingCfr(rule.fields(), rule.tie, form.seats, form.slots, *self._tables.values())

    def advance(self, count: int) -> None:
        self._cfr.run(self.iterations, count)
        self.iterations += count

    def restore(self, arrays: Arrays, iterations: int) -> None:
        super().restore(arrays, iterations)
        if not all_between(self._tables["current"], 0, 1 + 1e-9):
            raise FormatError("its current strategy is out of range")
        self._bind()
