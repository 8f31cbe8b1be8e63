cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t

from regretless.games.holdem.suits cimport HANDS, Renamings, Suits

cdef enum:
    LEVELS = 1 << 14  # a score is below this
    RIVER_LEVELS = 1981


cdef struct Ranking:
    int count
    uint32_t[HANDS] hands  # those that the five cards allow, weakest first, as Suits.rank gives them
    uint16_t[HANDS] scores  # [hand]: 2 for each hand that it beats, and 1 for each that it ties


@cython.final
cdef class Scores:
    # Orders hands by E[HS²]. All of it is whole numbers, so that every machine finds the same buckets.
    cdef Suits suits
    cdef readonly uint64_t deck
    cdef Renamings renamings
    cdef uint32_t[HANDS] held  # the deck's hands
    cdef int held_count
    cdef readonly list kinds  # [street]: the highest of each kind of board, in rising order
    cdef readonly list counts  # likewise: how many boards are of that kind
    cdef readonly list tables  # [street][kind of board][hand], for the streets before the river
    cdef const uint64_t* kind_masks[3]
    cdef int[3] kind_counts
    cdef uint16_t* cells[3]

    cdef void look_up(self, int street, uint64_t board, uint16_t* scores) noexcept nogil
    cdef void rank(self, uint64_t board, Ranking* ranking) noexcept nogil
