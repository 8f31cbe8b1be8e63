"""The base of every compiled game that can deal its hidden parts again. searchable.pxd describes the interface."""

from regretless.support.errors import RulesError


cdef class Searchable(Machine):
    _resamples = True

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        with gil:
            raise RulesError(f"{type(self).__name__} needs a method resample().")
