"""What some hands must do at one decision, and what others may not."""

from typing import NamedTuple

import numpy as np

from regretless.support.arrays import Floats


class NodeLock(NamedTuple):
    """Both are [action][hand]. A hand has either a fixed mix or some allowed actions, and only zeros in the other."""

    fixed: Floats
    allowed: Floats  # 1 or 0

    def laid_over(self, weights: Floats) -> Floats:
        """What play is in proportion to, from a table's weights. kernel/rows.pxi does the same."""
        weights = weights * self.allowed
        return np.asarray(np.where(weights.any(axis=0), weights, self.allowed) + self.fixed)

    def best_of(self, action_values: Floats) -> Floats:
        """Each hand's value under a best response."""
        best = np.where(self.allowed > 0, action_values, -np.inf).max(axis=0)
        return np.asarray(np.where(self.allowed.any(axis=0), best, (self.fixed * action_values).sum(axis=0)))
