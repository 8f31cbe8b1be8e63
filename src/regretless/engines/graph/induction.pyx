"""Backward induction over a graph of states, and value iteration where it has cycles."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t

from regretless.core.machine cimport CHANCE, END
from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport StateGraph, first_slot_of

import numpy as np

cdef double ROUNDING = 4e-15  # as a share of their size, values that differ by less are tied

# On a cycle, as shares of the largest payoff.
cdef double SETTLED = 1e-14  # the most that a last sweep changes a value
cdef double TIED = 1e-11  # values are only about this near their limits

# One component gets this many sweeps, but no fewer and no more updates of a state than these.
cdef Py_ssize_t SWEEPS = 100_000
cdef Py_ssize_t LEAST_UPDATES = 20_000_000  # half a second
cdef Py_ssize_t MOST_UPDATES = 5_000_000_000  # a minute or two

cdef Py_ssize_t LEAKS = 1000  # sweeps in which reach flows out of cycles


@cython.final
cdef class Induction:
    """Each player's value in every state, less their offset. Those marked in `choosing` play their best.

    A terminal's values are its payoffs. Any other state's are the sum over its moves of probability * values, where the
    probabilities are chance's, or those that `policy` has for the state's slots. A chooser's go into `policy`. Their
    own value is the very largest, so that a tie which was none cannot hide from a best response.
    """

    cdef readonly bint has_settled  # false if value iteration gave up somewhere
    cdef StateGraph graph
    cdef const double[::1] offsets
    cdef double[::1] policy
    cdef const double* first_slot  # of the policy
    cdef const unsigned char[::1] choosing
    cdef readonly double[:, ::1] values  # [state][player]
    cdef double[::1] scratch  # [player]
    cdef unsigned char[::1] trapped  # [state]; see deflate()
    cdef double scale

    def __cinit__(self, StateGraph graph not None, offsets, policy, choosing):
        self.graph = graph
        self.offsets = offsets
        self.policy = policy
        self.first_slot = first_slot_of(self.policy)
        self.choosing = choosing
        self.values = np.zeros((graph.size, graph.players))
        self.scratch = np.zeros(graph.players)
        self.has_settled = True

    @property
    def at_start(self):
        return tuple(self.values[self.graph.root])

    def run(self):
        """For a graph without cycles."""
        cdef int32_t state
        with nogil:
            # Invariant: the values of all earlier states are final, and those include the next one's children.
            for state in range(self.graph.size):
                self.back_up(state, 0)

    def run_on_cycles(self, const int32_t[::1] order, const int32_t[::1] starts):
        """Takes what components() gives. Endless play pays 0, so the offsets must be 0 too."""
        cdef Py_ssize_t component
        self.scale = np.abs(self.graph.nodes.payoffs).max()
        self.trapped = np.zeros(self.graph.size, np.uint8)
        with nogil:
            for component in range(starts.shape[0] - 1):
                self.settle(&order[starts[component]], starts[component + 1] - starts[component])

    cdef int settle(self, const int32_t* states, Py_ssize_t count) except -1 nogil:
        """Sweep one component, from values of 0, until they stay as they are and none of them is a false promise.

        Shapley 1953, "Stochastic Games". The last sweep shares each choice among all the actions that may be best, so
        that a player who is winning does not just wait, which is as good as moving on until one does it for ever.
        """
        cdef Py_ssize_t sweep, most = min(max(SWEEPS, LEAST_UPDATES // count), MOST_UPDATES // count)
        for sweep in range(most):
            if self.sweep(states, count, 0) <= SETTLED * self.scale:
                self.sweep(states, count, TIED * self.scale)
                if not self.deflate(states, count):
                    return 0
            if sweep * count % (1 << 22) < count and sweep:
                with gil:
                    PyErr_CheckSignals()
        self.sweep(states, count, TIED * self.scale)
        self.has_settled = False
        return 0

    cdef double sweep(self, const int32_t* states, Py_ssize_t count, double tie) noexcept nogil:
        """Returns the largest change."""
        cdef double change = 0
        cdef Py_ssize_t index
        for index in range(count):
            change = max(change, self.back_up(states[index], tie))
        return change

    cdef bint deflate(self, const int32_t* states, Py_ssize_t count) noexcept nogil:
        """Put back to 0 the values of states from which play need never end, and say whether there were any.

        A cycle that a player can stay on passes any value round unchanged, such as one that an early sweep overrated.
        Values that have settled are true if there is no such trap (Everett 1957, "Recursive Games").
        """
        cdef Py_ssize_t index, player, trapped = 0, before = -1
        cdef int32_t state
        for index in range(count):
            state = states[index]
            for player in range(self.graph.players):
                self.trapped[state] |= fabs(self.values[state, player]) > TIED * self.scale
        # Invariant: every state of every trap is still marked.
        while trapped != before:
            before = trapped
            trapped = 0
            for index in range(count):
                state = states[index]
                self.trapped[state] = self.trapped[state] and self.stays_trapped(state)
                trapped += self.trapped[state]
        for index in range(count):
            state = states[index]
            for player in range(self.graph.players if self.trapped[state] else 0):
                self.values[state, player] = 0
            self.trapped[state] = False
        return trapped > 0

    cdef bint stays_trapped(self, int32_t state) noexcept nogil:
        """Whether all the moves that are played do. For a chooser who is losing, and so would stay, one is enough."""
        cdef const Node* node = &self.graph.states[state]
        cdef int child, played = 0, staying = 0
        if node.turn == END:
            return False
        for child in range(node.count):
            if self.graph.odds(node, self.first_slot)[child] > 0:
                played += 1
                staying += self.trapped[self.graph.children(node)[child]]
        if node.turn != CHANCE and self.choosing[node.turn] and self.values[state, node.turn] < 0:
            return staying > 0
        return staying == played

    cdef double back_up(self, int32_t state, double tie) noexcept nogil:
        """Set a state's values from its children's. Returns the largest change."""
        cdef const Node* node = &self.graph.states[state]
        cdef const int32_t* children = self.graph.children(node)
        cdef Py_ssize_t player, players = self.graph.players
        cdef double* values = &self.values[0, 0]
        cdef double* probabilities
        cdef double best = 0, change = 0
        cdef bint chooses = node.turn >= 0 and self.choosing[node.turn]
        if node.turn == END:
            for player in range(players):
                self.scratch[player] = self.graph.nodes.payoffs_at(node)[player] - self.offsets[player]
        else:
            probabilities = <double*>self.graph.odds(node, self.first_slot)
            if chooses:
                best = share_among_best(values + node.turn, children, players, node.count, tie, probabilities)
            expect(values, children, players, node.count, probabilities, &self.scratch[0])
            if chooses:
                self.scratch[node.turn] = best
        for player in range(players):
            change = max(change, fabs(self.scratch[player] - self.values[state, player]))
            self.values[state, player] = self.scratch[player]
        return change


def visits(StateGraph graph not None, const double[::1] policy, double tolerance):
    """How often a game comes to each state, on average.

    Round cycles, reach is passed on until only `tolerance` of it has not come to a terminal, or for LEAKS sweeps.
    """
    result = np.zeros(graph.size)
    cdef double[::1] totals = result, reach = np.zeros(graph.size)
    cdef Py_ssize_t state, child
    cdef const Node* node
    cdef const double* first_slot = first_slot_of(policy)
    cdef double arrived, left
    reach[graph.root] = 1
    with nogil:
        for _ in range(LEAKS):
            # Invariant: the next state's reach has all that comes from higher ones. What goes back up waits a sweep.
            left = 0
            for state in range(graph.size - 1, -1, -1):
                node = &graph.states[state]
                arrived = reach[state]
                reach[state] = 0
                totals[state] += arrived
                for child in range(node.count if arrived else 0):
                    reach[graph.children(node)[child]] += arrived * graph.odds(node, first_slot)[child]
            for state in range(graph.size if graph.cyclic else 0):
                left += reach[state]
            if left < tolerance:
                break
    return result


def at_terminals(StateGraph graph not None, by_state):
    """The entries of the terminal states, by terminal."""
    ends = graph.array["turn"] == END
    return np.bincount(graph.array["data"][ends], by_state[ends], graph.nodes.terminals)


cdef inline void expect(
    const double* values,
    const int32_t* children,
    Py_ssize_t players,
    int count,
    const double* probabilities,
    double* expected,
) noexcept nogil:
    """The sum of p * v, as a + the sum of p * (v - a), where a is the likeliest child's v. Equal v then stay exact."""
    cdef Py_ssize_t child, player, likeliest = 0
    cdef double anchor, total
    for child in range(1, count):
        if probabilities[child] > probabilities[likeliest]:
            likeliest = child
    for player in range(players):
        anchor = values[children[likeliest] * players + player]
        total = 0
        for child in range(count):
            total += probabilities[child] * (values[children[child] * players + player] - anchor)
        expected[player] = anchor + total


cdef double share_among_best(
    const double* values, const int32_t* children, Py_ssize_t stride, int count, double tie, double* policy
) noexcept nogil:
    """Play uniformly among the actions whose values are the largest, to within rounding and `tie`. Returns that."""
    cdef double least, best = -INFINITY
    cdef int action, ties = 0
    for action in range(count):
        best = max(best, values[children[action] * stride])
    least = best - ROUNDING * fabs(best) - tie
    for action in range(count):
        ties += values[children[action] * stride] >= least
    for action in range(count):
        policy[action] = 1.0 / ties if values[children[action] * stride] >= least else 0
    return best
