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
from regretless.core.update cimport Factors, UpdateParameters, factors_at, update
from regretless.core.views cimport Views
from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport StateGraph, first_slot_of

import numpy as np

REACH = np.dtype([(name, float) for name in ("counterfactual", "joint", "own")])
cdef double TREMBLE = 0.01  # the share of a player's own moves that their beliefs take to be random


cdef struct Reach:
    # Of a state or a view, for one player: sums over the histories that lead to it.
    double counterfactual  # chance's and the others' probabilities
    double joint  # everyone's, with the player's tremble
    double own  # chance's and the player's, against others who play uniformly


@cython.final
cdef class GraphKernel:
    """Runs CFR iterations on arrays by slot, which the caller owns.

    The average strategy weighs a view by the `own` reach of its states. With perfect recall that is the player's own
    reach times a constant, so the average is the usual one.
    """

    cdef StateGraph graph
    cdef Views views
    cdef double tie  # see UpdateRule
    cdef const double[::1] offsets  # [player]
    cdef double[::1] strategy_sums, policy  # [slot]
    cdef const double* first_slot  # of the policy
    cdef readonly object found  # [slot]: what a pass up has found, and then the weights of the next policy
    cdef double[::1] by_slot  # the same array
    cdef const int32_t[::1] rows  # in order of player
    cdef const Py_ssize_t[::1] first_rows  # [player]: where theirs begin in `rows`, with one more entry at the end
    cdef unsigned char[::1] has_reach  # [player]: whether their views' `own` reach is that of their present policy
    cdef Reach[::1] view_reach  # [row]
    cdef Reach[::1] reach  # [state]
    cdef double[::1] values  # [state]

    def __cinit__(self, StateGraph graph not None, double tie, offsets, strategy_sums, policy):
        self.graph = graph
        self.views = graph.nodes.views
        self.tie = tie
        self.offsets = offsets
        self.strategy_sums = strategy_sums
        self.policy = policy
        self.first_slot = first_slot_of(self.policy)
        self.by_slot = self.found = np.zeros(len(policy))
        seats = self.views.seats
        self.rows = np.argsort(seats, kind="stable").astype(np.int32)
        self.first_rows = np.cumsum([0, *np.bincount(seats, minlength=graph.players)], dtype=np.intp)
        self.has_reach = np.zeros(graph.players, np.uint8)
        self.view_reach = np.zeros(self.views.rows, REACH)
        self.reach = np.zeros(graph.size, REACH)
        self.values = np.zeros(graph.size)

    def run(self, UpdateParameters rule, double[::1] regrets, int64_t done, int64_t count):
        """Run the `count` iterations that follow the first `done`. `regrets` are the cumulative ones."""
        cdef int64_t iteration
        cdef int player
        cdef Py_ssize_t index, row, first
        cdef double* found
        cdef Factors step
        with nogil:
            for iteration in range(done + 1, done + count + 1):
                step = factors_at(&rule, iteration)
                for player in range(self.graph.players):
                    self.pass_down(player)
                    self.pass_up(player, True)
                    for index in range(self.first_rows[player], self.first_rows[player + 1]):
                        row = self.rows[index]
                        first = self.views.first(row)
                        found = &self.by_slot[first]
                        update(step, self.views.first(row + 1) - first, found, &regrets[first], found)
                        self.play_by_found(row, step.keep_average, 1)
                    self.has_reach[player] = False

    def assess(self, int player, bint as_regrets):
        """Put the player's instantaneous regrets, or counterfactual values, into `found`. Gives their payoff."""
        with nogil:
            self.pass_down(player)
            self.pass_up(player, as_regrets)
        return self.values[self.graph.root] + self.offsets[player]

    def counterfactual_reach(self, int player):
        """By row. Only the player's own are up to date."""
        with nogil:
            self.pass_down(player)
        return np.asarray(self.view_reach)["counterfactual"]

    def adopt(self, int player, double keep, double share):
        """Add the player's present policy to their average, and play by the weights in `found`."""
        cdef Py_ssize_t index
        with nogil:
            if not self.has_reach[player]:
                self.pass_down(player)
            for index in range(self.first_rows[player], self.first_rows[player + 1]):
                self.play_by_found(self.rows[index], keep, share)
            self.has_reach[player] = False

    cdef void pass_down(self, int player) noexcept nogil:
        """Set the reach of each state, and of each of the player's views."""
        cdef Reach* reach = &self.reach[0]
        cdef Reach here
        cdef double even
        cdef Py_ssize_t index, state, child
        cdef const Node* node
        cdef const int32_t* children
        cdef const double* odds
        for index in range(self.first_rows[player], self.first_rows[player + 1]):
            self.view_reach[self.rows[index]] = Reach(0, 0, 0)
        self.has_reach[player] = True
        memset(reach, 0, self.graph.size * sizeof(Reach))
        reach[self.graph.root] = Reach(1, 1, 1)
        # Invariant: the next state's reach is final, since all its parents have higher numbers.
        for state in range(self.graph.size - 1, -1, -1):
            node = &self.graph.states[state]
            here = reach[state]
            if node.turn == END or not (here.counterfactual or here.own):
                continue
            children = self.graph.children(node)
            odds = self.graph.odds(node, self.first_slot)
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

    cdef void pass_up(self, int player, bint as_regrets) noexcept nogil:
        """Set the player's value in each state, and put their regrets or counterfactual values into `found`.

        A state without counterfactual reach keeps a stale value. Every parent that has some gives it probability 0.
        """
        cdef double* values = &self.values[0]
        cdef double* found
        cdef const Reach* view
        cdef double value, regret, weight
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef const int32_t* children
        cdef const double* odds
        if self.by_slot.shape[0]:
            memset(&self.by_slot[0], 0, self.by_slot.shape[0] * sizeof(double))
        for state in range(self.graph.size):
            if not self.reach[state].counterfactual:
                continue
            node = &self.graph.states[state]
            if node.turn == END:
                values[state] = self.graph.nodes.payoffs_at(node)[player] - self.offsets[player]
                continue
            children = self.graph.children(node)
            odds = self.graph.odds(node, self.first_slot)
            value = 0
            for child in range(node.count):
                value += odds[child] * values[children[child]]
            values[state] = value
            if node.turn == player:
                view = &self.view_reach[node.data]
                weight = self.reach[state].counterfactual
                if view.joint > 1e-290:  # a hundred trembles in a row underflow
                    weight = self.reach[state].joint / view.joint * view.counterfactual
                found = &self.by_slot[self.views.first(node.data)]
                for child in range(node.count):
                    if as_regrets:
                        regret = values[children[child]] - value
                        found[child] += weight * regret * (fabs(regret) > self.tie * fabs(value))
                    else:
                        found[child] += weight * (values[children[child]] + self.offsets[player])

    cdef inline void play_by_found(self, Py_ssize_t row, double keep, double share) noexcept nogil:
        """Add a view's policy to the average, and take the next."""
        cdef Py_ssize_t slot, first = self.views.first(row), stop = self.views.first(row + 1)
        cdef double total = 0, own = self.view_reach[row].own * share
        for slot in range(first, stop):
            self.strategy_sums[slot] = self.strategy_sums[slot] * keep + own * self.policy[slot]
            total += self.by_slot[slot]
        for slot in range(first, stop):
            self.policy[slot] = self.by_slot[slot] / total if total >= 1e-300 else 1.0 / (stop - first)


cdef inline void add(Reach* total, Reach reach, double counterfactual, double joint, double own) noexcept nogil:
    """Add each kind of reach, times its factor."""
    total.counterfactual += reach.counterfactual * counterfactual
    total.joint += reach.joint * joint
    total.own += reach.own * own
