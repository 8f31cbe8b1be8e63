"""The strongly connected components of a graph of states: the sets within which play can go round in circles."""

from libc.stdint cimport INT32_MAX, int32_t

from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport StateGraph

import numpy as np


def components(StateGraph graph not None):
    """The states, component by component, and where each component starts. Moves never lead to a later component.

    Tarjan 1972, "Depth-First Search and Linear Graph Algorithms", without recursion.
    """
    order, starts = np.empty(graph.size, np.int32), np.zeros(graph.size + 1, np.int32)
    cdef int32_t[::1] listed = order, bounds = starts
    cdef int32_t[::1] met = np.zeros(graph.size, np.int32)  # [state]: when, from 1; INT32_MAX once it is listed
    cdef int32_t[::1] lowest = np.zeros(graph.size, np.int32)  # the earliest unlisted state that it is known to reach
    cdef int32_t[::1] tried = np.zeros(graph.size, np.int32)  # of its moves
    cdef int32_t[::1] path = np.empty(graph.size, np.int32)
    cdef int32_t[::1] unlisted = np.empty(graph.size, np.int32)
    cdef int32_t state, child, depth = 0, clock = 0, waiting = 0, done = 0, count = 0
    cdef const Node* node
    path[0] = graph.root
    with nogil:
        while depth >= 0:
            state = path[depth]
            node = &graph.states[state]
            if not met[state]:
                clock += 1
                met[state] = lowest[state] = clock
                unlisted[waiting] = state
                waiting += 1
            if tried[state] < node.count:
                child = graph.children(node)[tried[state]]
                if met[child]:
                    lowest[state] = min(lowest[state], INT32_MAX if met[child] == INT32_MAX else lowest[child])
                    tried[state] += 1
                else:
                    depth += 1
                    path[depth] = child
                continue
            if lowest[state] == met[state]:
                while met[state] != INT32_MAX:
                    waiting -= 1
                    listed[done] = unlisted[waiting]
                    met[listed[done]] = INT32_MAX
                    done += 1
                count += 1
                bounds[count] = done
            depth -= 1
    return order, starts[:count + 1]
