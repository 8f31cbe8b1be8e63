"""Exact answers for a game in which player and view pin down the whole state."""

from collections.abc import Iterable

import numpy as np

from regretless.core.alignment import StrategyLike, aligned
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.engines.engine import Evaluation
from regretless.engines.graph.induction import induce
from regretless.rules.nodes import Nodes
from regretless.support.arrays import Floats, payoff_range


class GraphForm:
    """Each state once. Values and best responses come by backward induction, in one pass each."""

    perfect_recall = True  # in effect, since the past cannot matter here
    forgetfulness: str | None = None
    hides_nothing = True

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.layout = Layout(nodes.views, nodes.machine, nodes.machine.players)
        self.infosets, self.size = nodes.views.rows, nodes.size
        self.largest_payoff, self.constant_sum = payoff_range(nodes.payoffs)

    def solve(self) -> Floats:
        """A subgame-perfect equilibrium, which shares each choice among the best actions."""
        return self._induce(np.zeros(self.layout.views.slots), range(self.layout.players))[0]

    def evaluate(self, strategy: StrategyLike) -> Evaluation:
        policy = aligned(strategy, self.layout)
        best = [self._induce(policy.probabilities, [player])[1][player] for player in range(self.layout.players)]
        return Evaluation(self._induce(policy.probabilities, [])[1], tuple(best), policy.unseen)

    def best_response(self, strategy: StrategyLike, player: int) -> tuple[Strategy, float]:
        choices, values = self._induce(aligned(strategy, self.layout).probabilities, [player])
        return Strategy._of_policy(Policy(self.layout, choices)), values[player]

    def _induce(self, probabilities: Floats, choosers: Iterable[int]) -> tuple[Floats, tuple[float, ...]]:
        choices = probabilities.copy()
        return choices, induce(self.nodes, choices, np.isin(range(self.layout.players), list(choosers)))
