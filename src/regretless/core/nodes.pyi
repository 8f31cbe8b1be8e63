import numpy as np
from numpy.typing import NDArray

from regretless.core.arrays import Floats
from regretless.core.machine import Machine
from regretless.core.views import Views

class Nodes:
    machine: Machine
    views: Views
    size: int
    endings: int
    table: NDArray[np.void]
    payoffs: Floats
    def history(self, index: int) -> str: ...
    def digest(self) -> str: ...
