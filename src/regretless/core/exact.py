"""The engine of any algorithm that gets its answer in one step."""

from collections.abc import Callable

import numpy as np

from regretless.core.arrays import Floats
from regretless.core.policy import Layout
from regretless.core.whole_game import WholeGameEngine


class ExactEngine(WholeGameEngine):
    def __init__(self, layout: Layout, solve: Callable[[], Floats]) -> None:
        super().__init__(layout, {"strategy_sums": np.zeros(layout.views.slots)})
        self._solve = solve

    @property
    def finished(self) -> bool:  # type: ignore[override]
        return self.iterations > 0

    def advance(self, count: int) -> None:
        self._tables["strategy_sums"] = self._solve()
        self.iterations = 1
