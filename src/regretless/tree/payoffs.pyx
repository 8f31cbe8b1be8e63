"""Payoffs for any number of players, as a plain list of endings."""

cimport cython
from libc.stdint cimport int32_t


cdef class Payoffs:
    cdef void gather(self, const double* reach, double* values) noexcept nogil:
        pass


@cython.final
cdef class EndingList(Payoffs):
    cdef const int32_t[:, ::1] sequences  # [ending][player]
    cdef const double[::1] amounts
    cdef Py_ssize_t player

    def __cinit__(self, sequences, amounts, player):
        self.sequences, self.amounts, self.player = sequences, amounts, player

    cdef void gather(self, const double* reach, double* values) noexcept nogil:
        cdef Py_ssize_t ending, other, player = self.player, players = self.sequences.shape[1]
        cdef const int32_t* sequences = &self.sequences[0, 0]
        cdef double amount
        for ending in range(self.amounts.shape[0]):
            amount = self.amounts[ending]
            for other in range(players):
                if other != player:
                    amount *= reach[sequences[other]]
            values[sequences[player]] += amount
            sequences += players
