# Hand strength in two table look-ups. Cards add up, so a board is summed once for all the hands on it.

from libc.stdint cimport uint16_t, uint64_t

cdef enum:
    SLOTS = 1 << 17
    BUCKETS = 1 << 14


cdef struct Cards:
    uint64_t key  # above: a sum of random numbers, one for each rank; the low 16 bits count each suit
    uint64_t bits  # bit 16 * suit + rank for each card


cdef struct Tables:
    Cards[256] cards  # an entry past the deck has bits that no card has
    uint16_t[BUCKETS] shifts  # a perfect hash: moves each bucket of keys to free slots
    uint16_t[SLOTS] by_ranks
    uint16_t[8192] flushes  # by the ranks held in the suit


cdef const Tables* tables() except NULL


cdef inline Cards plus(Cards some, Cards more) noexcept nogil:
    return Cards(some.key + more.key, some.bits | more.bits)


cdef inline Py_ssize_t bucket_of(uint64_t key) noexcept nogil:
    return key >> 50


cdef inline Py_ssize_t home_of(uint64_t key) noexcept nogil:
    return key >> 32 & (SLOTS - 1)


cdef inline int strength(const Tables* table, Cards hand) noexcept nogil:
    """From 1 to 7462 for five to seven different cards; the higher wins."""
    cdef uint64_t flush = (hand.key + 0x3333) & 0x8888  # a count of five carries into its top bit
    if flush:  # with seven cards at most, a flush leaves no room for anything better but a straight flush
        return table.flushes[hand.bits >> 16 * ((flush > 0x8) + (flush > 0x80) + (flush > 0x800)) & 0x1FFF]
    return table.by_ranks[home_of(hand.key) ^ table.shifts[bucket_of(hand.key)]]
