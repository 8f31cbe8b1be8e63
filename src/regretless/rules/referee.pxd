cimport cython
from libc.stdint cimport uint64_t

from regretless.core.machine cimport Machine
from regretless.core.views cimport Views
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng


@cython.final
cdef class Referee:
    cdef readonly Machine machine
    cdef int depth  # moves made so far
    cdef int longest  # the most that are allowed
    cdef Py_ssize_t state_words  # 64-bit words in a state
    cdef Py_ssize_t stride  # from one kept state to the next; 0 after play_in_place()
    cdef Column states  # uint64 [depth][word]
    cdef Column moves_played  # int [depth]

    # The rules' latest answers. Each holds until the next call that fills it.
    cdef int* moves
    cdef double* probabilities
    cdef double* payoffs
    cdef uint64_t* key
    cdef list buffers  # keeps their memory alive
    cdef char[128] padding  # so that threads' referees share no cache line

    cdef void* buffer(self, array) except NULL
    cdef int start(self) except -1 nogil
    cdef int turn(self) except -3 nogil
    cdef int list_actions(self) except -1 nogil
    cdef int list_chances(self) except -1 nogil
    cdef int draw(self, Rng* rng) except -1 nogil
    cdef int next_player(self, Rng* rng) except -3 nogil
    cdef int play_randomly(self, int turn, Rng* rng) except -1 nogil
    cdef int read_view(self, int player) except -1 nogil
    cdef int read_payoffs(self) except -1 nogil
    cdef int stack(self, int player, double* chips) except -1 nogil
    cdef int play(self, int move) except -1 nogil
    cdef int check_distinct(self, int count) except -1 nogil
    cdef int check_unordered(self, int count) except -1 with gil
    cdef int fail_other_actions(self, Views views, Py_ssize_t row, int count) except -1 with gil
    cdef object identity(self)
    cdef int fail(self, problem) except -1

    cdef inline int check_offered(self, Views views, Py_ssize_t row, int count) except -1 nogil:
        """Check the listed actions against those that their view had before."""
        return 0 if views.offers(row, self.moves, count) else self.fail_other_actions(views, row, count)

    cdef inline void play_in_place(self) noexcept nogil:
        """Keep only the latest state. That is quicker, for a caller that never takes a move back."""
        self.stride = 0

    cdef inline void* state(self) noexcept nogil:
        return <uint64_t*>self.states.data + self.depth * self.stride
