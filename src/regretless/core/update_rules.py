"""A rule of the CFR family is a setting of the one update in update.pxd. The registry of algorithms names them."""

import math
from dataclasses import dataclass
from typing import Any

RANGES = {"alpha": (-10, 10), "beta": (-10, 10), "gamma": (0, 20), "optimism": (0, 2)}  # of what users may set
FLOORED = -math.inf  # as beta: negative regrets are dropped
TIE = 2.0**-50  # as tie: a few last places


@dataclass(frozen=True)
class UpdateRule:
    """The fields of `UpdateParameters` in update.pxd, which explains them, and `tie`. The defaults are plain CFR's.

    Regret matching ignores scale. So where actions are equally good, and the formula plays them uniformly, a regret of
    1e-17 left by rounding makes the policy pure. On a tree, values that differ by at most the share `tie` are equal.
    """

    alpha: float = math.inf
    beta: float = math.inf
    gamma: float = 0.0
    optimism: float = 0.0
    linear: bool = False
    discount_first: bool = False
    strict: bool = False
    tie: float = 0.0

    def fields(self) -> dict[str, Any]:
        return dict(vars(self))
