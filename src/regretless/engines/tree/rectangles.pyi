import numpy as np
from numpy.typing import NDArray

from regretless.engines.tree.memory_sets import MemorySets
from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Floats, Ints

class RectangleFinder:
    done: int
    total: int
    size_in_bytes: int
    first: MemorySets
    second: MemorySets
    def __init__(self, graph: StateGraph, payoffs: Floats, depths: Ints) -> None: ...
    def advance(self, rectangles: int) -> None: ...
    def matrices(self) -> list[NDArray[np.void]]: ...
