"""The CFR family on a whole tree. iteration.pxi has the iteration, and core/update.pxd the rules."""

import numpy as np

from regretless.core.update_rules import UpdateRule
from regretless.engines.tree.form import SequenceForm
from regretless.engines.tree.treeplex import AlternatingCfr
from regretless.engines.whole_game import WholeGameEngine
from regretless.support.arrays import Arrays, all_between, normalised
from regretless.support.errors import FormatError

LONGEST_WARM_UP = 12  # iterations; after more, a regret could underflow
_FORGOTTEN = 1e-12


class TreeCfr(WholeGameEngine):
    """Owns a run's arrays: cumulative regrets and strategy sums by slot, and the current policy by sequence.

    The first policy is uniform, so it pays every penalty, and leaves regrets of that size. They would take millions of
    iterations to outweigh. So each iteration of a `warm_up` shrinks the regrets to next to nothing, which keeps the
    policy as it is.
    """

    def __init__(self, form: SequenceForm, rule: UpdateRule, warm_up: int = 0) -> None:
        views = form.layout.views
        uniform = form.by_sequence(normalised(np.zeros(views.slots), views.firsts))
        tables = {"regrets": np.zeros(views.slots), "strategy_sums": np.zeros(views.slots), "current": uniform}
        super().__init__(form.layout, tables)
        self._form, self._rule, self._warm_up = form, rule, warm_up
        self._bind()

    def _bind(self) -> None:
        """Hand the arrays to the kernel, which changes them in place."""
        rule, form = self._rule, self._form
        self._cfr = AlternatingCfr(rule.fields(), rule.tie, form.seats, form.slots, *self._tables.values())

    def advance(self, count: int) -> None:
        end = self.iterations + count
        while self.iterations < min(end, self._warm_up):
            self._cfr.run(self.iterations, 1)
            self._tables["regrets"] *= _FORGOTTEN
            self.iterations += 1
        self._cfr.run(self.iterations, end - self.iterations)
        self.iterations = end

    def restore(self, arrays: Arrays, iterations: int) -> None:
        super().restore(arrays, iterations)
        if not all_between(self._tables["current"], 0, 1 + 1e-9):
            raise FormatError("its current strategy is out of range")
        self._bind()
