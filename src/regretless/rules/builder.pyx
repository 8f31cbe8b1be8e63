"""Enumerates a game into flat arrays, depth first and without recursion."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT32_MAX, int32_t

from regretless.core.machine cimport CHANCE, END
from regretless.rules.nodes cimport Node
from regretless.rules.recorder cimport Recorder
from regretless.rules.referee cimport Referee
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng, stream

import numpy as np

MAX_NODES = INT32_MAX // 2
cdef int PROBED_MOVES = 2000


cdef struct Frame:
    # A node whose children are being expanded one by one.
    int32_t node
    int32_t next_child


class HiddenState(Exception):
    """One player's view stands for two different states, so equal views cannot be merged."""


def enumerate_nodes(Referee referee not None, Py_ssize_t limit, bint with_stacks, bint merge=False):
    """The game's nodes, or None if there are more than `limit`. With `merge`, each view is expanded once."""
    cdef TreeBuilder builder = TreeBuilder(referee, with_stacks, merge)
    cdef Py_ssize_t most = min(limit, MAX_NODES)
    cdef bint finished = False
    while not finished and builder.tree.size <= most:
        with nogil:
            finished = builder.advance(1 << 14, most)
        PyErr_CheckSignals()
    return builder.tree if finished else None


@cython.final
cdef class TreeBuilder(Recorder):
    """A depth-first walk that can pause.

    Invariant: frames 0 to `referee.depth` are the path from the start to the referee's state, and in each the
    children before `next_child` are complete, or on that path.
    """

    cdef Column frames  # Frame [depth]

    # Only when merging.
    cdef Py_ssize_t finished_count  # nodes in tree.post_order
    cdef list states  # [row]: the state that the view stands for
    cdef list expansions  # [row]: its first child, once all below it is done, and until then None

    def __init__(self, Referee referee not None, bint with_stacks, bint merge):
        super().__init__(referee, with_stacks, merge)
        self.states = []
        self.expansions = []
        self.frames = Column(np.int64)
        self.expand(0)

    cdef int advance(self, int steps, Py_ssize_t limit) except -1 nogil:
        """Take some steps, and say whether the tree is complete."""
        cdef Frame* frame
        cdef Node* node
        cdef int32_t child
        for _ in range(steps):
            frame = <Frame*>self.frames.data + self.referee.depth
            node = self.tree.at(frame.node)
            if self.tree.size > limit:
                break
            elif frame.next_child < node.count:
                child = frame.next_child
                frame.next_child += 1
                self.referee.play(self.tree.move(node, child))
                self.expand(node.first + child)
            else:
                if self.tree.post_order is not None:
                    self.finish(frame.node)
                if self.referee.depth == 0:
                    return True
                self.referee.depth -= 1
        return False

    cdef int expand(self, int32_t index) except -1 nogil:
        """Describe the referee's current state in a node, and make room for its children."""
        cdef Node node
        self.record(&node, index)
        cdef bint repeated = node.turn >= 0 and self.tree.post_order is not None and self.merge(&node)
        if not repeated:
            self.tree.nodes.reserve(self.tree.size + node.count)
            self.tree.size += node.count
        self.tree.at(index)[0] = node
        self.frames.reserve(self.referee.depth + 1)
        (<Frame*>self.frames.data)[self.referee.depth] = Frame(index, node.count if repeated else 0)
        return 0

    cdef int merge(self, Node* node) except -1 with gil:
        """If the decision's view has been expanded before, point the node at those children."""
        if node.data == len(self.states):
            self.states.append(self.referee.identity())
            self.expansions.append(None)
            return False
        if not same_state(self.states[node.data], self.referee.identity()):
            raise HiddenState
        if self.expansions[node.data] is None:  # the view is still on the path
            self.referee.fail("The game can go on for ever: it comes back to an earlier state")
        node.first = self.expansions[node.data]
        return True

    cdef int finish(self, int32_t index) except -1 with gil:
        """Note that all below a node is done, so that later nodes of its view may share its children."""
        cdef const Node* node = self.tree.at(index)
        if node.turn >= 0:
            self.expansions[node.data] = node.first
        self.tree.post_order.reserve(self.finished_count + 1)
        (<int32_t*>self.tree.post_order.data)[self.finished_count] = index
        self.finished_count += 1
        return 0


def hides_state(Referee referee not None):
    """Whether some random games show one view for two states. It saves most games a fruitless merge."""
    cdef Rng rng = stream(0, 0)
    cdef int turn
    states = {}
    referee.start()
    for _ in range(PROBED_MOVES):
        turn = referee.turn()
        if turn == END:
            referee.start()
            continue
        if turn != CHANCE:
            referee.read_view(turn)
            state = referee.identity()
            key = (<char*>referee.key)[:8 * referee.machine.view_words]
            if not same_state(states.setdefault((turn, key), state), state):
                return True
        referee.play_randomly(turn, &rng)
    return False


cdef same_state(one, other):
    try:
        return bool(one == other)
    except ValueError:  # they hold NumPy arrays
        return False if type(one) is not np.ndarray else np.array_equal(one, other)
