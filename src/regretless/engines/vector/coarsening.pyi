import numpy as np
from numpy.typing import NDArray

from regretless.support.arrays import Floats, Ints

def round_mixes(rows: NDArray[np.float32], firsts: Ints, parts: int) -> None: ...
def drop_rare_sizes(
    rows: NDArray[np.float32],
    firsts: Ints,
    parents: Ints,
    sizes: Floats,
    is_kept: NDArray[np.uint8],
    reaches: NDArray[np.float32],
    least: float,
) -> None: ...
