cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from regretless.support.column cimport Column


cdef struct Bucket:
    uint32_t hash
    int32_t entry  # its place in `states` + 1, or 0 where empty


@cython.final
cdef class StateTable:
    cdef bint merges  # without this, every state is new
    cdef list states
    cdef Column numbers  # int32 [entry]
    cdef Column buckets  # Bucket; linear probing, at most three quarters full
    cdef uint64_t mask  # the number of buckets, a power of 2, less 1

    # Of the latest search.
    cdef object key  # the state in hashable form, or None if it can equal no other
    cdef uint64_t hash
    cdef Bucket* vacancy

    cdef int32_t find(self, state) except -2
    cdef int add(self, int32_t number) except -1
    cdef int grow(self) except -1
