"""Turns one player's sides of some rectangles into two flat lists of sums, one the transpose of the other.

Upwards, they total a vector by sequence within each rectangle's set. Downwards, they spread a number for each rectangle
over its set. Both work in cells: one for each rectangle, then one that holds 0, then one for each union that is kept.
Every sum gathers, so threads share a stage without locks, and the result does not depend on their number.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from regretless.engines.tree.memory_sets cimport UNION, MemorySets, Set

import numpy as np

from regretless.support.errors import TooLargeError

PIECE = np.dtype([(name, np.int64) for name in ("first_term", "stop_term", "target")])
cdef Py_ssize_t PIECE_TERMS = 1 << 16
cdef uint32_t PLACE = 0x3FFFFFFF  # a term without its flags
cdef int32_t SPLICED = -1  # as a union's cell: it has none, and its parts stand in its place


@cython.final
cdef class Sums:
    def __cinit__(self, terms, stages, Py_ssize_t cells):
        """`stages` has the first term, the end of the terms, and the first target of each."""
        cdef Py_ssize_t term, first, stop
        cdef int64_t target, ended
        self.terms = terms
        self.cells = cells
        pieces, first_pieces = [], [0]
        for first, stop, target in stages:
            ended = 0
            for term in range(first, stop):
                ended += self.terms[term] >> 31
                if term + 1 == stop or (term - first >= PIECE_TERMS and self.terms[term] & LAST):
                    pieces.append((first, term + 1, target))
                    first = term + 1
                    target += ended
                    ended = 0
            first_pieces.append(len(pieces))
        self.first_pieces = np.array(first_pieces, np.int64)
        self.pieces = np.array(pieces, PIECE)

    cdef void add_up(
        self, Py_ssize_t stage, Py_ssize_t first, Py_ssize_t stop, double* vector, double* cells
    ) noexcept nogil:
        """Work out a stage's pieces. The lengths of sums come in patterns, so a branch beats any way round it."""
        cdef double* bases[2]
        cdef const uint32_t* terms = &self.terms[0] if self.terms.shape[0] else NULL
        cdef double* target
        cdef double total = 0
        cdef uint32_t term
        cdef Py_ssize_t piece, index
        bases[0] = cells
        bases[1] = vector
        for piece in range(self.first_pieces[stage] + first, self.first_pieces[stage] + stop):
            target = bases[self.pieces[piece].target >> 30] + (self.pieces[piece].target & PLACE)
            for index in range(self.pieces[piece].first_term, self.pieces[piece].stop_term):
                term = terms[index]
                total += bases[(term >> 30) & 1][term & PLACE]
                if term & LAST:
                    target[0] = total
                    target += 1
                    total = 0


@cython.final
cdef class Flattener:
    """`tops` has the player's set in each rectangle. `places` gives each sequence's place in a vector."""

    cdef MemorySets sets
    cdef const Set[:] tops
    cdef const int32_t[::1] places
    cdef uint8_t[::1] uses  # [union]: by rectangles and by unions that are used, up to 255
    cdef int32_t[::1] cells  # [union]: at first its level, and then its cell; or SPLICED
    cdef uint32_t[::1] terms
    cdef Py_ssize_t filled  # terms

    def __cinit__(self, MemorySets sets not None, tops, places):
        self.sets = sets
        self.tops = tops
        self.places = places
        self.uses = np.zeros(sets.union_count, np.uint8)
        self.cells = np.full(sets.union_count, SPLICED, np.int32)

    def upwards(self):
        """A union's level is one more than its highest part's. Each level is a stage, and the rectangles the last."""
        cdef Py_ssize_t index, zero = self.tops.shape[0]
        self.count_uses()
        size = self.choose_unions()
        levels = np.asarray(self.cells)
        kept = np.flatnonzero(levels > 0).astype(np.int32)
        per_level = np.bincount(levels[kept])[1:]
        kept = kept[np.argsort(levels[kept].astype(np.uint16), kind="stable")]
        if max(size, zero + len(kept)) >= PLACE:
            raise TooLargeError(f"The rectangles take more than {PLACE:,} additions, which is the limit.")
        levels[kept] = np.arange(zero + 1, zero + 1 + len(kept), dtype=np.int32)
        cdef const int32_t[::1] in_order = kept
        self.terms = np.empty(size, np.uint32)
        stages, done = [], 0
        for count in per_level.tolist():
            first = self.filled
            for index in range(done, done + count):
                self.write_parts(in_order[index])
                self.terms[self.filled - 1] |= LAST
            stages.append((first, self.filled, zero + 1 + done))
            done += count
        first = self.filled
        for index in range(zero):
            self.write(self.tops[index])
            self.terms[self.filled - 1] |= LAST
        return Sums(self.terms, [*stages, (first, self.filled, 0)], zero + 1 + len(kept))

    cdef void count_uses(self) noexcept nogil:
        cdef Py_ssize_t index, part
        for index in range(self.tops.shape[0]):
            self.use(self.tops[index])
        for index in range(self.sets.union_count - 1, -1, -1):  # a union comes after its parts
            for part in range(self.sets.size(index) if self.uses[index] else 0):
                self.use(self.sets.part(index, part))

    cdef inline void use(self, Set set) noexcept nogil:
        if set >= UNION:
            self.uses[set - UNION] += self.uses[set - UNION] < 255

    cdef Py_ssize_t choose_unions(self) except -1:
        """Give a level to those that are worth a cell, and return the number of terms there will be.

        One of n terms that is used u times takes n + u additions with a cell, and n u without. A cell also costs about
        two more in memory traffic.
        """
        cdef int32_t[::1] sizes = np.empty(self.sets.union_count, np.int32)  # [union]: the terms that stand for it
        cdef Py_ssize_t index, part, size, total = 0
        cdef int32_t level
        cdef Set set
        for index in range(self.sets.union_count):
            if not self.uses[index]:
                continue
            size = level = 0
            for part in range(self.sets.size(index)):
                set = self.sets.part(index, part)
                size += sizes[set - UNION] if set >= UNION else 1
                level = max(level, abs_level(self.cells[set - UNION]) if set >= UNION else 0)
            if size * self.uses[index] > size + self.uses[index] + 2 or size >= PLACE:
                self.cells[index] = level + 1
                sizes[index] = 1
                total += size
            else:
                self.cells[index] = SPLICED - level
                sizes[index] = <int32_t>size
        for index in range(self.tops.shape[0]):
            total += sizes[self.tops[index] - UNION] if self.tops[index] >= UNION else 1
        return total

    cdef void write_parts(self, Py_ssize_t whole) noexcept nogil:
        cdef Py_ssize_t part
        for part in range(self.sets.size(whole)):
            self.write(self.sets.part(whole, part))

    cdef inline void write(self, Set set) noexcept nogil:
        if set >= UNION and self.cells[set - UNION] < 0:
            self.write_parts(set - UNION)
        else:
            self.terms[self.filled] = self.cells[set - UNION] if set >= UNION else self.places[set] | SEQUENCE
            self.filled += 1


cdef inline int32_t abs_level(int32_t level) noexcept nogil:
    """A spliced union has SPLICED less the level of its highest part."""
    return level if level > 0 else SPLICED - level


def transposed(Sums up not None, Py_ssize_t zero, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t root):
    """The sums downwards. The player's sequences run from `start` to `stop`, and `root` is the empty one."""
    # Each target has a line: the cells, then the sequences, then the empty one. A line without terms takes the zero.
    cdef Py_ssize_t lines = up.cells + stop - start + 1
    counts = np.zeros(lines + 1, np.int32)
    cdef int32_t[::1] ends = counts
    cdef Py_ssize_t index, piece, line, source
    for index in range(up.terms.shape[0]):
        ends[1 + line_of(up.terms[index], up.cells, start, stop)] += 1
    np.maximum(counts[2 + zero:], 1, out=counts[2 + zero:])
    np.cumsum(counts, out=counts)
    firsts = counts.copy()
    cdef const int32_t[::1] starts = firsts
    cdef uint32_t[::1] terms = np.full(starts[lines], zero, np.uint32)
    with nogil:
        for piece in range(up.pieces.shape[0]):
            source = up.pieces[piece].target
            for index in range(up.pieces[piece].first_term, up.pieces[piece].stop_term):
                line = line_of(up.terms[index], up.cells, start, stop)
                terms[ends[line]] = <uint32_t>source
                ends[line] += 1
                source += up.terms[index] >> 31
        for line in range(zero + 1, lines):
            terms[starts[line + 1] - 1] |= LAST
    bounds = [*[up.pieces[up.first_pieces[index]].target for index in range(up.stage_count() - 1)], up.cells]
    stages = [(starts[low], starts[high], low) for low, high in zip(bounds, bounds[1:])][::-1]
    stages.append((starts[up.cells], starts[lines - 1], start | SEQUENCE))
    stages.append((starts[lines - 1], starts[lines], root | SEQUENCE))
    return Sums(terms, stages, up.cells)


cdef inline Py_ssize_t line_of(uint32_t term, Py_ssize_t cells, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    return cells + min(<Py_ssize_t>(term & PLACE), stop) - start if term & SEQUENCE else term & PLACE
