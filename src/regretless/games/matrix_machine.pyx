"""A matrix game as a state machine: players choose in turn, unseen."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from regretless.core.machine cimport END, declare
from regretless.core.searchable cimport Searchable
from regretless.support.rng cimport below

import numpy as np

from regretless.core.traits import Matrix, Traits


cdef struct Choices:
    int64_t cell  # the choices so far, as a flat index
    int mover


@cython.final
cdef class MatrixMachine(Searchable):
    cdef readonly object matrices  # read-only: [player][action of player 0][action of player 1]...
    cdef readonly tuple names  # [player]: the label of their one view
    cdef readonly tuple labels  # [player][action]
    cdef const double[:, ::1] cells
    cdef const int[::1] first_action  # [player]: actions are numbered on from one player to the next
    cdef list all_labels

    def __init__(self, matrices, names, labels):
        self.matrices, self.names, self.labels = matrices, tuple(names), tuple(map(tuple, labels))
        self.cells = matrices.reshape(len(matrices), -1)
        self.first_action = np.cumsum([0, *matrices.shape[1:]], dtype=np.intc)
        self.all_labels = [label for own in labels for label in own]
        declare(self, len(matrices), sizeof(Choices), 1, max(matrices.shape[1:]), False, False)

    @property
    def _rl_traits(self):
        matrix = Matrix(self.matrices, self.names, self.labels)
        return Traits(matrix=matrix, one_shot=matrix.one_shot)

    def __reduce__(self):
        return MatrixMachine, (self.matrices, self.names, self.labels)

    def view_label(self, key):
        return self.names[key[0]]

    def action_label(self, action):
        return self.all_labels[action]

    cdef int turn(self, const void* state) except -3 nogil:
        return END if (<Choices*>state).mover == self.players else (<Choices*>state).mover

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef int action, player = (<Choices*>state).mover, first = self.first_action[player]
        for action in range(first, self.first_action[player + 1]):
            actions[action - first] = action
        return self.first_action[player + 1] - first

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Choices* choices = <Choices*>state
        cdef int first = self.first_action[choices.mover]
        choices.cell = choices.cell * (self.first_action[choices.mover + 1] - first) + move - first
        choices.mover += 1
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        key[0] = player
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        """The others who have chosen choose again, uniformly."""
        cdef Choices* choices = <Choices*>state
        cdef int64_t place = 1  # what one step of a player's action adds to the cell
        cdef int other, count
        for other in range(choices.mover - 1, -1, -1):
            count = self.first_action[other + 1] - self.first_action[other]
            if other != player:
                choices.cell += (below(&bits, count) - choices.cell // place % count) * place
            place *= count
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef int player
        for player in range(self.players):
            payoffs[player] = self.cells[player, (<Choices*>state).cell]
        return 0
