"""One player's share of a tree: their CFR update, their value and their best response."""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from regretless.core.update cimport Rule, Step, average, step_at, update
from regretless.tree.payoffs cimport Payoffs
from regretless.tree.treeplex cimport Treeplex

import numpy as np


@cython.final
cdef class Seat:
    cdef readonly Treeplex treeplex
    cdef readonly Payoffs payoffs
    cdef readonly Py_ssize_t first_slot, stop_slot  # the player's part of the tables

    def __cinit__(self, Treeplex treeplex not None, Payoffs payoffs not None, first_slot, stop_slot):
        self.treeplex, self.payoffs = treeplex, payoffs
        self.first_slot, self.stop_slot = first_slot, stop_slot

    cdef void gather(self, const double* reach, double* values) noexcept nogil:
        memset(values + self.treeplex.start, 0, (self.treeplex.stop - self.treeplex.start) * sizeof(double))
        values[self.treeplex.root] = 0
        self.payoffs.gather(reach, values)

    def realise(self, double[::1] policy, double[::1] reach):
        with nogil:
            self.treeplex.realise(&policy[0], &reach[0], False)

    def evaluate(self, const double[::1] reach, double[::1] values, double[::1] choices=None):
        """The player's value, and that of a best response. `values` is scratch space."""
        cdef Py_ssize_t sequence
        cdef double value
        with nogil:
            self.gather(&reach[0], &values[0])
            value = values[self.treeplex.root]
            for sequence in range(self.treeplex.start, self.treeplex.stop):
                value += reach[sequence] * values[sequence]
            self.treeplex.respond(&values[0], NULL if choices is None else &choices[0])
        return value, values[self.treeplex.root]


@cython.final
cdef class Iterator:
    """Runs CFR iterations, each player in turn, on tables that the caller owns."""

    cdef Rule rule
    cdef tuple seats
    cdef double[::1] regrets, sums  # [slot]
    cdef double[::1] policy, reach, values  # [sequence]

    # Only where views forget the past, so that several sequences share a slot.
    cdef const int32_t[::1] slots  # [sequence]
    cdef double[::1] pooled  # [slot]

    def __cinit__(self, Rule rule, seats, slots, regrets, sums, policy):
        self.rule, self.seats, self.slots = rule, tuple(seats), slots
        self.regrets, self.sums, self.policy = regrets, sums, policy
        self.reach, self.values = np.zeros((2, len(policy)))
        self.pooled = None if slots is None else np.zeros(len(regrets))
        for seat in self.seats:
            seat.realise(self.policy, self.reach)

    def run(self, int64_t done, int64_t count):
        cdef int64_t iteration
        cdef Py_ssize_t player, players = len(self.seats)
        cdef size_t[::1] seats = np.array([id(seat) for seat in self.seats], np.uintp)
        cdef Step step
        with nogil:
            for iteration in range(done + 1, done + count + 1):
                step = step_at(&self.rule, iteration)
                for player in range(players):
                    self.improve(<Seat><void*>seats[player], step)

    cdef void improve(self, Seat seat, Step step) noexcept nogil:
        cdef Py_ssize_t start = seat.first_slot, size = seat.stop_slot - start
        cdef double* policy = &self.policy[0]
        cdef double* reach = &self.reach[0]
        cdef double* values = &self.values[0]
        seat.gather(reach, values)
        seat.treeplex.regrets(policy, values)
        if size and self.slots is None:
            average(step, size, reach + start, &self.sums[start])
            update(step, size, values + start, &self.regrets[start], policy + start)
        elif size:
            self.update_shared_slots(seat, step)
        seat.treeplex.realise(policy, reach, True)

    cdef void update_shared_slots(self, Seat seat, Step step) noexcept nogil:
        cdef Py_ssize_t sequence, start = seat.first_slot, size = seat.stop_slot - start
        cdef double* pooled = &self.pooled[start]
        self.pool(seat, &self.reach[0])
        average(step, size, pooled, &self.sums[start])
        self.pool(seat, &self.values[0])
        update(step, size, pooled, &self.regrets[start], &self.values[start])
        for sequence in range(seat.treeplex.start, seat.treeplex.stop):
            self.policy[sequence] = self.values[self.slots[sequence]]

    cdef void pool(self, Seat seat, const double* by_sequence) noexcept nogil:
        cdef Py_ssize_t sequence
        memset(&self.pooled[seat.first_slot], 0, (seat.stop_slot - seat.first_slot) * sizeof(double))
        for sequence in range(seat.treeplex.start, seat.treeplex.stop):
            self.pooled[self.slots[sequence]] += by_sequence[sequence]
