cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint64_t

from regretless.games.holdem.scores cimport LEVELS, RIVER_LEVELS, Scores


@cython.final
cdef class Buckets:
    cdef Scores scores
    cdef int count
    cdef readonly list tables  # [street][history before][score]: the bucket
    cdef const uint8_t* cells[4]

    cdef void advance(self, int street, uint64_t board, const uint16_t* before, uint16_t* histories) noexcept nogil
    cdef void follow(self, int street, uint64_t flop, uint64_t turn, uint16_t* histories) noexcept nogil

    cdef inline int after(self, int street, int history, int score) noexcept nogil:
        return history * self.count + self.cells[street][history * (RIVER_LEVELS if street == 3 else LEVELS) + score]
