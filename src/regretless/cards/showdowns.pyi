from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from regretless.support.arrays import Floats

BOARDS_AT_ONCE: int

class _Sums(TypedDict):
    deals: float
    w: float
    ww: float
    wx: list[float]
    wwx: list[float]
    wwxx: list[float]

class Completions:
    boards: NDArray[np.uint8]
    counts: NDArray[np.uint8]
    def __init__(self, board: Sequence[int], dead: Sequence[int], kinds: Sequence[int]) -> None: ...

class EveryDeal:
    def __init__(self, weights: Floats) -> None: ...
    def count(self, most_deals: int, most_looks: int) -> list[int] | None: ...
    def pots(self, boards: NDArray[np.uint8], weights: Floats) -> Floats: ...

class RandomDeals:
    sums: _Sums
    def __init__(self, weights: Floats, board: Sequence[int], seed: int, by_importance: bool) -> None: ...
    def play(self, first: int, stop: int, most_deals: float) -> None: ...
