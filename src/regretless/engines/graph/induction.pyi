import numpy as np
from numpy.typing import NDArray

from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Floats, Ints

class Induction:
    has_settled: bool
    at_start: tuple[float, ...]
    def __init__(self, graph: StateGraph, offsets: Floats, policy: Floats, choosing: NDArray[np.bool_]) -> None: ...
    def run(self) -> None: ...
    def run_on_cycles(self, order: Ints, starts: Ints) -> None: ...

def terminal_reach(graph: StateGraph, policy: Floats) -> Floats: ...
