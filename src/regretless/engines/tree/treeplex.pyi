from collections.abc import Sequence
from typing import Any

from regretless.engines.tree.payoffs import Payoffs
from regretless.support.arrays import Floats, Ints

class Treeplex:
    start: int
    stop: int
    root: int
    def __init__(self, counts: Ints, parents: Ints, start: int, root: int) -> None: ...

class DecisionProblem:
    treeplex: Treeplex
    payoffs: Payoffs
    first_slot: int
    stop_slot: int
    def __init__(self, treeplex: Treeplex, payoffs: Payoffs, first_slot: int, stop_slot: int) -> None: ...
    def realise(self, policy: Floats, reach: Floats) -> None: ...
    def evaluate(self, reach: Floats, values: Floats, response: Floats | None = None) -> tuple[float, float]: ...

class AlternatingCfr:
    reach: Floats
    values: Floats
    def __init__(
        self,
        rule: dict[str, Any],
        tie: float,
        problems: Sequence[DecisionProblem],
        slots: Ints | None,
        regrets: Floats,
        strategy_sums: Floats,
        policy: Floats,
    ) -> None: ...
    def learn(self, player: int, iteration: int) -> None: ...
    def run(self, done: int, count: int) -> None: ...
