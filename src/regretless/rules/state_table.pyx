"""Numbers a user's states by value, in a third of the memory that a dict would take."""

cimport cython
from cpython.object cimport Py_TYPE, hashfunc

from regretless.support.rng cimport scramble

from collections.abc import Iterator

import numpy as np

cdef hashfunc by_identity = Py_TYPE(object()).tp_hash


@cython.final
cdef class StateTable:
    """States are the same if they are equal and of one type, since two kinds of named tuple can be equal."""

    def __cinit__(self, bint merges):
        self.merges = merges
        self.states = []
        self.numbers = Column(np.int32)
        self.buckets = Column(np.int64, 64)
        self.mask = 63

    cdef int32_t find(self, state) except -2:
        """The state's number, or -1 if it is new."""
        if not self.merges or Py_TYPE(state).tp_hash == by_identity:
            self.key = None
            return -1
        try:
            self.hash = scramble(hash(state))
        except TypeError:
            state = frozen_or_unique(state)
            self.hash = scramble(hash(state))
        self.key = state
        cdef uint64_t place = <uint32_t>self.hash
        while True:
            self.vacancy = <Bucket*>self.buckets.data + (place & self.mask)
            if not self.vacancy.entry:
                return -1
            if self.vacancy.hash == <uint32_t>self.hash:
                other = self.states[self.vacancy.entry - 1]
                if type(other) is type(state) and other == state:
                    return (<int32_t*>self.numbers.data)[self.vacancy.entry - 1]
            place += 1

    cdef int add(self, int32_t number) except -1:
        """Give a number to the state that find() has just failed to find."""
        cdef Py_ssize_t entry = len(self.states)
        if self.key is None:
            return 0
        self.numbers.reserve(entry + 1)
        (<int32_t*>self.numbers.data)[entry] = number
        self.states.append(self.key)
        self.vacancy[0] = Bucket(<uint32_t>self.hash, <int32_t>entry + 1)
        return self.grow() if <uint64_t>(4 * entry) > 3 * self.mask else 0

    cdef int grow(self) except -1:
        cdef Column larger = Column(np.int64, 2 * (self.mask + 1))
        cdef const Bucket* old = <Bucket*>self.buckets.data
        cdef Bucket* new = <Bucket*>larger.data
        cdef uint64_t index, place, mask = 2 * self.mask + 1
        for index in range(self.mask + 1):
            if old[index].entry:
                place = old[index].hash & mask
                while new[place].entry:
                    place = (place + 1) & mask
                new[place] = old[index]
        self.buckets, self.mask = larger, mask
        return 0


def frozen_or_unique(state):
    """A hashable value that is equal for equal states. One that cannot be taken apart equals no other."""
    try:
        return frozen(state)
    except (TypeError, RecursionError):
        return object()


cdef frozen(value):
    """A dict keeps its order, since the rules may go by that. Other objects are taken apart as for a pickle."""
    kind = type(value)
    if kind is tuple or kind is list:
        return kind, *[frozen(item) for item in value]
    if kind is dict:
        return kind, *[(key, frozen(item)) for key, item in (<dict>value).items()]
    if kind is set:
        return frozenset(value)
    try:
        hash(value)
    except TypeError:
        return kind, *[frozen(list(part) if isinstance(part, Iterator) else part) for part in value.__reduce_ex__(2)]
    return value
