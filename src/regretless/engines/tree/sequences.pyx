"""Finds, for every information set and terminal, each player's sequence: their last choice on the way."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from regretless.core.machine cimport CHANCE, END
from regretless.core.views cimport ABSENT, Views
from regretless.rules.nodes cimport Node, Nodes

import numpy as np

cdef Py_ssize_t SLICE = 1 << 20  # nodes between checks for Ctrl-C


cdef class Sequences:
    """A sequence is a slot of `infosets`, or -1 before a player's first choice.

    An information set is a view together with the sequence that leads to it, and has both in its key.
    Where a view forgets the past it therefore makes several, and the result has perfect recall anyway.

    Where play is open, the key also has the last node that the player has seen. That is the present one, or where
    players choose at once, the one at which the first of them chose.
    """

    cdef readonly Views infosets  # a key is (the view's row in the tree, the parent sequence + 1, any last node seen)
    cdef readonly int32_t[:, ::1] at_terminals  # [terminal][player]
    cdef readonly double[::1] chance_reach_at_terminals
    cdef readonly object forgetful  # two nodes that share a view but not a past, or None

    cdef Nodes tree
    cdef int players
    cdef int32_t[:, ::1] at_nodes  # [node][player]
    cdef double[::1] chance_reach_at_nodes
    cdef int32_t[::1] first_node  # [row]: where the view first came up, or -1
    cdef int32_t[::1] first_infoset  # [row]: the information set there
    cdef bint is_open, simultaneous
    cdef int32_t[::1] last_seen  # [node]; only where play is open

    def __cinit__(self, Nodes tree not None, bint is_open=False, bint simultaneous=False):
        self.tree = tree
        self.players = tree.machine.players
        self.is_open = is_open
        self.simultaneous = is_open and simultaneous
        self.last_seen = np.arange(tree.size if is_open else 0, dtype=np.int32)
        self.infosets = Views(3 if is_open else 2)
        self.at_terminals = np.empty((tree.terminals, self.players), np.int32)
        self.chance_reach_at_terminals = np.empty(tree.terminals)
        self.at_nodes = np.empty((tree.size, self.players), np.int32)
        self.chance_reach_at_nodes = np.empty(tree.size)
        self.first_node = np.full(tree.views.rows, -1, np.int32)
        self.first_infoset = np.empty(tree.views.rows, np.int32)
        self.at_nodes[0, :] = -1
        self.chance_reach_at_nodes[0] = 1
        cdef Py_ssize_t index, start = 0
        # Invariant: a node's sequences and chance reach are set before its visit, since its parent comes earlier.
        while start < tree.size:
            with nogil:
                for index in range(start, min(start + SLICE, tree.size)):
                    self.visit(index)
            start += SLICE
            PyErr_CheckSignals()
        self.at_nodes = None
        self.chance_reach_at_nodes = None

    cdef int visit(self, Py_ssize_t index) except -1 nogil:
        """Pass a node's sequences and chance reach on to its children, or record them if it is a terminal."""
        cdef const Node* node = self.tree.at(index)
        cdef size_t size = self.players * sizeof(int32_t)
        cdef double chance_reach = self.chance_reach_at_nodes[index]
        cdef Py_ssize_t child, first_sequence = 0
        if node.turn == END:
            memcpy(&self.at_terminals[node.data, 0], &self.at_nodes[index, 0], size)
            self.chance_reach_at_terminals[node.data] = chance_reach
            return 0
        if node.turn != CHANCE:
            first_sequence = self.infosets.first(self.infoset_at(index, node))
        for child in range(node.count):
            memcpy(&self.at_nodes[node.first + child, 0], &self.at_nodes[index, 0], size)
            if node.turn == CHANCE:
                self.chance_reach_at_nodes[node.first + child] = chance_reach * self.tree.probabilities_at(node)[child]
            else:
                self.chance_reach_at_nodes[node.first + child] = chance_reach
                self.at_nodes[node.first + child, node.turn] = <int32_t>(first_sequence + child)
                if self.simultaneous and self.tree.at(node.first + child).turn > node.turn:
                    self.last_seen[node.first + child] = self.last_seen[index]
        return 0

    cdef Py_ssize_t infoset_at(self, Py_ssize_t index, const Node* node) except -1 nogil:
        """A decision node's information set, which is added if it is new. It notes the first view that forgets."""
        cdef int32_t parent = self.at_nodes[index, node.turn]
        cdef int32_t earlier = self.first_node[node.data]
        if earlier >= 0 and self.at_nodes[earlier, node.turn] == parent and not self.is_open:
            return self.first_infoset[node.data]  # with perfect recall, every later visit
        cdef uint64_t[3] key = [node.data, parent + 1, self.last_seen[index] if self.is_open else 0]
        cdef Py_ssize_t infoset = self.infosets.find(node.turn, key)
        if infoset == ABSENT:
            infoset = self.infosets.add(node.turn, key, self.tree.views.menu(node.data), node.count)
        if earlier < 0:
            self.first_node[node.data] = <int32_t>index
            self.first_infoset[node.data] = <int32_t>infoset
        elif self.forgetful is None and infoset != self.first_infoset[node.data]:
            with gil:
                self.forgetful = (earlier, index)
        return infoset

    def depths(self):
        """How many choices its player has made before each information set."""
        result = np.empty(self.infosets.rows, np.int32)
        cdef int32_t[::1] depths = result
        cdef int32_t[::1] after = np.zeros(self.infosets.slots + 1, np.int32)  # [sequence + 1]: its length
        cdef Py_ssize_t infoset, slot
        with nogil:
            for infoset in range(self.infosets.rows):
                depths[infoset] = after[self.infosets.key(infoset)[1]]
                for slot in range(self.infosets.first(infoset), self.infosets.first(infoset + 1)):
                    after[slot + 1] = depths[infoset] + 1
        return result
