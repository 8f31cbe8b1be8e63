"""One-card poker with independent ranks."""

from libc.stdint cimport uint8_t, uint64_t

from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.support.rng cimport below

from regretless.support.checks import whole_number
from regretless.support.errors import InputError

cdef enum:
    FOLD, CALL, RAISE

cdef int STARTING_STACK = 10


cdef struct Hand:
    uint8_t[2] ranks
    uint8_t[2] bets  # beyond the ante
    uint8_t dealt  # players who have their card
    uint8_t mover
    uint8_t checked  # the first player began with a check
    uint8_t raises
    uint8_t folded  # the mover gave up
    uint8_t over


cdef class ToyPoker(Searchable):
    """Two players ante 1, and each bet or raise is 1. A key has a byte each for the rank, `checked` and `raises`."""

    cdef str names  # [rank]
    cdef int ranks
    cdef int raises  # the most in a hand, counting the first bet

    def __init__(self, ranks, raises):
        self.names = str(ranks) if isinstance(ranks, (str, int)) else ""
        if not 0 < len(set(self.names)) == len(self.names) < 256:
            raise InputError(f"ranks must be different characters from low to high, like 'QKA', not {ranks!r}.")
        self.ranks = len(self.names)
        self.raises = whole_number("raises", raises, 0, 100)
        declare(self, 2, sizeof(Hand), 1, max(self.ranks, 3), True, False)

    def view_label(self, key):
        rank, checked, raises = key[0].to_bytes(3, "little")
        return self.names[rank] + "c" * checked + "r" * raises

    def action_label(self, action):
        return "fcr"[action]

    def outcome_label(self, outcome):
        return self.names[outcome]

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Hand* hand = <Hand*>state
        return CHANCE if hand.dealt < 2 else END if hand.over else hand.mover

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef int rank
        for rank in range(self.ranks):
            outcomes[rank] = rank
            probabilities[rank] = 1.0 / self.ranks
        return self.ranks

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        cdef int facing_bet = hand.raises > 0
        actions[0] = FOLD  # overwritten unless there is a bet to face
        actions[facing_bet] = CALL
        actions[facing_bet + 1] = RAISE
        return facing_bet + 1 + (hand.raises < self.raises)

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Hand* hand = <Hand*>state
        if hand.dealt < 2:
            hand.ranks[hand.dealt] = move
            hand.dealt += 1
        elif move == FOLD:
            hand.folded = hand.over = True
        else:
            if move == RAISE:
                hand.raises += 1
            elif hand.raises or hand.checked:
                hand.over = True
            else:
                hand.checked = True
            hand.bets[hand.mover] = hand.raises
            hand.mover ^= 1
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        key[0] = hand.ranks[player] | hand.checked << 8 | hand.raises << 16
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        (<Hand*>state).ranks[1 - player] = below(&bits, self.ranks)
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        payoffs[0] = first_players_winnings(<Hand*>state)
        payoffs[1] = -first_players_winnings(<Hand*>state)
        return 0

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        if hand.over:
            chips[0] = STARTING_STACK + (-1 if player else 1) * first_players_winnings(hand)
        else:
            chips[0] = STARTING_STACK - 1 - hand.bets[player]
        return 0


cdef inline int first_players_winnings(const Hand* hand) noexcept nogil:
    """At a terminal. Whoever folded, or else has the lower rank, loses their ante and their bets."""
    if hand.folded:
        return (1 if hand.mover else -1) * (1 + hand.bets[hand.mover])
    return ((hand.ranks[0] > hand.ranks[1]) - (hand.ranks[0] < hand.ranks[1])) * (1 + hand.raises)
