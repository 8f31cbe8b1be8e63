"""A remembering game, played on the plain game's graph of states."""

cimport cython
from libc.stdint cimport uint64_t

from regretless.core.bot cimport Bot
from regretless.core.machine cimport Machine, declare
from regretless.rules.nodes cimport Node
from regretless.rules.state_graph cimport GraphMachine, Place


@cython.final
cdef class RecallMachine(Machine):
    """The state is the graph's, and then each player's memory: their key as it stood after their last action.

    Keys hold the whole past, so they need no shared table, and mean the same on every thread and worker.
    """

    _remembers = True

    cdef readonly GraphMachine plain
    cdef readonly object _memories
    cdef int view_bits, action_bits

    def __init__(self, GraphMachine plain not None, memories):
        self.plain = plain
        self._memories = memories
        self.view_bits = memories.view_bits
        self.action_bits = memories.action_bits
        size = sizeof(Place) + plain.players * memories.words * sizeof(uint64_t)
        declare(self, plain.players, size, memories.words, plain.max_moves, plain.has_stacks, plain.shared_views)

    @property
    def _numbering(self):
        return self._memories._numbering

    def view_label(self, key):
        return self._memories.view_label(key)

    def action_label(self, action):
        return self.plain.action_label(action)

    def outcome_label(self, outcome):
        return self.plain.outcome_label(outcome)

    cdef inline uint64_t* memory(self, const void* state, int player) noexcept nogil:
        return <uint64_t*>(<Place*>state + 1) + player * self.view_words

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        cdef uint64_t view = self.plain.tree.views.key(self.plain.node(state).data)[0]
        append_digit(self.memory(state, player), self.view_words, self.view_bits, view + 1, key)
        return 0

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef const Node* node = self.plain.node(state)
        cdef uint64_t* memory
        if node.turn >= 0:
            memory = self.memory(state, node.turn)
            self.view(state, node.turn, memory)
            append_digit(memory, self.view_words, self.action_bits, move, memory)
        return self.plain.play(state, move)

    cdef int turn(self, const void* state) except -3 nogil:
        return self.plain.turn(state)

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        return self.plain.actions(state, actions)

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        return self.plain.chances(state, outcomes, probabilities)

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        return self.plain.payoffs(state, payoffs)

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        return self.plain.stack(state, player, chips)


@cython.final
cdef class LastViewBot(Bot):
    """Plays a bot of the plain game on a RecallMachine."""

    cdef Bot forgetful
    cdef GraphMachine plain

    def __init__(self, Bot forgetful not None, RecallMachine machine not None):
        self.forgetful = forgetful
        self.plain = machine.plain

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        return self.forgetful.mix(self.plain, state, player, actions, count, policy)
