cimport cython
from libc.stdint cimport int16_t, int32_t

from regretless.core.machine cimport Machine
from regretless.core.views cimport Views
from regretless.support.column cimport Column


cdef struct Node:
    int16_t turn  # a player, CHANCE or END
    int16_t uniform  # at a chance node: all outcomes are equally likely
    int32_t count  # of children
    int32_t first  # its children are adjacent, and start here; in a plain tree, after it
    int32_t data  # a decision's row in `views`, a chance node's place in `probabilities`, or a terminal's number


@cython.final
cdef class Nodes:
    cdef readonly Machine machine
    cdef readonly Views views  # each seat has its own rows, even where the game shares views
    cdef readonly Py_ssize_t size  # the number of nodes
    cdef readonly Py_ssize_t terminals  # how many of them are terminal
    cdef Py_ssize_t branches  # entries in `probabilities` and `outcomes`

    cdef Column nodes  # Node
    cdef Column probabilities  # double [chance branch]
    cdef Column outcomes  # int [chance branch]: its move
    cdef Column _payoffs  # double [terminal][player]
    cdef Column stacks  # double [node]: the mover's chips; None where stacks were not asked for
    cdef Column final_stacks  # double [terminal][player]; likewise
    cdef Column post_order  # int32: the nodes, each after its children; None unless it serves as a graph

    cdef inline Node* at(self, Py_ssize_t index) noexcept nogil:
        return <Node*>self.nodes.data + index

    cdef inline const double* probabilities_at(self, const Node* node) noexcept nogil:
        return <double*>self.probabilities.data + node.data

    cdef inline const double* payoffs_at(self, const Node* node) noexcept nogil:
        return <double*>self._payoffs.data + <Py_ssize_t>node.data * self.machine.players

    cdef int move(self, const Node* node, int child) noexcept nogil


cdef class NodeMachine(Machine):
    cdef Nodes tree

    cdef inline const Node* node(self, const void* state) noexcept nogil:
        return self.tree.at((<int32_t*>state)[0])
