"""The hash table that numbers views and their actions."""

cimport cython
from libc.stdint cimport INT32_MAX
from libc.string cimport memcmp, memcpy, memset

import numpy as np

from regretless.support.errors import FormatError, TooLargeError


@cython.final
cdef class Views:
    """Gives each information set a row, and each of the row's actions a slot.

    An information set is known by its seat and its key, which is its view packed into 64-bit words. Rows and slots
    count up in order of arrival and never move, so other arrays can be indexed by them. A row's list of actions is
    its menu, and rows with equal menus mostly share one copy.
    """

    def __cinit__(self, int words):
        if words < 1:
            raise ValueError("A key has at least one word.")
        self.words = words
        self._keys = Column(np.uint64)
        self._seats = Column(np.uint8)
        self._firsts = Column(np.int32)
        self._menus = Column(np.int32)
        self._menu_actions = Column(np.int32)
        self.rehash()

    cdef Py_ssize_t add(self, int seat, const uint64_t* key, const int* actions, int count) except -1 nogil:
        """A new row, for a key that find() did not know."""
        if <uint64_t>(2 * self.rows) >= self.mask:
            self.rehash()
        self.place(self.append(seat, key, self.menu_for(actions, count), count))
        return self.rows - 1

    cdef Py_ssize_t append(self, int seat, const uint64_t* key, int32_t menu, int count) except -1 nogil:
        """A new row that find() need not know, as its caller keeps the number."""
        cdef Py_ssize_t row = self.rows
        if self.slots + count >= INT32_MAX:
            with gil:
                raise TooLargeError("A table holds at most 2^31 pairs of view and action.")
        self._keys.reserve((row + 1) * self.words)
        self._seats.reserve(row + 1)
        self._firsts.reserve(row + 2)
        self._menus.reserve(row + 1)
        (<int32_t*>self._menus.data)[row] = menu
        memcpy(<void*>self.key(row), key, self.words * sizeof(uint64_t))
        (<uint8_t*>self._seats.data)[row] = seat
        self.slots += count
        (<int32_t*>self._firsts.data)[row + 1] = <int32_t>self.slots
        self.rows += 1
        return row

    cdef int32_t new_menu(self, const int* actions, int count) except -1 nogil:
        """Append these actions to _menu_actions, and return where they start."""
        cdef int index
        self._menu_actions.reserve(self.menu_size + count)
        for index in range(count):
            (<int*>self._menu_actions.data)[self.menu_size + index] = actions[index]
        self.menu_size += count
        return <int32_t>(self.menu_size - count)

    cdef int32_t menu_for(self, const int* actions, int count) except -1 nogil:
        """Where these actions start in _menu_actions. They are appended unless a recent menu has them."""
        cdef uint64_t mixed = count
        cdef size_t size = count * sizeof(int)
        cdef int index
        for index in range(count):
            mixed = mixed * 0x9E3779B97F4A7C15ULL + actions[index]
        cdef int32_t* start = &self.recent_menus[scramble(mixed) % RECENT_MENUS]
        cdef int* pool = <int*>self._menu_actions.data
        if start[0] + count > self.menu_size or memcmp(pool + start[0], actions, size):
            start[0] = self.new_menu(actions, count)
        return start[0]

    cdef void place(self, Py_ssize_t row) noexcept nogil:
        """Put a row in the first empty bucket from its home on."""
        cdef uint32_t* buckets = <uint32_t*>self._buckets.data
        cdef uint64_t bucket = self.home(self.seat(row), self.key(row))
        while buckets[bucket]:
            bucket = (bucket + 1) & self.mask
        buckets[bucket] = <uint32_t>row + 1

    cdef int rehash(self) except -1 with gil:
        """Place every row afresh, in enough buckets that over half are empty."""
        cdef Py_ssize_t row, size = 64
        while size <= 2 * self.rows + 1:
            size *= 2
        self._buckets = Column(np.uint32, size)
        self.mask = size - 1
        for row in range(self.rows):
            self.place(row)
        return 0

    cdef bint offers(self, Py_ssize_t row, const int* actions, int count) noexcept nogil:
        """Whether the row has just these actions, in any order."""
        cdef const int* menu = self.menu(row)
        cdef int index
        if count != self.count(row):
            return False
        for index in range(count):
            if actions[index] != menu[index] and not (
                holds(menu, count, actions[index]) and holds(actions, count, menu[index])
            ):
                return False
        return True

    cdef Py_ssize_t size_in_bytes(self) noexcept nogil:
        """A row has its key, a byte for its seat, and four each for its first slot and its menu."""
        return self.rows * (8 * self.words + 9) + 4 * (self.menu_size + <Py_ssize_t>self.mask + 1)

    cdef void clear(self) noexcept nogil:
        """Forget every row, but keep the memory."""
        memset(self._buckets.data, 0, (self.mask + 1) * sizeof(uint32_t))
        memset(self.recent_menus, 0, sizeof(self.recent_menus))
        self.rows = self.slots = self.menu_size = 0

    @property
    def keys(self):
        return self._keys.storage[:self.rows * self.words].reshape(self.rows, self.words)

    @property
    def seats(self):
        return self._seats.storage[:self.rows]

    @property
    def firsts(self):
        return self._firsts.storage[:self.rows + 1]

    def actions(self, Py_ssize_t row):
        if not 0 <= row < self.rows:
            raise IndexError(row)
        return [self.menu(row)[index] for index in range(self.count(row))]

    def row(self, int seat, key):
        """The row of a key, which is a tuple of words, or None."""
        cdef const uint64_t[::1] words = np.array(key, np.uint64)
        cdef Py_ssize_t row = self.find(seat, &words[0]) if words.shape[0] == self.words else ABSENT
        return None if row == ABSENT else row

    def distinct_keys(self):
        """How many there are, where one that several seats have counts once."""
        cdef Py_ssize_t row, count = self.rows
        cdef int seat
        for row in range(self.rows):
            for seat in range(self.seat(row)):
                if self.find(seat, self.key(row)) != ABSENT:
                    count -= 1
                    break
        return count

    def reordered(self, const Py_ssize_t[::1] rows):
        """A new table of these rows, in this order."""
        cdef Views result = Views(self.words)
        cdef Py_ssize_t index, row
        with nogil:
            for index in range(rows.shape[0]):
                row = rows[index]
                result.add(self.seat(row), self.key(row), self.menu(row), self.count(row))
        return result

    def slots_in(self, Views other not None, bint shared):
        """For each of our slots, the slot of `other` with the same view and action, or -1.

        With `shared`, `other` files every view under seat 0.
        """
        result = np.full(self.slots, -1, np.int32)
        cdef int32_t[::1] slots = result
        cdef Py_ssize_t row, match
        cdef int index
        if other.words != self.words:
            return result
        with nogil:
            for row in range(self.rows):
                match = other.find(0 if shared else self.seat(row), self.key(row))
                if match == ABSENT or not other.offers(match, self.menu(row), self.count(row)):
                    continue
                for index in range(self.count(row)):
                    slots[self.first(row) + index] = <int32_t>other.slot(match, self.menu(row)[index], index)
        return result

    def arrays(self):
        """The table's contents, not copied."""
        return {
            "keys": self.keys,
            "seats": self.seats,
            "firsts": self.firsts,
            "menus": self._menus.storage[:self.rows],
            "menu_actions": self._menu_actions.storage[:self.menu_size],
        }

    @staticmethod
    def from_arrays(arrays):
        """The inverse of arrays(). It checks them, since they may come from a file."""
        keys, seats, firsts, menus, actions = [
            arrays[name] for name in ("keys", "seats", "firsts", "menus", "menu_actions")
        ]
        rows = len(seats)
        if not (
            [array.dtype.name for array in (keys, seats, firsts, menus, actions)]
            == ["uint64", "uint8", "int32", "int32", "int32"]
            and keys.ndim == 2 and keys.shape[1] > 0 and len(keys) == rows and actions.ndim == 1
            and seats.shape == menus.shape == (rows,) and firsts.shape == (rows + 1,)
            and firsts[0] == 0 and (firsts[1:] > firsts[:rows]).all()
            and (menus >= 0).all() and (menus <= len(actions) - np.diff(firsts)).all()
            and (actions >= 0).all()
        ):
            raise FormatError("its table of views is inconsistent")
        cdef Views views = Views(keys.shape[1])
        views._keys.adopt(keys)
        views._seats.adopt(seats)
        views._firsts.adopt(firsts)
        views._menus.adopt(menus)
        views._menu_actions.adopt(actions)
        views.rows = rows
        views.slots = firsts[rows]
        views.menu_size = len(actions)
        views.rehash()
        return views

    def copy(self):
        return Views.from_arrays({name: array.copy() for name, array in self.arrays().items()})

    def __reduce__(self):
        return _restore, (self.arrays(),)


def _restore(arrays):
    return Views.from_arrays(arrays)


cdef inline bint holds(const int* actions, int count, int action) noexcept nogil:
    cdef int index
    for index in range(count):
        if actions[index] == action:
            return True
    return False
