"""Counterfactual regret minimisation on a graph of states, with views as they are written.

A state stands for all the histories that lead to it. They have one future, so one value v(s), and their counterfactual
reach adds up to the state's own. So for a view I, over the states s that have it:

    r(I, a) = the sum of counterfactual_reach(s) * (v(the state after a) - v(s))

That is what CFR on the tree gives, in time linear in the graph's moves. Players take turns, as they do there.
Caveat: CFR's bound needs perfect recall, so with views that forget this need not approach an equilibrium.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from regretless.core.machine cimport END
from regretless.core.update cimport Step, UpdateParameters, step_at, update
from regretless.core.views cimport Views
from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport StateGraph

import numpy as np


cdef struct Reach:
    # Of a state, for one player: sums over the histories that lead to it.
    double counterfactual  # chance's and the others' probabilities
    double own  # chance's and the player's, against others who play uniformly


@cython.final
cdef class GraphPasses:
    """Runs CFR iterations on arrays by slot, which the caller owns.

    The average strategy weighs a view by the `own` reach of its states. With perfect recall that is the player's own
    reach times a constant, so the average is the usual one.
    """

    cdef StateGraph graph
    cdef Views views
    cdef UpdateParameters rule
    cdef double tie  # see UpdateRule
    cdef const double[::1] offsets  # [player]
    cdef double[::1] regrets, strategy_sums, policy, instantaneous  # [slot]
    cdef double[::1] own_reach  # [row]
    cdef Reach[::1] reach  # [state]
    cdef double[::1] values  # [state]

    def __cinit__(
        self, StateGraph graph not None, UpdateParameters rule, double tie, offsets, regrets, strategy_sums, policy
    ):
        self.graph = graph
        self.views = graph.nodes.views
        self.rule = rule
        self.tie = tie
        self.offsets = offsets
        self.regrets = regrets
        self.strategy_sums = strategy_sums
        self.policy = policy
        self.instantaneous = np.zeros(len(policy))
        self.own_reach = np.zeros(self.views.rows)
        self.reach = np.zeros(graph.size, [("counterfactual", float), ("own", float)])
        self.values = np.zeros(graph.size)

    def run(self, int64_t done, int64_t count):
        """Run the `count` iterations that follow the first `done`."""
        cdef int64_t iteration
        cdef int player
        with nogil:
            for iteration in range(done + 1, done + count + 1):
                for player in range(self.graph.players):
                    self.pass_down(player)
                    self.pass_up(player)
                    self.update_rows(player, step_at(&self.rule, iteration))

    cdef void pass_down(self, int player) noexcept nogil:
        """Set each state's reach, and add the player's to `own_reach`."""
        cdef Reach* reach = &self.reach[0]
        cdef Reach here
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef const int32_t* children
        cdef const double* odds
        memset(reach, 0, self.graph.size * sizeof(Reach))
        reach[self.graph.root] = Reach(1, 1)
        # Invariant: the next state's reach is final, since all its parents have higher numbers.
        for state in range(self.graph.size - 1, -1, -1):
            node = &self.graph.states[state]
            here = reach[state]
            if node.turn == END or not (here.counterfactual or here.own):
                continue
            children = self.graph.children(node)
            odds = self.graph.odds(node, &self.policy[0])
            if node.turn == player:
                self.own_reach[node.data] += here.own
                for child in range(node.count):
                    reach[children[child]].counterfactual += here.counterfactual
                    reach[children[child]].own += here.own * odds[child]
            elif node.turn >= 0:
                here.own /= node.count
                for child in range(node.count):
                    reach[children[child]].counterfactual += here.counterfactual * odds[child]
                    reach[children[child]].own += here.own
            else:
                for child in range(node.count):
                    reach[children[child]].counterfactual += here.counterfactual * odds[child]
                    reach[children[child]].own += here.own * odds[child]

    cdef void pass_up(self, int player) noexcept nogil:
        """Set the player's value in each state, and add to their instantaneous regrets.

        A state without counterfactual reach keeps a stale value. Every parent that has some gives it probability 0.
        """
        cdef double* values = &self.values[0]
        cdef double* regrets
        cdef double value, regret, weight
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef const int32_t* children
        cdef const double* odds
        for state in range(self.graph.size):
            weight = self.reach[state].counterfactual
            if not weight:
                continue
            node = &self.graph.states[state]
            if node.turn == END:
                values[state] = self.graph.nodes.payoffs_at(node)[player] - self.offsets[player]
                continue
            children = self.graph.children(node)
            odds = self.graph.odds(node, &self.policy[0])
            value = 0
            for child in range(node.count):
                value += odds[child] * values[children[child]]
            values[state] = value
            if node.turn == player:
                regrets = &self.instantaneous[self.views.first(node.data)]
                for child in range(node.count):
                    regret = values[children[child]] - value
                    regrets[child] += weight * regret * (fabs(regret) > self.tie * fabs(value))

    cdef void update_rows(self, int player, Step step) noexcept nogil:
        """Add the player's policy to their average, and take the next. It clears what the passes added up."""
        cdef Py_ssize_t row, slot, first, stop
        cdef double total
        for row in range(self.views.rows):
            if self.views.seat(row) != player:
                continue
            first = self.views.first(row)
            stop = self.views.first(row + 1)
            for slot in range(first, stop):
                self.strategy_sums[slot] *= step.keep_average
                self.strategy_sums[slot] += self.own_reach[row] * self.policy[slot]
            update(step, stop - first, &self.instantaneous[first], &self.regrets[first], &self.policy[first])
            self.own_reach[row] = total = 0
            for slot in range(first, stop):
                self.instantaneous[slot] = 0
                total += self.policy[slot]
            for slot in range(first, stop):
                self.policy[slot] = self.policy[slot] / total if total >= 1e-300 else 1.0 / (stop - first)
