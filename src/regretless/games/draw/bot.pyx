"""A tight, value-betting player of five-card draw. It never bluffs."""

cimport cython

from regretless.core.bot cimport Bot, play_only
from regretless.core.machine cimport Machine
from regretless.games.draw cimport hands
from regretless.games.draw.rules cimport (
    BET, CALL, CHECK, DRAW, FIRST_BETS, FOLD, MOST_BETS, RAISE, THE_DRAW, Deal, Seat, promise,
)

cdef enum:  # ranks
    FIVES = 3
    EIGHTS = 6
    JACKS = 9
    ACES = 12


@cython.final
cdef class TightBot(Bot):
    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        cdef const Deal* deal = <Deal*>state
        cdef const Seat* own = &deal.seats[player]
        return play_only(DRAW + discards(own) if deal.round == THE_DRAW else wager(deal, own), actions, count, policy)


cdef int discards(const Seat* own) noexcept nogil:
    if own.strength >= hands.STRAIGHT:
        return 0
    if own.strength >= hands.TRIPS:
        return 2
    if own.strength >= hands.TWO_PAIR or promise(own) >= hands.OPEN_STRAIGHT:
        return 1
    return 3 if own.strength >= hands.PAIR else 4


cdef int wager(const Deal* deal, const Seat* own) noexcept nogil:
    """Raise while the hand is worth more bets than have been made, and call one bet beyond that."""
    cdef int worth = bets_worth(deal, own.strength), to_call = deal.stake - own.paid
    if deal.bets < worth:
        return RAISE if to_call else BET
    if not to_call:
        return CHECK
    if worth and (deal.bets <= worth + 1 or to_call == 1):
        return CALL
    cdef bint drawing = promise(own) >= hands.OPEN_STRAIGHT and deal.pot >= 3 * to_call
    cdef int weakest_call = pair_of(FIVES if deal.left == 2 else EIGHTS)
    return CALL if drawing or (deal.bets == 1 and own.strength >= weakest_call) else FOLD


cdef int bets_worth(const Deal* deal, int strength) noexcept nogil:
    if strength >= hands.STRAIGHT:
        return MOST_BETS
    if strength >= hands.TRIPS:
        return 3 if deal.round == FIRST_BETS else 2
    if strength >= hands.TWO_PAIR:
        return 2 if deal.round == FIRST_BETS else 1
    if deal.round == FIRST_BETS:
        return strength >= pair_of(EIGHTS if deal.left == 2 else JACKS)
    return strength >= pair_of(JACKS if deal.left == 2 else ACES)


cdef inline int pair_of(int rank) noexcept nogil:
    return hands.PAIR + rank * hands.EACH_PAIR
