"""Backward induction over a game whose equal states have been merged."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from regretless.core.machine cimport CHANCE, END
from regretless.rules.nodes cimport Node, Nodes

import numpy as np

cdef double ROUNDING = 4e-15  # as a share of their size, values that differ by less are tied


def induce(Nodes game not None, const double[::1] offsets, double[::1] policy, const unsigned char[::1] choosing):
    """Each player's value, less their offset. Those marked in `choosing` play their best, which goes into `policy`.

    A terminal's values are its payoffs. Any other node's are the sum over its children of probability * values,
    where the probabilities are chance's, or those that `policy` has for the node's slots. A chooser's own value is the
    very largest, so that a tie which was none cannot hide from a best response.
    """
    cdef Py_ssize_t place, index, player, players = game.machine.players
    result = np.zeros((game.size, players))
    cdef double[:, ::1] values = result  # [node][player]
    cdef const Node* node
    cdef const double* probabilities
    cdef double best = 0
    cdef bint chooses
    with nogil:
        # Invariant: the values of all earlier nodes in post-order are final, and those include the next's children.
        for place in range(game.size):
            index = (<int32_t*>game.post_order.data)[place]
            node = game.at(index)
            if node.turn == END:
                for player in range(players):
                    values[index, player] = game.payoffs_at(node)[player] - offsets[player]
                continue
            probabilities = game.probabilities_at(node) if node.turn == CHANCE else &policy[game.views.first(node.data)]
            chooses = node.turn != CHANCE and choosing[node.turn]
            if chooses:
                best = share_among_best(&values[node.first, node.turn], players, node.count, <double*>probabilities)
            expect(&values[node.first, 0], players, node.count, probabilities, &values[index, 0])
            if chooses:
                values[index, node.turn] = best
    return tuple(result[0].tolist())


def terminal_reach(Nodes game not None, const double[::1] policy):
    """The probability of each terminal."""
    result = np.zeros(game.terminals)
    cdef double[::1] at_terminals = result, reach = np.zeros(game.size)
    cdef Py_ssize_t place, index, child
    cdef const Node* node
    cdef const double* probabilities
    reach[0] = 1
    with nogil:
        # Invariant: the next node's reach is final, since all its parents come later in post-order.
        for place in range(game.size - 1, -1, -1):
            index = (<int32_t*>game.post_order.data)[place]
            node = game.at(index)
            if node.turn == END:
                at_terminals[node.data] = reach[index]
                continue
            probabilities = game.probabilities_at(node) if node.turn == CHANCE else &policy[game.views.first(node.data)]
            for child in range(node.count):
                reach[node.first + child] += reach[index] * probabilities[child]
    return result


cdef inline void expect(
    const double* children, Py_ssize_t players, int count, const double* probabilities, double* values
) noexcept nogil:
    """The sum of p * v, as a + the sum of p * (v - a), where a is the likeliest child's v. Equal v then stay exact."""
    cdef Py_ssize_t child, player, likeliest = 0
    cdef double anchor, total
    for child in range(1, count):
        if probabilities[child] > probabilities[likeliest]:
            likeliest = child
    for player in range(players):
        anchor = children[likeliest * players + player]
        total = 0
        for child in range(count):
            total += probabilities[child] * (children[child * players + player] - anchor)
        values[player] = anchor + total


cdef double share_among_best(const double* values, Py_ssize_t stride, int count, double* policy) noexcept nogil:
    """Play uniformly among the actions whose values are the largest, to within rounding. Returns the largest."""
    cdef double best = -INFINITY, rounding
    cdef int action, ties = 0
    for action in range(count):
        best = max(best, values[action * stride])
    rounding = ROUNDING * abs(best)
    for action in range(count):
        ties += values[action * stride] >= best - rounding
    for action in range(count):
        policy[action] = 1.0 / ties if values[action * stride] >= best - rounding else 0
    return best
