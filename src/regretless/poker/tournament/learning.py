"""CFR, with each iteration's counterfactual values estimated from a batch of deals.

Iteration t's regrets weigh t, as in Linear CFR (Brown and Sandholm 2019), and its strategy weighs t³ in the average.
"""

import numpy as np

from regretless.cards.deck import CLASSES
from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import all_nodes, decisions
from regretless.poker.tournament.evaluation import Evaluator, action_shares, deals_by_node, rough_reach
from regretless.support.arrays import Floats
from regretless.support.run_loop import Job

GROWING_FOR = 200  # iterations. Until then a batch grows as its weight does, so that every deal counts alike
_DEALS_A_SEAT = 50  # in the first
_AVERAGING_POWER = 3
_MOST_ROUNDED = 0.05
_DIED_OUT = 2e-4  # of all hands


class Learning(Job):
    """The odd and the even seats take turns to update. `locks` has the frequencies that are fixed, by node."""

    def __init__(self, setup: Setup, locks: dict[int, Floats], evaluator: Evaluator) -> None:
        self._evaluator, self._seats = evaluator, setup.seats
        self._is_free = decisions(setup).copy()
        self._current = np.where(self._is_free[:, None], 0.5, np.ones(len(CLASSES)))
        for node, frequencies in locks.items():
            self._current[node], self._is_free[node] = frequencies, False
        is_odd = np.array([node.seat % 2 for node in all_nodes(setup.seats)], bool)
        self._turns = [turn for turn in (self._is_free & ~is_odd, self._is_free & is_odd) if turn.any()]
        self._regrets = [np.zeros((2, turn.sum(), len(CLASSES))) for turn in self._turns]  # of folding; of going all in
        self._average, self._total_weight = self._current.copy(), 0.0
        self._iterations = self.deals = 0

    @property
    def done(self) -> int:
        return self._iterations

    def finished(self) -> bool:
        return not self._turns

    def advance(self, most: int, seconds_left: float) -> None:
        t = self._iterations = self._iterations + 1
        deals = deals_by_node(self._average, self._is_free, _DEALS_A_SEAT * self._seats * min(t, GROWING_FOR))
        for turn, regrets in zip(self._turns, self._regrets, strict=True):
            gain = self._evaluator.sums(self._current, deals * turn).gain[turn] * (t / self._scales()[turn, None])
            current = self._current[turn]
            regrets[0] -= current * gain
            regrets[1] += (1 - current) * gain
            # Flooring the regrets themselves, as CFR+ does, is far quicker with exact values. With noise it is slower.
            positive = np.maximum(regrets, 0, out=regrets if self._evaluator.is_exact else None)
            total = positive[0] + positive[1]
            self._current[turn] = np.divide(positive[1], total, out=current, where=total > 0)
        self.deals += int(deals.sum())
        self._total_weight += t**_AVERAGING_POWER
        self._average += (self._current - self._average) * (t**_AVERAGING_POWER / self._total_weight)

    def _scales(self) -> Floats:
        """What each node's regrets are divided by: about its reach, which changes slowly.

        Otherwise a rare node would go by the first iterations, whose loose ranges got to it far more often. Past an
        action that has died out, all iterations count alike, so that play there answers a slip by any two cards.
        """
        usual = action_shares(self._average)
        return rough_reach(np.where(usual < _DIED_OUT, action_shares(self._current), usual))

    def strategy(self) -> Floats:
        """The average, less the traces of actions that were taken only in the first iterations, or by luck."""
        trace = min(_MOST_ROUNDED, 10 / max(self._iterations, 1))
        pure = self._average.round()
        is_trace = self._is_free[:, None] & (np.abs(self._average - pure) < trace)
        return np.where(is_trace, pure, self._average)
