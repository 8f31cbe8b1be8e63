from libc.stdint cimport uint16_t, uint64_t

from regretless.support.rng cimport Rng
from regretless.engines.vector.flat_game cimport MOST_STREETS, Board, FlatGame, Hand


cdef struct RealDeal:
    # Real hands and cards, as against the columns and boards that stand for them.
    int[2] hands  # [player]: an index into the dealer's list
    uint64_t[MOST_STREETS] cards  # [street]: a bit for each card that came on it
    int hands_out  # how many of the players have theirs
    int street  # the last whose cards are out


cdef struct Location:
    # What stands for a real hand and its public cards.
    int board, column


cdef struct PublicSample:
    # One draw of all the public cards, and the range that each player may hold with them.
    const Board* boards[MOST_STREETS]
    const Hand* hands[2]  # [player][hand], weakest first
    int[2] counts
    const double* running_weights[2]  # [player][hand]: running totals of the range's weights
    const uint16_t* columns  # [hand]: its column on the last board; NULL where that is its own index
    bint uses_orbits  # as in Board
    Hand* hand_buffer  # for a dealer to fill, each long enough for all of a player's real hands
    uint16_t* column_buffer


cdef class Dealer:
    cdef FlatGame flat
    cdef const uint64_t[:, ::1] masks  # [player][hand]: its cards
    cdef const double[:, ::1] weights  # [player][hand]
    cdef double[::1] first_marginal  # [hand]: the weight of all deals in which the first player has it
    cdef double[:, ::1] running_weights  # [player][hand]: running totals of first_marginal, and of the second's weights
    cdef uint64_t deck  # the cards that may yet come
    cdef int[MOST_STREETS] cards_on  # [street]: how many come

    cdef int outcomes(self, const RealDeal* deal, int* outcomes, double* probabilities) noexcept nogil
    cdef int draw(self, const RealDeal* deal, Rng* rng) noexcept nogil
    cdef void apply(self, RealDeal* deal, int outcome) noexcept nogil
    cdef void replace_hand(self, RealDeal* deal, int player, Rng* rng) noexcept nogil
    cdef uint64_t cards_left(self, const RealDeal* deal) noexcept nogil

    # For games to override:
    cdef Location locate(self, const RealDeal* deal, int player) noexcept nogil
    cdef int strength(self, const RealDeal* deal, int player) noexcept nogil
    cdef void sample_real_hands(self, PublicSample* sample, Rng* rng) noexcept nogil


cdef inline uint64_t cards_of(int outcome) noexcept nogil:
    """A bit for each card of an outcome, which has card + 1 in each six bits."""
    cdef uint64_t cards = 0
    while outcome:
        cards |= <uint64_t>1 << (outcome & 63) - 1
        outcome >>= 6
    return cards
