cimport cython
from libc.stdint cimport int32_t

from regretless.core.machine cimport CHANCE
from regretless.rules.nodes cimport Node, NodeMachine, Nodes


@cython.final
cdef class StateGraph:
    cdef readonly Nodes nodes  # one for the start and one for each move, each a copy of its state
    cdef readonly Py_ssize_t size  # the number of states
    cdef readonly int players
    cdef readonly bint cyclic
    cdef readonly bint hides_nothing  # player and view pin down the state
    cdef readonly int32_t root  # the start
    cdef const Node[::1] states
    cdef const int32_t[::1] targets  # [node]: its state

    cdef inline const int32_t* children(self, const Node* state) noexcept nogil:
        """The state that each of its moves leads to."""
        return &self.targets[0] + state.first

    cdef inline const double* odds(self, const Node* state, const double* policy) noexcept nogil:
        """The probability of each of its moves: chance's, or those that `policy` has by slot."""
        if state.turn == CHANCE:
            return self.nodes.probabilities_at(state)
        return policy + self.nodes.views.first(state.data)


cdef inline const double* first_slot_of(const double[::1] policy) noexcept:
    """For `odds`. A game with no decisions has no slot."""
    return &policy[0] if policy.shape[0] else NULL


cdef struct Place:
    int32_t node
    int32_t moves  # made so far


@cython.final
cdef class GraphMachine(NodeMachine):
    cdef readonly StateGraph graph
    cdef readonly object label_index
    cdef const int[::1] outcomes  # [chance branch]: its place in `outcome_texts`
    cdef list outcome_texts
    cdef int32_t horizon  # the move at which play is taken to be endless, or -1
