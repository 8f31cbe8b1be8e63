import numpy as np
from numpy.typing import NDArray

from regretless.core.machine import Machine
from regretless.core.views import Views
from regretless.support.arrays import Floats

class Nodes:
    machine: Machine
    views: Views
    size: int
    terminals: int
    array: NDArray[np.void]
    payoffs: Floats
    def history(self, index: int) -> str: ...
    def influence(self, player: int) -> float: ...
    def merge_by_future(self) -> bool: ...
    def digest(self) -> str: ...

def influence_over(game: Nodes, states: NDArray[np.void], targets: NDArray[np.int32], player: int) -> float: ...

class NodeMachine(Machine):
    def __init__(self, tree: Nodes) -> None: ...
