from libc.stdint cimport int32_t

from regretless.core.machine cimport Machine
from regretless.rules.nodes cimport Node, Nodes
from regretless.rules.referee cimport Referee


cdef class Recorder:
    cdef Referee referee
    cdef Machine machine
    cdef Nodes tree

    cdef int record(self, Node* node, int32_t index) except -1 nogil
    cdef int record_terminal(self, Node* node) except -1 nogil
    cdef int record_chance(self, Node* node) except -1 nogil
    cdef int record_decision(self, Node* node, int32_t index) except -1 nogil
