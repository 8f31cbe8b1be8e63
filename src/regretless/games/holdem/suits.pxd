# Sets of cards, with bit 4 * rank + suit for each, and the 24 renamings of their suits.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from regretless.cards.evaluator cimport Cards, Tables

cdef enum:
    HANDS = 1326
    RENAMINGS = 24

ctypedef uint32_t Renamings  # a bit for each; the lowest changes nothing


@cython.final
cdef class Suits:
    cdef const Tables* evaluator
    cdef uint8_t[RENAMINGS][4] suits  # what each suit becomes
    cdef uint16_t[RENAMINGS][HANDS] hands  # what each hand becomes
    cdef uint8_t[HANDS][2] cards
    cdef uint64_t[HANDS] masks

    cdef uint64_t highest(self, uint64_t cards, Renamings* allowed) noexcept nogil
    cdef Cards summed(self, uint64_t cards) noexcept nogil
    cdef void rank(self, uint64_t board, uint32_t* hands, int count) noexcept nogil

    cdef inline uint64_t renamed(self, uint64_t cards, int renaming) noexcept nogil:
        cdef uint64_t result = 0
        cdef int suit
        for suit in range(4):
            result |= (cards >> suit & 0x1111111111111ULL) << self.suits[renaming][suit]
        return result


cdef Suits shared_suits()


cdef inline int list_bits(uint64_t bits, int* places) noexcept nogil:
    cdef int place = 0, count = 0
    while bits >> place:
        places[count] = place
        count += bits >> place & 1
        place += 1
    return count
