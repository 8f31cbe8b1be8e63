from typing import Any

from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Floats

class GraphPasses:
    def __init__(
        self,
        graph: StateGraph,
        rule: dict[str, Any],
        tie: float,
        offsets: Floats,
        regrets: Floats,
        strategy_sums: Floats,
        policy: Floats,
    ) -> None: ...
    def run(self, done: int, count: int) -> None: ...
