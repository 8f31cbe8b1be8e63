"""An enumerated game: what the tree builder makes, and what the engines read."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcmp, memcpy

from regretless.core.machine cimport CHANCE, END, Machine, declare

import hashlib

import numpy as np

from regretless.rules.referee import narrate

NODE = np.dtype([("turn", "i2"), ("uniform", "i2"), ("count", "i4"), ("first", "i4"), ("data", "i4")])


@cython.final
cdef class Nodes:
    """A whole game in flat arrays. Node 0 is the start, and a decision's children follow its row's actions.

    Where equal states were merged, all the nodes of one state share their children.
    """

    def __cinit__(self, Machine machine not None, bint with_stacks, bint merged):
        self.machine = machine
        self.views = Views(machine.view_words)
        self.nodes = Column(NODE)
        self.probabilities = Column(np.float64)
        self.outcomes = Column(np.intc)
        self._payoffs = Column(np.float64)
        if with_stacks:
            self.stacks = Column(np.float64)
            self.final_stacks = Column(np.float64)
        if merged:
            self.post_order = Column(np.int32)

    cdef int move(self, const Node* node, int child) noexcept nogil:
        """The action or chance outcome that leads to one of a node's children."""
        if node.turn == CHANCE:
            return (<int*>self.outcomes.data)[node.data + child]
        return self.views.menu(node.data)[child]

    @property
    def array(self):
        """The nodes, as NumPy records."""
        return self.nodes.storage[:self.size]

    @property
    def payoffs(self):
        """A row for each terminal, and a column for each player."""
        return self._payoffs.storage[:self.terminals * self.machine.players].reshape(-1, self.machine.players)

    def probabilities_before(self):
        """For each chance branch, the total probability of the branches before it at its node."""
        cdef double[::1] totals = np.zeros(self.branches)
        cdef Py_ssize_t index, child
        cdef const Node* node
        for index in range(self.size):
            node = self.at(index)
            for child in range(1, node.count if node.turn == CHANCE else 0):
                totals[node.data + child] = totals[node.data + child - 1] + self.probabilities_at(node)[child - 1]
        return totals

    def history(self, Py_ssize_t index):
        """The moves that lead to a node, in words."""
        cdef Py_ssize_t parent
        cdef Node* node
        moves = []
        # A parent comes before its children, so one scan backwards meets every ancestor in turn.
        for parent in range(min(index, self.size) - 1, -1, -1):
            node = self.at(parent)
            if node.first <= index < node.first + node.count:
                moves.append(self.move(node, <int>(index - node.first)))
                index = parent
        return narrate(self.machine, moves[::-1])

    def influence(self, int player):
        """How far all the choices in a tree can move a player's expected payoff: its most, less its least."""
        return influence_over(self, self.array[::-1], np.arange(self.size, dtype=np.int32)[::-1], player)

    def merge_by_future(self):
        """Make a tree serve as a graph too, if all the nodes of each view have the same future. Says whether they do.

        By induction from the terminals, they do if their moves lead to the same views, chances and payoffs.
        """
        cdef int32_t[::1] first_nodes = np.full(self.views.rows, -1, np.int32)  # [row]
        cdef Py_ssize_t index
        cdef const Node* node
        for index in range(self.size):
            node = self.at(index)
            if node.turn < 0:
                continue
            if first_nodes[node.data] < 0:
                first_nodes[node.data] = <int32_t>index
            elif not children_match(self, node, self.at(first_nodes[node.data])):
                return False
        self.post_order = Column(np.int32)
        self.post_order.reserve(self.size)
        self.post_order.storage[:self.size] = np.arange(self.size)[::-1]
        return True

    def digest(self):
        """A hash of the game's shape, chances and payoffs. Saved files hold it: never change it."""
        digest = hashlib.sha256()
        for array in (self.array, self.probabilities.storage[:self.branches], self.payoffs):
            digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")))
        return digest.hexdigest()


def influence_over(Nodes game not None, const Node[:] states, const int32_t[:] targets, int player):
    """`states` has each after its children, and `targets` gives each node's place there."""
    cdef double[:, ::1] bounds = np.zeros((states.shape[0], 2))  # [state]: the least and the most from there on
    cdef Py_ssize_t state, child, target
    cdef const Node* node
    for state in range(states.shape[0]):
        node = &states[state]
        if node.turn == END:
            bounds[state, 0] = bounds[state, 1] = game.payoffs_at(node)[player]
        for child in range(node.count):
            target = targets[node.first + child]
            if node.turn == CHANCE:
                bounds[state, 0] += game.probabilities_at(node)[child] * bounds[target, 0]
                bounds[state, 1] += game.probabilities_at(node)[child] * bounds[target, 1]
            else:
                bounds[state, 0] = min(bounds[state, 0], bounds[target, 0]) if child else bounds[target, 0]
                bounds[state, 1] = max(bounds[state, 1], bounds[target, 1]) if child else bounds[target, 1]
    return bounds[targets[0], 1] - bounds[targets[0], 0]


cdef bint children_match(Nodes tree, const Node* one, const Node* other) noexcept:
    """Whether two nodes with as many children lead alike, as far as the next decision or the end."""
    cdef const Node* left
    cdef const Node* right
    cdef int child, player
    for child in range(one.count):
        left = tree.at(one.first + child)
        right = tree.at(other.first + child)
        if left.turn != right.turn or left.count != right.count:
            return False
        if left.turn == END:
            for player in range(tree.machine.players):
                if tree.payoffs_at(left)[player] != tree.payoffs_at(right)[player]:
                    return False
        elif left.turn == CHANCE:
            if memcmp(tree.probabilities_at(left), tree.probabilities_at(right), left.count * sizeof(double)):
                return False
            if not children_match(tree, left, right):
                return False
        elif left.data != right.data:
            return False
    return True


cdef class NodeMachine(Machine):
    """An enumerated game behind the compiled interface, so that rules written in Python play at full speed.

    The state is a node's index. Views are known only to the player who is to move.
    """

    def __init__(self, Nodes tree not None):
        cdef Machine rules = tree.machine
        self.tree = tree
        most_moves = max(tree.array["count"].max(), 1)
        declare(self, rules.players, sizeof(int32_t), rules.view_words, most_moves, False, rules.shared_views)

    def view_label(self, key):
        return self.tree.machine.view_label(key)

    def action_label(self, action):
        return self.tree.machine.action_label(action)

    cdef int turn(self, const void* state) except -3 nogil:
        return self.node(state).turn

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef const Node* node = self.node(state)
        memcpy(actions, self.tree.views.menu(node.data), node.count * sizeof(int))
        return node.count

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef const Node* node = self.node(state)
        cdef int child
        for child in range(node.count):
            outcomes[child] = child
            probabilities[child] = self.tree.probabilities_at(node)[child]
        return node.count

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef const Node* node = self.node(state)
        if node.turn != CHANCE:
            move = <int>(self.tree.views.slot(node.data, move, 0) - self.tree.views.first(node.data))
        (<int32_t*>state)[0] = node.first + move
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        memcpy(key, self.tree.views.key(self.node(state).data), self.view_words * sizeof(uint64_t))
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        memcpy(payoffs, self.tree.payoffs_at(self.node(state)), self.players * sizeof(double))
        return 0
