"""Exact answers for a game in which player and view pin down the whole state."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from regretless.core.alignment import StrategyLike, aligned
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.engines.engine import Evaluation
from regretless.engines.graph.induction import induce, terminal_reach
from regretless.engines.payoff_sizes import PayoffSizes, Scale
from regretless.rules.nodes import Nodes
from regretless.support.arrays import Floats, is_constant_sum


class GraphForm:
    """Each state once. Values and best responses come by backward induction, in one pass each."""

    perfect_recall = True  # in effect, since the past cannot matter here
    forgetfulness: str | None = None
    hides_nothing = True

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.layout = Layout(nodes.views, nodes.machine, nodes.machine.players)
        self.infosets, self.size = nodes.views.rows, nodes.size
        self.payoff_sizes, self.constant_sum = PayoffSizes.of_nodes(nodes), is_constant_sum(nodes.payoffs)

    def solve(self) -> Floats:
        """A subgame-perfect equilibrium, which shares each choice among the best actions."""
        return self._induce(np.zeros(self.layout.views.slots), range(self.layout.players))[0]

    def evaluate(self, strategy: StrategyLike) -> Evaluation:
        policy = aligned(strategy, self.layout)
        best = [self._induce(policy.probabilities, [player])[1][player] for player in range(self.layout.players)]
        value = self._induce(policy.probabilities, [])[1]
        reach = partial(terminal_reach, self.nodes, policy.probabilities)
        return Evaluation.of_centred(value, best, policy.unseen, self.payoff_sizes, reach)

    def in_play(self, strategy: StrategyLike) -> Scale:
        return self.payoff_sizes.in_play(
            lambda: terminal_reach(self.nodes, aligned(strategy, self.layout).probabilities)
        )

    def best_response(self, strategy: StrategyLike, player: int) -> tuple[Strategy, float]:
        choices, values = self._induce(aligned(strategy, self.layout).probabilities, [player])
        return Strategy._of_policy(Policy(self.layout, choices)), values[player] + self.payoff_sizes.offsets[player]

    def _induce(self, probabilities: Floats, choosers: Iterable[int]) -> tuple[Floats, tuple[float, ...]]:
        choices = probabilities.copy()
        choosing = np.isin(range(self.layout.players), list(choosers))
        return choices, induce(self.nodes, np.array(self.payoff_sizes.offsets), choices, choosing)
