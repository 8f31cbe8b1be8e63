cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from regretless.support.column cimport Column
from regretless.support.rng cimport scramble

# A set of one player's sequences. Below UNION it is that one sequence, and otherwise a union's number + UNION.
ctypedef uint32_t Set

cdef extern from *:
    const uint32_t UNION "0x80000000u"


cdef struct Union:
    uint64_t hash  # the sum of its members' hashes
    uint32_t block  # it is the sum of this block's parts,
    uint32_t action  # each with this added


cdef struct Infoset:
    int32_t row  # of its present view
    uint32_t parent  # the sequence that leads to it


cdef packed struct Entry:
    uint64_t hash
    Set found  # 0 where empty, since the empty sequence is never the answer


cdef struct Memo:
    # A hash table with linear probing, at most half full.
    Entry* entries
    uint32_t size  # a power of 2, or 0
    uint32_t used


@cython.final
cdef class MemorySets:
    cdef readonly Py_ssize_t infoset_count, sequence_count, union_count, block_count, part_count
    cdef Column infosets  # Infoset. Their sequences are numbered in the same order, from 1
    cdef Column unions  # Union
    cdef Column starts  # uint32 [block + 1]: its place in `parts`
    cdef Column parts  # Set
    cdef Column pending  # Set: a stack of the parts of blocks in the making
    cdef Py_ssize_t pending_count

    cdef Py_ssize_t rows
    cdef Memo* memos  # [row]: a set's hash -> what see() made of it. One more, for unite()
    cdef Py_ssize_t memo_bytes

    cdef Set see(self, Set before, int32_t row, int actions) except 0 nogil
    cdef Set unite(self, const Set* sets, Py_ssize_t count) except 0 nogil
    cdef void forget(self, Py_ssize_t row) noexcept nogil
    cdef Set add_infoset(self, Set parent, int32_t row, int actions) except 0 nogil
    cdef Set add_block(self, const Set* sets, Py_ssize_t count, int actions) except 0 nogil
    cdef int remember(self, Memo* memo, uint64_t hash, Set found) except -1 nogil

    cdef inline uint64_t hash(self, Set set) noexcept nogil:
        return (<Union*>self.unions.data)[set - UNION].hash if set >= UNION else scramble(set + 0x9E3779B97F4A7C15ULL)

    cdef inline Py_ssize_t size(self, Py_ssize_t whole) noexcept nogil:
        """The parts of the union with this number."""
        cdef const uint32_t* start = <uint32_t*>self.starts.data + (<Union*>self.unions.data)[whole].block
        return start[1] - start[0]

    cdef inline Set part(self, Py_ssize_t whole, Py_ssize_t index) noexcept nogil:
        cdef const Union* entry = <Union*>self.unions.data + whole
        return (<Set*>self.parts.data)[(<uint32_t*>self.starts.data)[entry.block] + index] + entry.action
