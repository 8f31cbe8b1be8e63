import numpy as np
from numpy.typing import NDArray

from regretless.core.arrays import Floats
from regretless.core.nodes import Nodes

def induce(game: Nodes, policy: Floats, choosing: NDArray[np.bool_]) -> tuple[float, ...]: ...
