# The compiled interface to a game's rules. This is the package's one public .pxd.

from libc.stdint cimport uint64_t

cdef enum:
    INTERFACE_VERSION = 1  # raised whenever a field or method below is added, moved or changed

# Typed as int, because Cython would narrow an enum in `END if over else small_unsigned_field`.
cdef extern from *:
    const int CHANCE "(-1)"  # turn(): chance moves
    const int END "(-2)"  # turn(): the game is over
    const int UNDRAWN "(-2)"  # draw(): the engine should pick from chances() itself


cdef class Machine:
    # A state is a block of `state_size` bytes, aligned to 8, which engines copy freely: no pointers in it.
    # Actions and chance outcomes are numbers from 0 up. One machine serves all threads at once, so
    # its methods must not change it. Any of them may raise, inside `with gil`.
    cdef readonly int players
    cdef readonly int state_size
    cdef readonly int view_words  # 64-bit words in a view's key
    cdef readonly int max_moves  # the most actions or chance outcomes at any one turn
    cdef readonly bint has_stacks  # stack() is implemented
    cdef readonly bint shared_views  # equal keys mean the same in every seat

    # Set up the first state, which arrives zeroed.
    cdef int start(self, void* state) except -1 nogil
    # A player's index, CHANCE or END.
    cdef int turn(self, const void* state) except -3 nogil
    # Write the legal actions, and return how many there are.
    cdef int actions(self, const void* state, int* actions) except -1 nogil
    # Write the chance outcomes and their probabilities, all above 0, and return how many there are.
    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil
    # Optional: turn 64 random bits into one chance outcome, faster than listing them all.
    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil
    # Apply an action or a chance outcome in place.
    cdef int play(self, void* state, int move) except -1 nogil
    # Write what `player` knows into `key`, which arrives zeroed.
    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil
    # Write one payoff for each player.
    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil
    # Optional: write the chips that `player` holds, winnings included once the game has ended.
    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil


# Call this from __init__. Being inline, it carries the version that the game was compiled against.
cdef inline declare(
    Machine machine,
    int players,
    int state_size,
    int view_words,
    int max_moves,
    bint has_stacks,
    bint shared_views,
):
    machine._declare(INTERFACE_VERSION, players, state_size, view_words, max_moves, has_stacks, shared_views)
