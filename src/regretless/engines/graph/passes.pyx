"""Counterfactual regret minimisation on a graph of states, with views as they are written.

A state stands for all the histories that lead to it. They have one future, so one value v(s), and their reach adds up
to the state's own. For a view I, over the states s that have it:

    r(I, a) = counterfactual_reach(I) * the sum of belief(s) * (v(the state after a) - v(s))

belief(s) is the share of I's reach that s has, where the player's own moves count too, with a small tremble. With
perfect recall those cancel, and this is CFR, in time linear in the graph's moves. With views that forget, it keeps a
player from planning for states that their own strategy avoids. Players take turns, as they do on the tree.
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

REACH = np.dtype([(name, float) for name in ("counterfactual", "joint", "own")])
cdef double TREMBLE = 0.01  # the share of a player's own moves that their beliefs take to be random


cdef struct Reach:
    # Of a state or a view, for one player: sums over the histories that lead to it.
    double counterfactual  # chance's and the others' probabilities
    double joint  # everyone's, with the player's tremble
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
    cdef Reach[::1] view_reach  # [row]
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
        self.view_reach = np.zeros(self.views.rows, REACH)
        self.reach = np.zeros(graph.size, REACH)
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
        """Set the reach of each state, and of each of the player's views."""
        cdef Reach* reach = &self.reach[0]
        cdef Reach here
        cdef double even
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef const int32_t* children
        cdef const double* odds
        memset(reach, 0, self.graph.size * sizeof(Reach))
        reach[self.graph.root] = Reach(1, 1, 1)
        # Invariant: the next state's reach is final, since all its parents have higher numbers.
        for state in range(self.graph.size - 1, -1, -1):
            node = &self.graph.states[state]
            here = reach[state]
            if node.turn == END or not (here.counterfactual or here.own):
                continue
            children = self.graph.children(node)
            odds = self.graph.odds(node, &self.policy[0])
            even = 1.0 / node.count
            if node.turn == player:
                add(&self.view_reach[node.data], here, 1, 1, 1)
                for child in range(node.count):
                    add(&reach[children[child]], here, 1, odds[child] + TREMBLE * (even - odds[child]), odds[child])
            elif node.turn >= 0:
                for child in range(node.count):
                    add(&reach[children[child]], here, odds[child], odds[child], even)
            else:
                for child in range(node.count):
                    add(&reach[children[child]], here, odds[child], odds[child], odds[child])

    cdef void pass_up(self, int player) noexcept nogil:
        """Set the player's value in each state, and add to their instantaneous regrets.

        A state without counterfactual reach keeps a stale value. Every parent that has some gives it probability 0.
        """
        cdef double* values = &self.values[0]
        cdef double* regrets
        cdef const Reach* view
        cdef double value, regret, weight
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef const int32_t* children
        cdef const double* odds
        for state in range(self.graph.size):
            if not self.reach[state].counterfactual:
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
                view = &self.view_reach[node.data]
                weight = self.reach[state].counterfactual
                if view.joint > 1e-290:  # a hundred trembles in a row underflow
                    weight = self.reach[state].joint / view.joint * view.counterfactual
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
                self.strategy_sums[slot] += self.view_reach[row].own * self.policy[slot]
            update(step, stop - first, &self.instantaneous[first], &self.regrets[first], &self.policy[first])
            self.view_reach[row] = Reach(0, 0, 0)
            total = 0
            for slot in range(first, stop):
                self.instantaneous[slot] = 0
                total += self.policy[slot]
            for slot in range(first, stop):
                self.policy[slot] = self.policy[slot] / total if total >= 1e-300 else 1.0 / (stop - first)


cdef inline void add(Reach* total, Reach reach, double counterfactual, double joint, double own) noexcept nogil:
    """Add each kind of reach, times its factor."""
    total.counterfactual += reach.counterfactual * counterfactual
    total.joint += reach.joint * joint
    total.own += reach.own * own
