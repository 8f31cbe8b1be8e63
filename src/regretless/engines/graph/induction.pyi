import numpy as np
from numpy.typing import NDArray

from regretless.rules.nodes import Nodes
from regretless.support.arrays import Floats

def induce(game: Nodes, offsets: Floats, policy: Floats, choosing: NDArray[np.bool_]) -> tuple[float, ...]: ...
def terminal_reach(game: Nodes, policy: Floats) -> Floats: ...
