# Counts how games go: who wins, how long they take, and which actions are used. Part of arena.pyx.

cimport cython
from libc.stdint cimport uint64_t

from regretless.core.views cimport ABSENT, Views
from regretless.support.column cimport Column

import numpy as np


cdef struct Count:
    double total  # over all games
    double squares  # of each game's count
    double latest  # the count in the last game that added to it
    double game  # the number of that one, from 1


@cython.final
cdef class Census:
    """Its counts are each seat's wins, the draws, the moves, and then a seat's uses of an action, as in uses()."""

    cdef int players
    cdef double games  # finished so far
    cdef Views pairs  # of a seat and an action's number
    cdef Column counts  # Count

    def __init__(self, int players):
        self.players = players
        self.pairs = Views(1)
        self.counts = Column([(name, "f8") for name in ("total", "squares", "latest", "game")], players + 2)

    @property
    def sums(self):
        """For each count, its total and its squares."""
        counts = self.counts.storage[:self.players + 2 + self.pairs.rows]
        return np.stack([counts["total"], counts["squares"]], axis=1)

    def uses(self):
        return list(zip(self.pairs.seats.tolist(), self.pairs.keys[:, 0].tolist()))

    cdef int count_move(self, int seat, int action) except -1 nogil:
        cdef uint64_t key = action
        cdef Py_ssize_t row = self.pairs.find(seat, &key)
        if row == ABSENT:
            row = self.pairs.add(seat, &key, &action, 1)
            self.counts.reserve(self.players + 2 + self.pairs.rows)
        self.add(self.players + 1, 1)
        self.add(self.players + 2 + row, 1)
        return 0

    cdef void count_end(self, const double* payoffs) noexcept nogil:
        """Those who get the most share a win. If that is everyone, it is a draw."""
        cdef double most = payoffs[0]
        cdef int seat, winners = 0
        for seat in range(self.players):
            most = max(most, payoffs[seat])
        for seat in range(self.players):
            winners += payoffs[seat] == most
        self.add(self.players, winners == self.players)
        for seat in range(self.players):
            if payoffs[seat] == most and winners < self.players:
                self.add(seat, 1.0 / winners)
        self.games += 1

    cdef inline void add(self, Py_ssize_t index, double amount) noexcept nogil:
        """As a game's count goes from n to n + a, its square grows by (2n + a) * a."""
        cdef Count* count = <Count*>self.counts.data + index
        if count.game != self.games + 1:
            count.game = self.games + 1
            count.latest = 0
        count.total += amount
        count.squares += (2 * count.latest + amount) * amount
        count.latest += amount
