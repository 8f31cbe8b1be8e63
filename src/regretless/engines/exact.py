"""The engine of any algorithm that gets its answer in one step."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial

import numpy as np

from regretless.core.policy import Layout
from regretless.engines.whole_game import WholeGameEngine
from regretless.support.arrays import Floats
from regretless.support.run_loop import SLICE_SECONDS
from regretless.support.threads import in_background


class ExactEngine(WholeGameEngine):
    """The step cannot be cut into slices, so it runs on a thread of its own while the run loop keeps watch."""

    def __init__(self, layout: Layout, solve: Callable[[], Floats]) -> None:
        super().__init__(layout, {"strategy_sums": np.zeros(layout.views.slots)})
        self._solve = solve
        self._answer: Future[Floats] | None = None

    def finished(self) -> bool:
        return self.iterations > 0

    def advance(self, count: int) -> None:
        if self._answer is None:
            answer: Future[Floats] = Future()
            in_background(partial(self._work, answer))
            self._answer = answer
        if wait([self._answer], SLICE_SECONDS).done:
            self._tables["strategy_sums"] = self._answer.result()
            self.iterations = 1

    def _work(self, answer: Future[Floats]) -> None:
        try:
            answer.set_result(self._solve())
        except Exception as error:
            answer.set_exception(error)
