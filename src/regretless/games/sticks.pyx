"""The Game of Sticks: whoever takes the last one loses.

It is the smallest compiled game, and the one to copy for a new one, with sticks.pyi. core/machine.pxd describes every
method. kuhn.pyx adds chance, hidden cards and labels, and toy_poker.pyx adds stacks.
"""

from libc.stdint cimport int32_t, uint64_t

from regretless.core.machine cimport END, declare
from regretless.core.searchable cimport Searchable

from regretless.support.checks import whole_number


cdef struct Pile:
    # The state: all that changes in a game. Engines copy it byte for byte, so it must hold no pointers.
    int32_t left  # sticks
    int32_t mover


cdef class Sticks(Searchable):
    """Two players take turns to remove from 1 to `take` of the `sticks`.

    The methods run without the GIL, on several threads at once. So each works on the state that it is given, and none
    changes `self`. Those with nothing to give return 0, since -1 tells Cython that they have raised.
    """

    # The options, which are the same in every state.
    cdef int sticks
    cdef int take

    def __init__(self, sticks, take):
        self.sticks = whole_number("sticks", sticks, 1, 100_000)
        self.take = whole_number("take", take, 1, 1000)
        declare(
            self,
            players=2,
            state_size=sizeof(Pile),
            view_words=1,  # view() writes key[0] alone
            max_moves=self.take,  # the most that actions() writes
            has_stacks=False,  # there is no stack() method
            shared_views=True,  # a pile is the same problem in either seat, so the seats learn together
        )

    cdef int start(self, void* state) except -1 nogil:
        """Set up the first state. It arrives zeroed, so player 0 moves first."""
        cdef Pile* pile = <Pile*>state
        pile.left = self.sticks
        return 0

    cdef int turn(self, const void* state) except -3 nogil:
        """The player to move, or END. A game with cards or dice also gives CHANCE, and has a chances() method."""
        cdef const Pile* pile = <Pile*>state
        return pile.mover if pile.left else END

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        """Write the legal actions, and return how many there are. Here an action is the number of sticks to take."""
        cdef const Pile* pile = <Pile*>state
        cdef int count = min(self.take, pile.left)
        cdef int index
        for index in range(count):
            actions[index] = index + 1
        return count

    cdef int play(self, void* state, int move) except -1 nogil:
        """Make a move in place. It is always one that actions() listed."""
        cdef Pile* pile = <Pile*>state
        pile.left -= move
        pile.mover ^= 1  # the other player
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        """Write what the player knows. States with equal keys are one information set, and must offer the same actions.

        Users see this key, and each action, as a number. Define view_label() and action_label() to show them as text.
        """
        cdef const Pile* pile = <Pile*>state
        key[0] = pile.left
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        """For rl.search, deal again what the player cannot see. Here that is nothing."""
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        """Write each player's payoff at a terminal. The other player took the last stick, so the mover has won."""
        cdef const Pile* pile = <Pile*>state
        payoffs[pile.mover] = 1
        payoffs[1 - pile.mover] = -1
        return 0
