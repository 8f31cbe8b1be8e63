# A compiled game that rl.search can play. This is public, as machine.pxd is.

from libc.stdint cimport uint64_t

from regretless.core.machine cimport Machine


cdef class Searchable(Machine):
    # Deal again, in place, all that `player` cannot see. It is some player's turn. The result must depend only on what
    # `player` knows, and on the 64 random bits.
    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil
