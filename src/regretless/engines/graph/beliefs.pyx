"""A walk through one player's memories, each with its belief: the states that it may be in, and their weights.

It gives the best response of a player who forgets nothing, and needs no table of their memories to do so. With w for
the others' and chance's reach, and B for a belief at one of the player's turns:

    value(B) = the largest over actions a of: the payoffs met after a, by w, + the sum of value(B') over the views next
               seen, where B' has the states with that view

value(c B) = c value(B), so a belief that has been met before at any scale is looked up.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy

from regretless.core.machine cimport END
from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport StateGraph, first_slot_of
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng, scramble, stream, uniform

import numpy as np

cdef int64_t STEPS_BETWEEN_REPORTS = 1 << 22
cdef int WEIGHT_NOISE = 12  # low bits of a weight that do not tell beliefs apart: 1e-12 of it


cdef struct Member:
    # Of a belief.
    int32_t row
    int32_t state
    double weight


cdef struct Known:
    uint64_t check  # a second hash of the belief; the first chose the place
    double value


class OutOfSteps(Exception):
    """The walk has used the steps that it was given."""


@cython.final
cdef class Beliefs:
    """The graph must not be cyclic, and the walk recurses once for each of the player's turns."""

    cdef readonly int64_t steps  # moves followed so far
    cdef StateGraph graph
    cdef int player
    cdef const double[::1] policy
    cdef const double* first_slot  # of the policy
    cdef double[::1] settled  # [state]: its value if the player never moves again from there, and otherwise NaN

    cdef double[::1] weights  # [state]: of those in the heap, and otherwise 0
    cdef int32_t[::1] heap  # states that are yet to be followed, the highest on top
    cdef Py_ssize_t heaped
    cdef Column stack  # Member: the beliefs of the memories in hand
    cdef Py_ssize_t stacked

    cdef Known[::1] known  # a later belief takes an earlier one's place
    cdef int64_t most_steps, next_report
    cdef object report

    def __cinit__(self, StateGraph graph not None, int player, const double[::1] policy, double offset):
        self.graph = graph
        self.player = player
        self.policy = policy
        self.first_slot = first_slot_of(self.policy)
        self.settled = np.empty(graph.size)
        self.weights = np.zeros(graph.size)
        self.heap = np.empty(graph.size, np.int32)
        self.stack = Column(f"V{sizeof(Member)}")
        cdef Py_ssize_t state, child
        cdef const Node* node
        cdef double value, unsettled = np.nan
        for state in range(graph.size):
            node = &graph.states[state]
            value = graph.nodes.payoffs_at(node)[player] - offset if node.turn == END else 0
            for child in range(node.count):
                value += graph.odds(node, self.first_slot)[child] * self.settled[graph.children(node)[child]]
            self.settled[state] = unsettled if node.turn == player else value

    def best_value(self, int64_t most_steps, report):
        """Raises OutOfSteps past `most_steps`. `report` is called with the steps now and then."""
        cdef double value
        self.known = np.zeros(min(8 << self.graph.size.bit_length(), 1 << 22), [("check", "u8"), ("value", "f8")])
        self.most_steps = most_steps
        self.report = report
        with nogil:
            value = self.arrive(self.graph.root, 1)
            value += self.respond()
        return value

    cdef double respond(self) except? -1 nogil:
        """The value of the states in the heap."""
        cdef Py_ssize_t start = self.stacked, first = start, stop
        cdef double total = self.follow()
        while first < self.stacked:
            stop = self.end_of_belief(first)
            total += self.value_of(first, stop)
            first = stop
        self.stacked = start
        return total

    cdef double value_of(self, Py_ssize_t first, Py_ssize_t stop) except? -1 nogil:
        """Of the belief that has these members of the stack."""
        cdef double value, total = 0, best = -INFINITY
        cdef uint64_t bits, place = 0, check = 0
        cdef Py_ssize_t index
        cdef int action
        for index in range(first, stop):
            total += self.member(index).weight
        for index in range(first, stop):
            value = self.member(index).weight / total
            memcpy(&bits, &value, sizeof(double))
            bits = scramble((bits + (1 << WEIGHT_NOISE - 1)) >> WEIGHT_NOISE) + self.member(index).state
            place += scramble(bits)
            check += scramble(~bits)
        cdef Known* known = &self.known[place & (self.known.shape[0] - 1)]
        if known.check == check:
            return known.value * total
        for action in range(self.graph.states[self.member(first).state].count):
            value = self.act(first, stop, action)
            best = max(best, value + self.respond())
        known[0] = Known(check, best / total)
        if self.steps >= self.next_report:
            self.report_progress()
        return best

    cdef int report_progress(self) except -1 with gil:
        self.next_report = min(self.steps + STEPS_BETWEEN_REPORTS, self.most_steps)
        if self.steps >= self.most_steps:
            raise OutOfSteps
        self.report(self.steps)
        return PyErr_CheckSignals()

    def estimate(self, int probes, int64_t most_steps):
        """Of the whole walk, were no belief looked up: the player's memories, their sequences, the members of their
        beliefs, and the steps.

        A memory that a probe reaches with probability p stands for 1/p (Knuth 1975, "Estimating the Efficiency of
        Backtrack Programs"). Probes lean towards the states with most histories after them.
        """
        cdef const double[::1] sizes = self.graph.tree_sizes()
        cdef double[::1] totals = np.zeros(4)
        cdef Rng rng = stream(0, self.player)
        cdef int done = 0
        while done < probes and self.steps < most_steps:
            self.probe(&sizes[0], &rng, &totals[0])
            done += 1
        return tuple(np.divide(totals, done).tolist())

    cdef int probe(self, const double* sizes, Rng* rng, double* totals) except -1:
        cdef Py_ssize_t first, stop, chosen_first = 0, chosen_stop = 0, index
        cdef int action, count, chosen_action = 0
        cdef double size, all_sizes, chosen_size = 1, stands_for = 1
        cdef int64_t steps = self.steps
        self.arrive(self.graph.root, 1)
        while True:
            self.stacked = first = 0
            self.follow()
            totals[3] += stands_for * (self.steps - steps)
            steps = self.steps
            all_sizes = 0
            while first < self.stacked:
                stop = self.end_of_belief(first)
                count = self.graph.states[self.member(first).state].count
                totals[0] += stands_for
                totals[1] += stands_for * count
                totals[2] += stands_for * (stop - first)
                for action in range(count):  # one is drawn as they pass, in proportion to its size
                    size = 0
                    for index in range(first, stop):
                        size = max(size, sizes[self.child(index, action)])
                    all_sizes += size
                    if uniform(rng) * all_sizes <= size:
                        chosen_first, chosen_stop, chosen_action, chosen_size = first, stop, action, size
                first = stop
            if not all_sizes:
                return 0
            stands_for = min(stands_for * all_sizes / chosen_size, 1e200)
            self.act(chosen_first, chosen_stop, chosen_action)

    cdef double act(self, Py_ssize_t first, Py_ssize_t stop, int action) noexcept nogil:
        """Make a move in every state of a belief. Returns what is settled by it."""
        cdef double total = 0
        cdef Py_ssize_t index
        for index in range(first, stop):
            total += self.arrive(self.child(index, action), self.member(index).weight)
        return total

    cdef double follow(self) except? -1 nogil:
        """Play the others' moves from the states in the heap, and stack those where it is the player's turn, by view.

        Returns what is settled on the way. The highest state goes first, so each has all its weight by then.
        """
        cdef Py_ssize_t child, start = self.stacked
        cdef double weight, total = 0
        cdef int32_t state
        cdef const Node* node
        cdef const double* odds
        while self.heaped:
            state = self.pop()
            node = &self.graph.states[state]
            weight = self.weights[state]
            self.weights[state] = 0
            if node.turn == self.player:
                self.stack.reserve(self.stacked + 1)
                self.member(self.stacked)[0] = Member(node.data, state, weight)
                self.stacked += 1
                continue
            odds = self.graph.odds(node, self.first_slot)
            for child in range(node.count):
                total += self.arrive(self.graph.children(node)[child], weight * odds[child])
        qsort(self.member(start), self.stacked - start, sizeof(Member), by_view)
        return total

    cdef inline double arrive(self, int32_t state, double weight) noexcept nogil:
        """Add weight to a state in the heap, or if the state is settled, return its value."""
        cdef Py_ssize_t place = self.heaped
        self.steps += 1
        if self.settled[state] == self.settled[state]:
            return weight * self.settled[state]
        if weight and not self.weights[state]:
            self.heaped += 1
            while place and self.heap[(place - 1) // 2] < state:
                self.heap[place] = self.heap[(place - 1) // 2]
                place = (place - 1) // 2
            self.heap[place] = state
        self.weights[state] += weight
        return 0

    cdef inline int32_t pop(self) noexcept nogil:
        cdef int32_t top = self.heap[0]
        cdef Py_ssize_t child, place = 0
        self.heaped -= 1
        cdef int32_t last = self.heap[self.heaped]
        while 2 * place + 1 < self.heaped:
            child = 2 * place + 1
            child += self.heap[child + 1] > self.heap[child]  # past the end lies `last`, which stops the loop
            if self.heap[child] <= last:
                break
            self.heap[place] = self.heap[child]
            place = child
        self.heap[place] = last
        return top

    cdef inline Member* member(self, Py_ssize_t index) noexcept nogil:
        return <Member*>self.stack.data + index

    cdef inline int32_t child(self, Py_ssize_t index, int action) noexcept nogil:
        return self.graph.children(&self.graph.states[self.member(index).state])[action]

    cdef inline Py_ssize_t end_of_belief(self, Py_ssize_t first) noexcept nogil:
        cdef Py_ssize_t stop = first + 1
        while stop < self.stacked and self.member(stop).row == self.member(first).row:
            stop += 1
        return stop


cdef int by_view(const void* one, const void* other) noexcept nogil:
    cdef const Member* left = <const Member*>one
    cdef const Member* right = <const Member*>other
    return left.row - right.row if left.row != right.row else left.state - right.state
