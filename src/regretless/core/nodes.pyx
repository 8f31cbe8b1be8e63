"""An enumerated game: what the tree builder makes, and what the engines read."""

cimport cython

from regretless.core.machine cimport CHANCE

import hashlib

import numpy as np

from regretless.core.referee import narrate

NODE = np.dtype([("turn", "i2"), ("even", "i2"), ("count", "i4"), ("first", "i4"), ("data", "i4")])


@cython.final
cdef class Nodes:
    def __cinit__(self, Machine machine not None, bint with_stacks, bint merged):
        self.machine = machine
        self.views = Views(machine.view_words)
        self.nodes = Column(NODE)
        self.odds = Column(np.float64)
        self.outcomes = Column(np.intc)
        self._payoffs = Column(np.float64)
        if with_stacks:
            self.stacks = Column(np.float64)
            self.final_stacks = Column(np.float64)
        if merged:
            self.finished = Column(np.int32)

    cdef int move(self, const Node* node, int child) noexcept nogil:
        if node.turn == CHANCE:
            return (<int*>self.outcomes.data)[node.data + child]
        return self.views.menu(node.data)[child]

    @property
    def table(self):
        return self.nodes.storage[:self.size]

    @property
    def payoffs(self):
        return self._payoffs.storage[:self.endings * self.machine.players].reshape(self.endings, -1)

    def odds_before(self):
        """For each chance branch, the total probability of the branches before it at its node."""
        cdef double[::1] totals = np.zeros(self.branches)
        cdef Py_ssize_t index, child
        cdef const Node* node
        for index in range(self.size):
            node = self.at(index)
            for child in range(1, node.count if node.turn == CHANCE else 0):
                totals[node.data + child] = totals[node.data + child - 1] + self.odds_at(node)[child - 1]
        return totals

    def history(self, Py_ssize_t index):
        """The moves that lead to a node, in words."""
        cdef Py_ssize_t parent
        cdef Node* node
        moves = []
        for parent in range(min(index, self.size) - 1, -1, -1):
            node = self.at(parent)
            if node.first <= index < node.first + node.count:
                moves.append(self.move(node, <int>(index - node.first)))
                index = parent
        return narrate(self.machine, moves[::-1])

    def digest(self):
        """A hash of the game's shape, chances and payoffs."""
        digest = hashlib.sha256()
        for array in (self.table, self.odds.storage[:self.branches], self.payoffs):
            digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")))
        return digest.hexdigest()
