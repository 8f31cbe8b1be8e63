"""An enumerated game behind the compiled interface, so that rules written in Python play at full speed."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from regretless.core.machine cimport CHANCE, Machine, declare
from regretless.core.nodes cimport Node, Nodes


@cython.final
cdef class NodeMachine(Machine):
    """The state is a node's index. Views are known only to the player who is to move."""

    cdef Nodes tree

    def __init__(self, Nodes tree not None):
        cdef Machine rules = tree.machine
        self.tree = tree
        most_moves = max(tree.table["count"].max(), 1)
        declare(self, rules.players, sizeof(int32_t), rules.view_words, most_moves, False, rules.shared_views)

    def view_label(self, key):
        return self.tree.machine.view_label(key)

    def action_label(self, action):
        return self.tree.machine.action_label(action)

    cdef inline const Node* node(self, const void* state) noexcept nogil:
        return self.tree.at((<int32_t*>state)[0])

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
            probabilities[child] = self.tree.odds_at(node)[child]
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
