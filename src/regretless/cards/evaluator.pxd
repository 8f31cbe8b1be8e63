# Hand strength in two table look-ups. Cards add up, so a board is summed once for all the hands on it.
#
# Flushes aside, strength depends only on how many cards there are of each rank: the rank pattern. Each pattern has a
# key of its own, which a perfect hash takes to a slot: home_of(key) ^ shifts[bucket_of(key)]. That is the hash and
# displace scheme, without the compression, of Belazzougui, Botelho and Dietzfelbinger 2009, "Hash, Displace, and
# Compress".

from libc.stdint cimport uint16_t, uint64_t

cdef enum:
    SLOTS = 1 << 17
    BUCKETS = 1 << 14


cdef struct Cards:
    uint64_t key  # the high 48 bits sum a random number for each card's rank; the low 16 count each suit in 4
    uint64_t bits  # bit 16 * suit + rank for each card


cdef struct Tables:
    Cards[256] cards  # an entry past the deck has bits that no card has
    uint16_t[BUCKETS] shifts  # moves each bucket's keys to slots that no other key has
    uint16_t[SLOTS] by_ranks  # strengths, by the slot of the rank pattern
    uint16_t[8192] flushes  # strengths, by a bit for each rank held in the suit


cdef const Tables* tables() except NULL


cdef inline Cards plus(Cards some, Cards more) noexcept nogil:
    return Cards(some.key + more.key, some.bits | more.bits)


cdef inline Py_ssize_t bucket_of(uint64_t key) noexcept nogil:
    return key >> 50


cdef inline Py_ssize_t home_of(uint64_t key) noexcept nogil:
    return key >> 32 & (SLOTS - 1)


cdef inline int strength_by_ranks(const Tables* table, uint64_t key) noexcept nogil:
    """That of cards with no flush."""
    return table.by_ranks[home_of(key) ^ table.shifts[bucket_of(key)]]


cdef inline int strength(const Tables* table, Cards hand) noexcept nogil:
    """From 1 to 7462 for five to seven different cards; the higher wins."""
    cdef uint64_t flush = (hand.key + 0x3333) & 0x8888  # a count of five carries into its top bit
    if flush:  # with seven cards at most, a flush leaves no room for anything better but a straight flush
        return table.flushes[hand.bits >> 16 * ((flush > 0x8) + (flush > 0x80) + (flush > 0x800)) & 0x1FFF]
    return strength_by_ranks(table, hand.key)
