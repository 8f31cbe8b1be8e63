# Counterfactual regret minimisation on the sequence form. Part of treeplex.pyx, which explains the arrays.
#
# Zinkevich, Johanson, Bowling and Piccione 2007, "Regret Minimization in Games with Incomplete Information".
# Caveat: that paper updates all players at once. Here they take turns under every rule, as in CFR+, and each faces
# the others' newest policies.

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from regretless.core.update cimport Step, UpdateParameters, average, step_at, update
from regretless.engines.tree.payoffs cimport Payoffs

import numpy as np


@cython.final
cdef class DecisionProblem:
    """The game as one player faces it: a treeplex to choose in, and payoffs that depend on the others' reach."""

    cdef readonly Treeplex treeplex
    cdef readonly Payoffs payoffs
    cdef readonly Py_ssize_t first_slot, stop_slot  # the player's part of the regrets and strategy sums

    def __cinit__(self, Treeplex treeplex not None, Payoffs payoffs not None, first_slot, stop_slot):
        self.treeplex = treeplex
        self.payoffs = payoffs
        self.first_slot = first_slot
        self.stop_slot = stop_slot

    cdef void terminal_values(self, const double* reach, double* values) noexcept nogil:
        """Set the terminal value of each of the player's sequences, the empty one too."""
        memset(values + self.treeplex.start, 0, (self.treeplex.stop - self.treeplex.start) * sizeof(double))
        values[self.treeplex.root] = 0
        self.payoffs.terminal_values(reach, values)

    def realise(self, double[::1] policy, double[::1] reach):
        """Write the player's realisation plan into `reach`, which may be the same array as `policy`."""
        with nogil:
            self.treeplex.realise(&policy[0], &reach[0], False)

    def evaluate(self, const double[::1] reach, double[::1] values, double[::1] response=None):
        """The player's expected payoff, and that of a best response, whose policy goes into any `response`.

        `reach` has every player's realisation plan, and `values` is scratch space.
        """
        cdef Py_ssize_t sequence
        cdef double value
        with nogil:
            self.terminal_values(&reach[0], &values[0])
            # The expected payoff is the sum over the player's sequences of reach * terminal value.
            value = values[self.treeplex.root]
            for sequence in range(self.treeplex.start, self.treeplex.stop):
                value += reach[sequence] * values[sequence]
            self.treeplex.best_response(&values[0], NULL if response is None else &response[0])
        return value, values[self.treeplex.root]


@cython.final
cdef class AlternatingCfr:
    """Runs CFR iterations on arrays that the caller owns.

    Invariant: between one player's update and the next, `reach` is every player's realisation plan under `policy`.
    """

    cdef UpdateParameters rule
    cdef double tie  # see UpdateRule
    cdef tuple problems  # [player]: a DecisionProblem
    cdef double[::1] regrets, strategy_sums  # [slot]
    cdef double[::1] policy  # [sequence]
    cdef readonly double[::1] reach, values  # [sequence]

    # Only with imperfect recall, where several sequences share a slot. Otherwise a sequence is its own slot.
    cdef const int32_t[::1] slots  # [sequence]
    cdef double[::1] pooled  # [slot]: scratch, for a sum over the slot's sequences

    def __cinit__(self, UpdateParameters rule, double tie, problems, slots, regrets, strategy_sums, policy):
        self.rule = rule
        self.tie = tie
        self.problems = tuple(problems)
        self.slots = slots
        self.regrets = regrets
        self.strategy_sums = strategy_sums
        self.policy = policy
        self.reach, self.values = np.zeros((2, len(policy)))
        self.pooled = None if slots is None else np.zeros(len(regrets))
        for problem in self.problems:
            problem.realise(self.policy, self.reach)

    def run(self, int64_t done, int64_t count):
        """Run the `count` iterations that follow the first `done`."""
        cdef int64_t iteration
        cdef Py_ssize_t player, players = len(self.problems)
        # A tuple cannot be read without the GIL, but its items' addresses can.
        cdef size_t[::1] addresses = np.array([id(problem) for problem in self.problems], np.uintp)
        cdef Step step
        with nogil:
            for iteration in range(done + 1, done + count + 1):
                step = step_at(&self.rule, iteration)
                for player in range(players):
                    (<DecisionProblem><void*>addresses[player]).terminal_values(&self.reach[0], &self.values[0])
                    self.update_player(<DecisionProblem><void*>addresses[player], step)

    def learn(self, int player, int64_t iteration):
        """One player's part of an iteration, for a caller who has put their terminal values into `values`."""
        cdef DecisionProblem problem = self.problems[player]
        with nogil:
            self.update_player(problem, step_at(&self.rule, iteration))

    cdef void update_player(self, DecisionProblem problem, Step step) noexcept nogil:
        """Add the player's present policy to their average, add its regrets to theirs, and take the next policy."""
        cdef Py_ssize_t start = problem.first_slot
        cdef Py_ssize_t size = problem.stop_slot - start
        cdef double* policy = &self.policy[0]
        cdef double* reach = &self.reach[0]
        cdef double* values = &self.values[0]
        problem.treeplex.instantaneous_regrets(policy, values, self.tie)
        if size and self.slots is None:
            average(step, size, reach + start, &self.strategy_sums[start])
            update(step, size, values + start, &self.regrets[start], policy + start)
        elif size:
            self.update_shared_slots(problem, step)
        problem.treeplex.realise(policy, reach, True)

    cdef void update_shared_slots(self, DecisionProblem problem, Step step) noexcept nogil:
        """The same update, where a slot's reach and instantaneous regret are the sums over its sequences.

        Caveat: CFR's bound needs perfect recall, so this need not approach an equilibrium.
        """
        cdef Py_ssize_t sequence
        cdef Py_ssize_t start = problem.first_slot
        cdef Py_ssize_t size = problem.stop_slot - start
        cdef double* pooled = &self.pooled[start]
        self.pool(problem, &self.reach[0])
        average(step, size, pooled, &self.strategy_sums[start])
        self.pool(problem, &self.values[0])
        # `values` has served its turn, so it takes the next policy's weights, by slot.
        update(step, size, pooled, &self.regrets[start], &self.values[start])
        for sequence in range(problem.treeplex.start, problem.treeplex.stop):
            self.policy[sequence] = self.values[self.slots[sequence]]

    cdef void pool(self, DecisionProblem problem, const double* by_sequence) noexcept nogil:
        """Set each of the player's slots in `pooled` to the sum over its sequences."""
        cdef Py_ssize_t sequence
        memset(&self.pooled[problem.first_slot], 0, (problem.stop_slot - problem.first_slot) * sizeof(double))
        for sequence in range(problem.treeplex.start, problem.treeplex.stop):
            self.pooled[self.slots[sequence]] += by_sequence[sequence]
