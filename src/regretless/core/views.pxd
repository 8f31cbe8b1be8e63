cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from regretless.support.column cimport Column
from regretless.support.rng cimport scramble

cdef enum:
    ABSENT = -2  # find(): no such row
    RECENT_MENUS = 4096  # entries in Views.recent_menus


@cython.final
cdef class Views:
    cdef readonly int words  # 64-bit words in a key
    cdef readonly Py_ssize_t rows
    cdef readonly Py_ssize_t slots

    cdef Column _keys  # uint64 [row][word]
    cdef Column _seats  # uint8 [row]
    cdef Column _firsts  # int32 [row + 1]: a row's slots run from its own entry to the next
    cdef Column _menus  # int32 [row]: where its actions start in _menu_actions
    cdef Column _menu_actions  # int32: the menus, end to end
    cdef Py_ssize_t menu_size  # entries in use in _menu_actions
    cdef int32_t[RECENT_MENUS] recent_menus  # [hash of a menu]: where it starts; a collision only costs a repeat

    cdef Column _buckets  # uint32: row + 1, or 0 where empty; linear probing, at most half full
    cdef uint64_t mask  # the number of buckets, a power of 2, less 1

    cdef Py_ssize_t add(self, int seat, const uint64_t* key, const int* actions, int count) except -1 nogil
    cdef Py_ssize_t append(self, int seat, const uint64_t* key, int32_t menu, int count) except -1 nogil
    cdef int32_t new_menu(self, const int* actions, int count) except -1 nogil
    cdef int32_t menu_for(self, const int* actions, int count) except -1 nogil
    cdef void place(self, Py_ssize_t row) noexcept nogil
    cdef int rehash(self) except -1 with gil
    cdef bint offers(self, Py_ssize_t row, const int* actions, int count) noexcept nogil
    cdef Py_ssize_t size_in_bytes(self) noexcept nogil
    cdef void clear(self) noexcept nogil

    cdef inline const uint64_t* key(self, Py_ssize_t row) noexcept nogil:
        return <uint64_t*>self._keys.data + row * self.words

    cdef inline int seat(self, Py_ssize_t row) noexcept nogil:
        return (<uint8_t*>self._seats.data)[row]

    cdef inline Py_ssize_t first(self, Py_ssize_t row) noexcept nogil:
        return (<int32_t*>self._firsts.data)[row]

    cdef inline int count(self, Py_ssize_t row) noexcept nogil:
        return <int>(self.first(row + 1) - self.first(row))

    cdef inline const int* menu(self, Py_ssize_t row) noexcept nogil:
        return <int*>self._menu_actions.data + (<int32_t*>self._menus.data)[row]

    cdef inline Py_ssize_t slot(self, Py_ssize_t row, int action, int guess) noexcept nogil:
        """The slot of an action that the row is known to have. `guess` is its likely position."""
        while self.menu(row)[guess] != action:
            guess = (guess + 1) % self.count(row)
        return self.first(row) + guess

    cdef inline uint64_t home(self, int seat, const uint64_t* key) noexcept nogil:
        """The bucket at which the search for a key begins."""
        cdef uint64_t mixed = seat * 0x9E3779B97F4A7C15ULL
        cdef int word
        for word in range(self.words):
            mixed = scramble(mixed + key[word])
        return mixed & self.mask

    cdef inline Py_ssize_t find(self, int seat, const uint64_t* key) noexcept nogil:
        """The key's row, or ABSENT."""
        cdef uint64_t differs, bucket = self.home(seat, key)
        cdef Py_ssize_t row
        cdef int word
        # Rows are never removed singly, so no bucket between a key's home and its place is empty.
        while True:
            row = <Py_ssize_t>(<uint32_t*>self._buckets.data)[bucket] - 1
            if row < 0:
                return ABSENT
            differs = self.seat(row) ^ seat
            for word in range(self.words):
                differs |= self.key(row)[word] ^ key[word]
            if not differs:
                return row
            bucket = (bucket + 1) & self.mask
