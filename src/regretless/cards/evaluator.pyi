import numpy as np
from numpy.typing import NDArray

def evaluate_rows(hands: NDArray[np.uint8], strengths: NDArray[np.uint16]) -> int: ...
