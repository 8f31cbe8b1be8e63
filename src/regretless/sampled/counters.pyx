"""The sampled learners' table, and the overlays through which threads share it."""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from regretless.core.views cimport ABSENT

import numpy as np

from regretless.core.arrays import nested, under
from regretless.core.errors import FormatError, RulesError

cdef Py_ssize_t PADDING = 32  # keeps threads' small tables out of each other's cache lines


@cython.final
cdef class Counters:
    def __cinit__(self, Views views not None, Counters base=None):
        """An overlay whose views are its base's holds every cell, and must never meet a new view."""
        self.views, self.base = views, base
        self._cells = Column(np.float64, 2 * views.slots + PADDING)
        if base is not None:
            self._origins = Column(np.float64, 2 * views.slots + PADDING)
            self.base_rows = Column(np.int32, views.rows)
            self.base_rows.storage[:] = ABSENT

    cdef Py_ssize_t add(self, int seat, const uint64_t* key, const int* actions, int count) except -1 nogil:
        """A row for a view that is new here. If the base has the view, its actions are used instead."""
        cdef Py_ssize_t source = ABSENT if self.base is None else self.base.views.find(seat, key)
        cdef Py_ssize_t first = self.views.slots
        if source != ABSENT:
            actions, count = self.base.views.menu(source), self.base.views.count(source)
        self._cells.reserve(2 * (first + count))
        if source != ABSENT:
            memcpy(self.at(first), self.base.at(self.base.views.first(source)), count * sizeof(Cell))
        else:
            memset(self.at(first), 0, count * sizeof(Cell))
        if self.base is not None:
            self._origins.reserve(2 * (first + count))
            memcpy(<Cell*>self._origins.data + first, self.at(first), count * sizeof(Cell))
            self.base_rows.reserve(self.views.rows + 1)
            (<int32_t*>self.base_rows.data)[self.views.rows] = <int32_t>source
        return self.views.add(seat, key, actions, count)

    def add_all(self, Views other not None, bint shared):
        """Add every view of `other`, under seat 0 if `shared`."""
        cdef Py_ssize_t row
        cdef int seat
        with nogil:
            for row in range(other.rows):
                seat = 0 if shared else other.seat(row)
                if self.views.find(seat, other.key(row)) == ABSENT:
                    self.add(seat, other.key(row), other.menu(row), other.count(row))

    def merge_into(self, Counters target not None):
        """Add what this overlay has gained to its base, or to a copy of it."""
        cdef Py_ssize_t row
        if self.views is self.base.views:
            target.cells[:] += self.cells - self.origins
            return
        with nogil:
            for row in range(self.views.rows):
                self.merge_row(row, target)

    cdef int merge_row(self, Py_ssize_t row, Counters target) except -1 nogil:
        cdef Py_ssize_t match = (<int32_t*>self.base_rows.data)[row], first = self.views.first(row)
        cdef const int* actions = self.views.menu(row)
        cdef int index, count = self.views.count(row)
        cdef const Cell* origins = <Cell*>self._origins.data + first
        cdef Cell* cell
        if match < 0:
            match = target.views.find(self.views.seat(row), self.views.key(row))
            if match == ABSENT:
                match = target.add(self.views.seat(row), self.views.key(row), actions, count)
            elif not target.views.offers(match, actions, count):
                with gil:
                    raise RulesError("One view has offered two sets of actions. rl.check(game) shows where.")
        for index in range(count):
            cell = target.at(target.views.slot(match, actions[index], index))
            cell.score += self.at(first + index).score - origins[index].score
            cell.weight += self.at(first + index).weight - origins[index].weight
        return 0

    def refresh(self):
        """Start this overlay again from its base."""
        if self.views is self.base.views:
            self.cells[:] = self.origins[:] = self.base.cells
        else:
            self.views.clear()

    @property
    def cells(self):
        return self._cells.storage[:2 * self.views.slots].reshape(-1, 2)

    @property
    def origins(self):
        return self._origins.storage[:2 * self.views.slots].reshape(-1, 2)

    @property
    def size_in_bytes(self):
        return self.views.size_in_bytes() + self.views.slots * sizeof(Cell) * (1 if self.base is None else 2)

    def arrays(self):
        arrays = {"cells": self.cells}
        if self.base is not None:
            arrays["origins"] = self.origins
        if self.base is None or self.views is not self.base.views:
            arrays |= nested("views", self.views.arrays())
        return arrays

    @staticmethod
    def from_arrays(arrays, Counters base=None):
        """The inverse of arrays(). It checks them, since they may come from a file."""
        views = base.views if base is not None and "views/keys" not in arrays else None
        cdef Counters counters = Counters(views or Views.from_arrays(under("views", arrays)), base)
        if base is not None and base.views.words != counters.views.words:
            raise FormatError("its tables have keys of different sizes")
        counters._cells.adopt(checked_cells(arrays["cells"], counters.views))
        if base is not None:
            counters._origins.adopt(checked_cells(arrays["origins"], counters.views))
        return counters

    def copy(self):
        return Counters.from_arrays({name: array.copy() for name, array in self.arrays().items()})


cdef checked_cells(cells, Views views):
    if cells.shape != (views.slots, 2) or cells.dtype != np.float64 or not np.isfinite(cells.sum()):
        raise FormatError("its counters do not fit its views")
    return cells
