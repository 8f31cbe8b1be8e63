"""Each player secretly shows one or two fingers. The first wins the total if it is odd, and pays it if even.

Build with `cythonize -i odd_one.pyx`, then run `regretless solve odd_one:OddOne` in this folder.
"""

from libc.stdint cimport uint64_t

from regretless.core.machine cimport END, Machine, declare


cdef struct Hands:
    int shown  # players who have chosen
    int total


cdef class OddOne(Machine):
    def __init__(self):
        declare(self, players=2, state_size=sizeof(Hands), view_words=1, max_moves=2, has_stacks=False,
                shared_views=False)

    def view_label(self, key):
        return "fingers"

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Hands* hands = <Hands*>state
        return END if hands.shown == 2 else hands.shown

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        actions[0], actions[1] = 1, 2
        return 2

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Hands* hands = <Hands*>state
        hands.shown += 1
        hands.total += move
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        return 0  # nobody sees anything, so the key stays zero

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef int total = (<Hands*>state).total
        payoffs[0] = total if total % 2 else -total
        payoffs[1] = -payoffs[0]
        return 0
