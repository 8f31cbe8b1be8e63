"""Writes down what the rules say about a state, for the builders of trees and of graphs."""

from libc.string cimport memcpy

from regretless.core.machine cimport CHANCE, END
from regretless.core.views cimport ABSENT


cdef class Recorder:
    """It begins with the referee at the start of the game, and with room for that one node."""

    def __init__(self, Referee referee not None, bint with_stacks, bint merged):
        self.referee = referee
        self.machine = referee.machine
        self.tree = Nodes(self.machine, with_stacks and self.machine.has_stacks, merged)
        self.tree.size = 1
        referee.start()

    cdef int record(self, Node* node, int32_t index) except -1 nogil:
        """Describe the referee's current state, whose children would come next. Any stack is kept at `index`."""
        node[0] = Node(self.referee.turn(), False, 0, <int32_t>self.tree.size, 0)
        if node.turn == END:
            return self.record_terminal(node)
        if node.turn == CHANCE:
            return self.record_chance(node)
        return self.record_decision(node, index)

    cdef int record_terminal(self, Node* node) except -1 nogil:
        """Number the terminal, and store its payoffs and any final stacks."""
        cdef int player, players = self.machine.players
        cdef Py_ssize_t start = self.tree.terminals * players
        self.referee.read_payoffs()
        self.tree._payoffs.reserve(start + players)
        memcpy(<double*>self.tree._payoffs.data + start, self.referee.payoffs, players * sizeof(double))
        if self.tree.stacks is not None:
            self.tree.final_stacks.reserve(start + players)
            for player in range(players):
                self.referee.stack(player, <double*>self.tree.final_stacks.data + start + player)
        node.data = <int32_t>self.tree.terminals
        self.tree.terminals += 1
        return 0

    cdef int record_chance(self, Node* node) except -1 nogil:
        """Store the node's outcomes and their probabilities."""
        cdef Py_ssize_t start = self.tree.branches
        cdef int index
        node.count = self.referee.list_chances()
        node.data = <int32_t>start
        node.uniform = True
        self.tree.probabilities.reserve(start + node.count)
        self.tree.outcomes.reserve(start + node.count)
        for index in range(node.count):
            (<double*>self.tree.probabilities.data)[start + index] = self.referee.probabilities[index]
            (<int*>self.tree.outcomes.data)[start + index] = self.referee.moves[index]
            node.uniform &= self.referee.probabilities[index] == self.referee.probabilities[0]
        self.tree.branches += node.count
        return 0

    cdef int record_decision(self, Node* node, int32_t index) except -1 nogil:
        """Find or add the row of the mover's view, and store their stack if stacks are kept."""
        self.referee.read_view(node.turn)
        node.count = self.referee.list_actions()
        cdef Py_ssize_t row = self.tree.views.find(node.turn, self.referee.key)
        if row == ABSENT:
            self.referee.check_distinct(node.count)
            row = self.tree.views.add(node.turn, self.referee.key, self.referee.moves, node.count)
        else:
            self.referee.check_offered(self.tree.views, row, node.count)
        node.data = <int32_t>row
        if self.tree.stacks is not None:
            self.tree.stacks.reserve(self.tree.size)
            self.referee.stack(node.turn, <double*>self.tree.stacks.data + index)
        return 0
