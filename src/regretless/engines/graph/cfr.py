"""The CFR family on a graph of states. passes.pyx has the iteration, and core/update.pxd the rules."""

import numpy as np

from regretless.core.update_rules import UpdateRule
from regretless.engines.graph.form import GraphForm
from regretless.engines.graph.passes import GraphPasses
from regretless.engines.whole_game import WholeGameEngine
from regretless.support.arrays import Arrays, normalised


class GraphCfr(WholeGameEngine):
    """Owns a run's arrays: cumulative regrets, strategy sums and the current policy, all by slot."""

    def __init__(self, form: GraphForm, rule: UpdateRule) -> None:
        views = form.layout.views
        uniform = normalised(np.zeros(views.slots), views.firsts)
        tables = {"regrets": np.zeros(views.slots), "strategy_sums": np.zeros(views.slots), "current": uniform}
        super().__init__(form.layout, tables)
        self._form, self._rule = form, rule
        self._bind()

    def _bind(self) -> None:
        rule, offsets = self._rule, np.array(self._form.payoff_sizes.offsets)
        self._passes = GraphPasses(self._form.graph, rule.fields(), rule.tie, offsets, *self._tables.values())

    def advance(self, count: int) -> None:
        self._passes.run(self.iterations, count)
        self.iterations += count

    def restore(self, arrays: Arrays, iterations: int) -> None:
        super().restore(arrays, iterations)
        self._bind()
