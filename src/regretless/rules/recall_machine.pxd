from libc.stdint cimport uint64_t


cdef inline void append_digit(
    const uint64_t* before, int words, int bits, uint64_t digit, uint64_t* after
) noexcept nogil:
    """after = before << bits | digit, as in core/memories.py. They may be the same array. `bits` is from 1 to 63."""
    cdef uint64_t word
    cdef int place
    for place in range(words):
        word = before[place]
        after[place] = word << bits | digit
        digit = word >> (64 - bits)
