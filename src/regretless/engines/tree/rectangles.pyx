"""Finds the sequence form of a two-player game with perfect recall from its graph of states, without its tree.

A rectangle is a set of each player's sequences and a weight, such that every pair from the two sets leads to one state,
with that much of chance's reach. The start has one: the two empty sequences. States are visited parents first:

1. A state takes its parents' rectangles. A chance move scales the weight, and a player's extends their set.
2. Rectangles that differ only in one player's set are united, for each player in turn.
3. A move that ends the game leaves its rectangles behind, with the payoff in their weight.

The payoff matrix is the sum of those last, each its weight at every pair of its members.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from regretless.core.machine cimport CHANCE, END
from regretless.engines.tree.memory_sets cimport MemorySets, Set
from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport StateGraph
from regretless.support.column cimport Column
from regretless.support.rng cimport scramble

import numpy as np

RECTANGLE = np.dtype([("sets", "u4", 2), ("weight", "f8")])
cdef int WEIGHT_NOISE = 8  # low bits in which products of the same chances may differ: 6e-14 of a weight


cdef struct Rectangle:
    Set[2] sets
    double weight


cdef struct Pile:
    Rectangle* items
    Py_ssize_t size
    Py_ssize_t capacity


cdef struct Group:
    # The rectangles of a pile that differ only in one player's set.
    uint64_t hash  # of the rest
    uint32_t size
    uint32_t end  # of its sets so far, once they are being listed


@cython.final
cdef class RectangleFinder:
    """`payoffs` is by [terminal][matrix]: the weights of one payoff matrix or of two."""

    cdef readonly Py_ssize_t done  # states
    cdef readonly Py_ssize_t total  # those that are not terminals
    cdef readonly Py_ssize_t visited  # rectangles, after merging
    cdef readonly MemorySets first, second
    cdef StateGraph graph
    cdef const double[:, ::1] payoffs
    cdef const int32_t[::1] order

    cdef const int32_t[::1] first_ways  # [state + 1]: its place in `ways`
    cdef const int32_t[::1] ways  # the nodes, by their state
    cdef const int32_t[::1] parents  # [node]: the state that it is a move from
    cdef int32_t[::1] waiting  # [state]: its moves to states that have not been visited
    cdef int32_t[::1] unvisited  # [row]: its states

    # One for each state. Then for each matrix: one for each view whose actions end the game, and one for the whole.
    cdef Pile* piles
    cdef Py_ssize_t pile_count, pile_bytes
    cdef Pile gathered

    # Scratch for merge().
    cdef Column buckets  # uint32: a group + 1
    cdef Column groups  # Group
    cdef Column group_of  # uint32 [rectangle]
    cdef Column listed  # Set, by group

    def __cinit__(self, StateGraph graph not None, payoffs, depths):
        """`depths` has each state's longest way from the start."""
        states, targets = graph.states.base, graph.targets.base
        self.graph = graph
        self.payoffs = payoffs
        self.first = MemorySets(graph.nodes.views.rows)
        self.second = MemorySets(graph.nodes.views.rows)
        # States with one view come together, so that its memo stays in the cache.
        order = np.lexsort((np.where(states["turn"] < 0, -1, states["data"]), depths))
        self.order = order[states["turn"][order] != END].astype(np.int32)
        self.total = len(self.order)
        self.ways = np.argsort(targets, kind="stable").astype(np.int32)
        self.first_ways = np.append(0, np.cumsum(np.bincount(targets))).astype(np.int32)
        by_first = np.argsort(states["first"], kind="stable")
        parents = np.append(-1, by_first.repeat(states["count"][by_first])).astype(np.int32)
        self.parents = parents
        goes_on = states["turn"][targets[1:]] != END
        self.waiting = np.bincount(parents[1:][goes_on], minlength=graph.size).astype(np.int32)
        self.unvisited = np.bincount(states["data"][states["turn"] >= 0]).astype(np.int32)
        self.buckets = Column(np.uint32)
        self.groups = Column(f"V{sizeof(Group)}")
        self.group_of = Column(np.uint32)
        self.listed = Column(np.uint32)
        count = graph.size + (graph.nodes.views.rows + 1) * self.payoffs.shape[1]
        self.piles = <Pile*>calloc(count, sizeof(Pile))
        if self.piles == NULL:
            raise MemoryError
        self.pile_count = count

    def __dealloc__(self):
        cdef Py_ssize_t index
        for index in range(self.pile_count):
            free(self.piles[index].items)
        free(self.piles)
        free(self.gathered.items)

    @property
    def size_in_bytes(self):
        return self.pile_bytes + self.first.size_in_bytes + self.second.size_in_bytes

    def advance(self, Py_ssize_t rectangles):
        """Visit states until they have had about that many rectangles."""
        cdef Py_ssize_t stop = self.visited + rectangles
        with nogil:
            while self.done < self.total and self.visited < stop:
                self.visit(self.order[self.done])
                self.done += 1

    def matrices(self):
        """Each one's rectangles as NumPy records, once every state is visited. This ends the finder."""
        cdef Py_ssize_t rows = self.graph.nodes.views.rows
        cdef Pile* pile
        cdef int matrix
        found = []
        for matrix in range(self.payoffs.shape[1]):
            pile = self.endings(rows, matrix)
            with nogil:
                self.merge(pile, 0)
                self.merge(pile, 1)
            found.append(np.empty(pile.size, RECTANGLE))
            if pile.size:  # an empty pile has no memory, and memcpy takes no null pointer
                memcpy(<void*><size_t>found[matrix].ctypes.data, pile.items, pile.size * sizeof(Rectangle))
            self.release(pile)
        self.first.forget(rows)
        self.second.forget(rows)
        return found

    cdef int visit(self, int32_t state) except -1 nogil:
        cdef const Node* node = &self.graph.states[state]
        cdef Pile* pile = &self.gathered
        cdef Py_ssize_t index
        cdef Set* mover
        self.gather(state)
        self.merge(pile, 0)
        self.merge(pile, 1)
        self.visited += pile.size
        for index in range(pile.size if node.turn != CHANCE else 0):
            mover = &pile.items[index].sets[node.turn]
            mover[0] = (<MemorySets>self.sets(node.turn)).see(mover[0], node.data, node.count)
        if self.waiting[state]:
            self.pour(pile, &self.piles[state], 0, 0, 1)
        for index in range(self.payoffs.shape[1]):
            self.leave_endings(node, <int>index)
        if node.turn != CHANCE:
            self.unvisited[node.data] -= 1
            if not self.unvisited[node.data]:
                self.finish_view(node)
        return 0

    cdef int gather(self, int32_t state) except -1 nogil:
        """Factors 1. A parent's pile is freed once its last child has had it."""
        cdef Py_ssize_t way
        cdef int32_t parent
        self.gathered.size = 0
        if state == self.graph.root:
            self.make_room(&self.gathered, 1)
            self.gathered.items[0].sets[0] = self.gathered.items[0].sets[1] = 0
            self.gathered.items[0].weight = self.gathered.size = 1
            return 0
        for way in range(self.first_ways[state], self.first_ways[state + 1]):
            parent = self.parents[self.ways[way]]
            self.move(&self.piles[parent], &self.gathered, &self.graph.states[parent], self.ways[way], 1)
            self.waiting[parent] -= 1
            if not self.waiting[parent]:
                self.release(&self.piles[parent])
        return 0

    cdef int leave_endings(self, const Node* node, int matrix) except -1 nogil:
        """Factors 3."""
        cdef Pile* endings = self.endings(self.graph.nodes.views.rows if node.turn == CHANCE else node.data, matrix)
        cdef const Node* child
        cdef int32_t index
        for index in range(node.first, node.first + node.count):
            child = self.graph.nodes.at(index)
            if child.turn == END and self.payoffs[child.data, matrix]:
                self.move(&self.gathered, endings, node, index, self.payoffs[child.data, matrix])
        return 0

    cdef int finish_view(self, const Node* node) except -1 nogil:
        """No other view's endings share a set of the mover's with this one's, so those can be merged now."""
        cdef Pile* endings
        cdef int matrix
        (<MemorySets>self.sets(node.turn)).forget(node.data)
        for matrix in range(self.payoffs.shape[1]):
            endings = self.endings(node.data, matrix)
            self.merge(endings, 1 - node.turn)
            self.pour(endings, self.endings(self.graph.nodes.views.rows, matrix), 0, 0, 1)
            self.release(endings)
        return 0

    cdef int merge(self, Pile* pile, int player) except -1 nogil:
        """Factors 2: unite the player's sets wherever the other's set and the weight are equal."""
        if pile.size < 2:
            return 0
        cdef Py_ssize_t index, count = self.group(pile, 1 - player), filled = 0
        if count == pile.size:
            return 0
        self.listed.reserve(pile.size)
        cdef Set* listed = <Set*>self.listed.data
        cdef Group* group
        cdef Py_ssize_t kept = 0
        # Groups are numbered in order of their first rectangle, which stands for them. So it moves only down the pile.
        for index in range(pile.size):
            group = <Group*>self.groups.data + (<uint32_t*>self.group_of.data)[index]
            if (<uint32_t*>self.group_of.data)[index] == kept:
                group.end = <uint32_t>filled
                filled += group.size
                pile.items[kept] = pile.items[index]
                kept += 1
            listed[group.end] = pile.items[index].sets[player]
            group.end += 1
        for index in range(count):
            group = <Group*>self.groups.data + index
            if group.size > 1:
                pile.items[index].sets[player] = (<MemorySets>self.sets(player)).unite(
                    listed + group.end - group.size, group.size
                )
        pile.size = count
        return 0

    cdef Py_ssize_t group(self, const Pile* pile, int player) except -1 nogil:
        """Group the rectangles by the player's set and the weight. Returns the number of groups."""
        cdef Py_ssize_t index, count = 0
        cdef uint64_t hash, place, mask = 3
        while mask < <uint64_t>(2 * pile.size):
            mask = 2 * mask + 1
        self.buckets.reserve(mask + 1)
        self.groups.reserve(pile.size)
        self.group_of.reserve(pile.size)
        cdef uint32_t* buckets = <uint32_t*>self.buckets.data
        cdef Group* groups = <Group*>self.groups.data
        memset(buckets, 0, (mask + 1) * sizeof(uint32_t))
        # The hashes wait in `groups`, which never catches up with them. Fetching them all first overlaps the misses.
        for index in range(pile.size):
            memcpy(&hash, &pile.items[index].weight, sizeof(double))
            hash = scramble((hash + (1 << WEIGHT_NOISE - 1)) >> WEIGHT_NOISE)
            groups[index].hash = hash + (<MemorySets>self.sets(player)).hash(pile.items[index].sets[player])
        for index in range(pile.size):
            hash = groups[index].hash
            place = (hash >> 16) & mask
            while buckets[place] and groups[buckets[place] - 1].hash != hash:
                place = (place + 1) & mask
            if not buckets[place]:
                groups[count] = Group(hash, 0, 0)
                count += 1
                buckets[place] = <uint32_t>count
            groups[buckets[place] - 1].size += 1
            (<uint32_t*>self.group_of.data)[index] = buckets[place] - 1
        return count

    cdef inline int move(self, const Pile* pile, Pile* to, const Node* node, int32_t way, double scale) except -1 nogil:
        """Add a state's rectangles to another pile, as they are after the move that has the node `way`."""
        if node.turn == CHANCE:
            return self.pour(pile, to, 0, 0, scale * self.graph.nodes.probabilities_at(node)[way - node.first])
        return self.pour(pile, to, node.turn, way - node.first, scale)

    cdef int pour(self, const Pile* pile, Pile* to, int player, uint32_t action, double scale) except -1 nogil:
        cdef Py_ssize_t index
        self.make_room(to, pile.size)
        cdef Rectangle* added = to.items + to.size
        for index in range(pile.size):
            added[index] = pile.items[index]
            added[index].sets[player] += action
            added[index].weight *= scale
        to.size += pile.size
        return 0

    cdef int make_room(self, Pile* pile, Py_ssize_t more) except -1 nogil:
        cdef Py_ssize_t capacity = max(pile.size + more, pile.capacity * 3 // 2)
        if pile.size + more <= pile.capacity:
            return 0
        cdef void* items = realloc(pile.items, capacity * sizeof(Rectangle)) if capacity < INT32_MAX else NULL
        if items == NULL:
            with gil:
                raise MemoryError
        self.pile_bytes += (capacity - pile.capacity) * sizeof(Rectangle)
        pile[0] = Pile(<Rectangle*>items, pile.size, capacity)
        return 0

    cdef void release(self, Pile* pile) noexcept nogil:
        free(pile.items)
        self.pile_bytes -= pile.capacity * sizeof(Rectangle)
        pile[0] = Pile(NULL, 0, 0)

    cdef inline Pile* endings(self, Py_ssize_t row, int matrix) noexcept nogil:
        return &self.piles[self.graph.size + row * self.payoffs.shape[1] + matrix]

    cdef inline void* sets(self, int player) noexcept nogil:
        """The player's MemorySets, as a pointer, which needs no GIL."""
        return <void*>self.second if player else <void*>self.first
