"""Exact answers from a game's graph of states."""

from collections.abc import Iterable
from functools import cached_property, partial

import numpy as np

from regretless.core.alignment import StrategyLike, aligned
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.engines.engine import Evaluation, forgetfulness_of
from regretless.engines.graph.components import components
from regretless.engines.graph.induction import Induction, at_terminals, visits
from regretless.engines.graph.recall import forgetting
from regretless.engines.graph.responding import remembering_best_values
from regretless.engines.payoff_sizes import PayoffSizes, Scale
from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Floats, Ints, is_constant_sum
from regretless.support.errors import TooLargeError
from regretless.support.warning import warn_caller

CYCLIC = "The game can come back to an earlier state while something is hidden, so no exact best response is known."


class GraphForm:
    """Each state once. A value takes one pass, or on cycles value iteration.

    Where player and view pin down the state, so does a best response. Elsewhere it takes a walk through the responder's
    beliefs, and is a strategy of this game only if their views forget nothing.
    """

    hides_nothing = False  # until the graph says otherwise

    def __init__(self, graph: StateGraph) -> None:
        self.graph, nodes = graph, graph.nodes
        self.layout = Layout(nodes.views, nodes.machine, graph.players)
        self.infosets, self.size, self.histories = nodes.views.rows, nodes.size, graph.tree_size()
        payoffs = nodes.payoffs
        if graph.cyclic:  # endless play is one more terminal
            payoffs = np.vstack([payoffs, np.zeros(graph.players)])
        self.constant_sum, self.hides_nothing = is_constant_sum(payoffs), graph.hides_nothing
        self.forgetfulness = None if self.hides_nothing else self._forgetfulness()  # there, the past cannot matter
        self.perfect_recall = not self.forgetfulness
        if graph.cyclic:
            self.payoff_sizes = PayoffSizes.of_terminals(payoffs)
        else:
            self.payoff_sizes = PayoffSizes.of_nodes(nodes, graph.influence)

    def solve(self) -> Floats:
        """A subgame-perfect equilibrium, which shares each choice among the best actions."""
        return self._induce(np.zeros(self.layout.views.slots), range(self.layout.players))[0]

    def evaluate(self, strategy: StrategyLike) -> Evaluation:
        policy = aligned(strategy, self.layout)
        if self.hides_nothing:
            players = range(self.layout.players)
            return self._evaluation(policy, [self._values(policy, [player])[player] for player in players])
        return self._evaluation(policy, None) if self.forgetfulness else self._against_recall(policy, False)

    def value(self, strategy: StrategyLike) -> Evaluation:
        """Without best responses."""
        return self._evaluation(aligned(strategy, self.layout), None)

    def evaluate_remembering(self, strategy: StrategyLike, cheaply: bool = False) -> Evaluation:
        """Against responders who forget nothing. TooLargeError if they have too many memories."""
        if self.hides_nothing:
            return self.evaluate(strategy)
        if self.graph.cyclic:
            raise TooLargeError(CYCLIC)
        return self._against_recall(aligned(strategy, self.layout), cheaply)

    def _against_recall(self, policy: Policy, cheaply: bool) -> Evaluation:
        best = remembering_best_values(self.graph, policy.probabilities, self.payoff_sizes.offsets, cheaply)
        return self._evaluation(policy, best)

    def in_play(self, strategy: StrategyLike) -> Scale:
        return self.payoff_sizes.in_play(lambda: self._terminal_reach(aligned(strategy, self.layout)))

    def best_response(self, strategy: StrategyLike, player: int) -> tuple[Strategy, float]:
        """Only where player and view pin down the state."""
        choices, induction = self._induce(aligned(strategy, self.layout).probabilities, [player])
        value = _settled(induction)[player] + self.payoff_sizes.offsets[player]
        return Strategy._of_policy(Policy(self.layout, choices)), value

    def _forgetfulness(self) -> str | None:
        if self.graph.cyclic:
            return CYCLIC
        found = next(filter(None, (forgetting(self.graph, player) for player in range(self.graph.players))), None)
        return found and forgetfulness_of(self.graph.nodes, *found)

    def _evaluation(self, policy: Policy, best: list[float] | None) -> Evaluation:
        reach = partial(self._terminal_reach, policy)
        return Evaluation.of_centred(self._values(policy, []), best, policy.unseen, self.payoff_sizes, reach)

    def _terminal_reach(self, policy: Policy) -> Floats:
        reach = at_terminals(self.graph, visits(self.graph, policy.probabilities, 1e-6))
        return np.append(reach, max(1 - reach.sum(), 0)) if self.graph.cyclic else reach

    def _values(self, policy: Policy, choosers: Iterable[int]) -> tuple[float, ...]:
        return _settled(self._induce(policy.probabilities, choosers)[1])

    def _induce(self, probabilities: Floats, choosers: Iterable[int]) -> tuple[Floats, Induction]:
        choices = probabilities.copy()
        choosing = np.isin(range(self.layout.players), list(choosers))
        induction = Induction(self.graph, np.array(self.payoff_sizes.offsets), choices, choosing)
        if self.graph.cyclic:
            induction.run_on_cycles(*self._components)
        else:
            induction.run()
        return choices, induction

    @cached_property
    def _components(self) -> tuple[Ints, Ints]:
        return components(self.graph)


def state_values(graph: StateGraph, policy: Policy) -> Floats:
    """What each player can expect from each state on, by [state][player]. The graph may be a tree's."""
    induction = Induction(graph, np.zeros(graph.players), policy.probabilities.copy(), np.zeros(graph.players, bool))
    if graph.cyclic:
        induction.run_on_cycles(*components(graph))
    else:
        induction.run()
    _settled(induction)
    return np.asarray(induction.values)


def _settled(induction: Induction) -> tuple[float, ...]:
    if not induction.has_settled:
        warn_caller("Value iteration stopped before it settled, as play can circle for very long. Values are rough.")
    return induction.at_start
