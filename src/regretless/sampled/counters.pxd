cimport cython
from libc.stdint cimport uint64_t

from regretless.core.column cimport Column
from regretless.core.views cimport Views


cdef struct Cell:
    # What a learner keeps for one view and action. Doubles count exactly up to 2^53.
    double score  # gains, extra balls or regret
    double weight  # games, or the strategy's running sum


@cython.final
cdef class Counters:
    # A cell for each slot of `views`. A thread works on an overlay: counters that copy a view's cells
    # from `base` when they first meet it, and later hand back what they have added.
    cdef readonly Views views
    cdef Column _cells  # Cell [slot]
    cdef readonly Counters base  # None unless this is an overlay
    cdef Column _origins  # Cell [slot]: the values that were copied
    cdef Column base_rows  # int32 [row]: the row in `base`, or below 0 where unknown

    cdef Py_ssize_t add(self, int seat, const uint64_t* key, const int* actions, int count) except -1 nogil
    cdef int merge_row(self, Py_ssize_t row, Counters target) except -1 nogil

    cdef inline Cell* at(self, Py_ssize_t slot) noexcept nogil:
        return <Cell*>self._cells.data + slot
