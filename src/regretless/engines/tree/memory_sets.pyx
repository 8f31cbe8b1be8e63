"""Sets of one player's sequences in a game with perfect recall, each stored as a sum of smaller ones.

A sequence is a memory: all that the player has seen and done, up to their last action. Sets are multisets, and are
told apart by a 64-bit hash of their members. Among n sets, two share one with a probability of about n² / 2^65.
"""

cimport cython
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from regretless.core.views cimport Views
from regretless.rules.recall_machine cimport append_digit

import numpy as np

from regretless.support.errors import TooLargeError

INFOSET = np.dtype([("row", "i4"), ("parent", "u4")])
cdef Py_ssize_t MOST = 500_000_000  # of sequences, unions or parts, so that both players' sequences fit in 30 bits


@cython.final
cdef class MemorySets:
    """Information sets are numbered as they turn up. Sequence 0 is the empty one."""

    def __cinit__(self, Py_ssize_t rows):
        self.sequence_count = 1
        self.infosets = Column(INFOSET)
        self.unions = Column(f"V{sizeof(Union)}")
        self.starts = Column(np.uint32)
        self.parts = Column(np.uint32)
        self.pending = Column(np.uint32)
        self.memos = <Memo*>calloc(rows + 1, sizeof(Memo))
        if self.memos == NULL:
            raise MemoryError
        self.rows = rows

    def __dealloc__(self):
        cdef Py_ssize_t row
        for row in range(self.rows + 1 if self.memos else 0):
            free(self.memos[row].entries)
        free(self.memos)

    @property
    def size_in_bytes(self):
        sizes = self.infoset_count * sizeof(Infoset) + self.union_count * sizeof(Union)
        return sizes + 4 * (self.block_count + self.part_count) + self.memo_bytes

    @property
    def found(self):
        """Its information sets, as NumPy records."""
        return self.infosets.storage[:self.infoset_count]

    def depths(self, Views views not None):
        """How many choices come before each information set. `views` are the graph's."""
        result = np.empty(self.infoset_count, np.int32)
        cdef int32_t[::1] depths = result
        cdef int32_t[::1] lengths = np.zeros(self.sequence_count, np.int32)  # [sequence]
        cdef const Infoset* infosets = <Infoset*>self.infosets.data
        cdef Py_ssize_t index, sequence = 1
        for index in range(self.infoset_count):
            depths[index] = lengths[infosets[index].parent]
            for _ in range(views.count(infosets[index].row)):
                lengths[sequence] = depths[index] + 1
                sequence += 1
        return result

    def keys(self, Views views not None, memories):
        """Each information set's, as a RecallMachine would give it."""
        cdef int words = memories.words, view_bits = memories.view_bits, action_bits = memories.action_bits
        result = np.zeros((self.infoset_count, words), np.uint64)
        cdef uint64_t[:, ::1] keys = result
        cdef int32_t[::1] owners = np.empty(self.sequence_count, np.int32)  # [sequence]: its information set
        cdef int32_t[::1] actions = np.empty(self.sequence_count, np.int32)  # [sequence]: its last
        cdef Py_ssize_t index, action, sequence = 1
        cdef Infoset infoset
        cdef uint64_t* key
        for index in range(self.infoset_count):
            infoset = (<Infoset*>self.infosets.data)[index]
            key = &keys[index, 0]
            if infoset.parent:
                append_digit(&keys[owners[infoset.parent], 0], words, action_bits, actions[infoset.parent], key)
            append_digit(key, words, view_bits, views.key(infoset.row)[0] + 1, key)
            for action in range(views.count(infoset.row)):
                owners[sequence] = <int32_t>index
                actions[sequence] = views.menu(infoset.row)[action]
                sequence += 1
        return result

    cdef Set see(self, Set before, int32_t row, int actions) except 0 nogil:
        """The set after its members see a view and take its first action. Add a to it for action a.

        A union's extension is the union of its parts' extensions. All the actions share one list of those: a block.
        """
        cdef uint64_t hash = self.hash(before)
        cdef Set after = recall(&self.memos[row], hash)
        cdef Py_ssize_t index, first = self.pending_count
        if after:
            return after
        if before < UNION:
            after = self.add_infoset(before, row, actions)
        else:
            for index in range(self.size(before - UNION)):
                after = self.see(self.part(before - UNION, index), row, actions)
                self.pending.reserve(self.pending_count + 1)
                (<Set*>self.pending.data)[self.pending_count] = after
                self.pending_count += 1
            after = self.add_block(<Set*>self.pending.data + first, self.pending_count - first, actions)
            self.pending_count = first
        self.remember(&self.memos[row], hash, after)
        return after

    cdef Set unite(self, const Set* sets, Py_ssize_t count) except 0 nogil:
        """The sum of two or more sets."""
        cdef uint64_t hash = 0
        cdef Py_ssize_t index
        for index in range(count):
            hash += self.hash(sets[index])
        cdef Set whole = recall(&self.memos[self.rows], hash)
        if not whole:
            whole = self.add_block(sets, count, 1)
            self.remember(&self.memos[self.rows], hash, whole)
        return whole

    cdef void forget(self, Py_ssize_t row) noexcept nogil:
        """Free the memo of a view that will not be seen again."""
        free(self.memos[row].entries)
        self.memo_bytes -= self.memos[row].size * sizeof(Entry)
        self.memos[row] = Memo(NULL, 0, 0)

    cdef Set add_infoset(self, Set parent, int32_t row, int actions) except 0 nogil:
        self.infosets.reserve(self.infoset_count + 1)
        (<Infoset*>self.infosets.data)[self.infoset_count] = Infoset(row, parent)
        self.infoset_count += 1
        self.sequence_count += actions
        check_count(self.sequence_count)
        return <Set>(self.sequence_count - actions)

    cdef Set add_block(self, const Set* sets, Py_ssize_t count, int actions) except 0 nogil:
        cdef Py_ssize_t index
        cdef uint64_t hash
        cdef int action
        check_count(max(self.part_count + count, self.union_count + actions))
        self.parts.reserve(self.part_count + count)
        self.starts.reserve(self.block_count + 2)
        self.unions.reserve(self.union_count + actions)
        memcpy(<Set*>self.parts.data + self.part_count, sets, count * sizeof(Set))
        for action in range(actions):
            hash = 0
            for index in range(count):
                hash += self.hash(sets[index] + action)
            (<Union*>self.unions.data)[self.union_count + action] = Union(hash, <uint32_t>self.block_count, action)
        self.part_count += count
        self.block_count += 1
        (<uint32_t*>self.starts.data)[self.block_count] = <uint32_t>self.part_count
        self.union_count += actions
        return <Set>(UNION + self.union_count - actions)

    cdef int remember(self, Memo* memo, uint64_t hash, Set found) except -1 nogil:
        cdef Memo larger
        cdef uint32_t index
        if 2 * memo.used >= memo.size:
            larger = Memo(<Entry*>calloc(max(2 * memo.size, 8), sizeof(Entry)), max(2 * memo.size, 8), memo.used)
            if larger.entries == NULL:
                with gil:
                    raise MemoryError
            for index in range(memo.size):
                if memo.entries[index].found:
                    place_of(&larger, memo.entries[index].hash)[0] = memo.entries[index]
            self.memo_bytes += (larger.size - memo.size) * sizeof(Entry)
            free(memo.entries)
            memo[0] = larger
        place_of(memo, hash)[0] = Entry(hash, found)
        memo.used += 1
        return 0


cdef inline Entry* place_of(const Memo* memo, uint64_t hash) noexcept nogil:
    """The entry with this hash, or the empty one where it belongs."""
    cdef uint32_t index = (hash >> 32) & (memo.size - 1)
    while memo.entries[index].found and memo.entries[index].hash != hash:
        index = (index + 1) & (memo.size - 1)
    return &memo.entries[index]


cdef inline Set recall(const Memo* memo, uint64_t hash) noexcept nogil:
    return place_of(memo, hash).found if memo.size else 0


cdef inline int check_count(Py_ssize_t count) except -1 nogil:
    if count > MOST:
        with gil:
            raise TooLargeError(f"A player has more than {MOST:,} sequences or sets of them, which is the limit.")
    return 0
