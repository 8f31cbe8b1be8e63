"""The coarse and the fine view of five-card draw."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from regretless.games.draw cimport hands
from regretless.games.draw.rules cimport FIRST_BETS, MOST_BETS, THE_DRAW, Deal, DrawRules, Seat, promise

from regretless.games.abstraction import is_fine
from regretless.games.draw.words import POT_BANDS, RANK_NAMES, view_words

cdef enum:
    MANY = 3  # draws of this many cards or more look alike

cdef enum:  # the first classes of hand; the others are ranges of strength
    NO_HAND, FOUR_TO_A_STRAIGHT, FOUR_TO_A_FLUSH


cdef struct Sight:
    # A view's key.
    uint8_t hand
    uint8_t round
    uint8_t to_call
    uint8_t pot
    uint8_t left
    uint8_t bets  # the coarse view knows only whether the round is capped
    uint8_t seat
    uint8_t drawn


def _classes(fine):
    """The name of each class of hand, by its lowest strength."""
    names = {1: "high card"}
    names |= {hands.PAIR + rank * hands.EACH_PAIR: f"pair of {name}" for rank, name in enumerate(RANK_NAMES)}
    names |= {
        hands.TWO_PAIR: "two pair", hands.TRIPS: "three of a kind", hands.STRAIGHT: "straight", hands.FLUSH: "flush",
        hands.FULL_HOUSE: "full house", hands.QUADS: "four of a kind", hands.STRAIGHT_FLUSH: "straight flush",
    }
    if fine:
        names |= {
            hands.ACE_HIGH: "ace high", hands.TWO_PAIR: "low two pair", hands.JACKS_UP: "middle two pair",
            hands.KINGS_UP: "high two pair", hands.TRIPS: "low three of a kind",
            hands.TRIP_TENS: "high three of a kind",
        }
    return sorted(names.items())


@cython.final
cdef class FiveCardDraw(DrawRules):
    cdef readonly str view_name
    cdef bint fine
    cdef list class_names
    cdef uint8_t[hands.STRENGTHS] class_of
    cdef uint8_t[256] band_of  # by the pot: the smallest that looks alike

    def __init__(self, players, view):
        self.fine, self.view_name = is_fine(view), view
        super().__init__(players)
        self.band_of = [next((low for low, high in POT_BANDS.items() if low <= pot <= high), pot) for pot in range(256)]
        self.class_names = ["no hand", "four to a straight", "four to a flush"]
        cdef int strength
        for lowest, name in _classes(self.fine):
            for strength in range(lowest, hands.STRENGTHS):
                self.class_of[strength] = len(self.class_names)
            self.class_names.append(name)

    def view_label(self, key):
        cdef uint64_t word = key[0]
        cdef Sight sight
        memcpy(&sight, &word, sizeof(Sight))
        return view_words(sight, self.class_names, self.fine)

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        cdef const Deal* deal = <Deal*>state
        cdef const Seat* own = &deal.seats[player]
        cdef Sight* sight = <Sight*>key
        sight.hand = self.class_of[own.strength]
        sight.round, sight.to_call, sight.left = deal.round, deal.stake - own.paid, deal.left
        if not self.fine:
            sight.pot, sight.bets = deal.pot, MOST_BETS * (deal.bets == MOST_BETS)
            return 0
        cdef int promised = promise(own)
        if promised >= hands.OPEN_STRAIGHT:
            sight.hand = FOUR_TO_A_FLUSH if promised >= hands.FOUR_FLUSH else FOUR_TO_A_STRAIGHT
        if deal.round != THE_DRAW:
            sight.pot, sight.bets, sight.seat = self.band_of[deal.pot], deal.bets, player
        if deal.round != FIRST_BETS:
            sight.drawn = smallest_draw(deal, self.players, player)
        return 0


cdef inline int smallest_draw(const Deal* deal, int players, int player) noexcept nogil:
    """Among the opponents who are still in, counted as in Seat. It marks the strongest of them."""
    cdef int other, drawn, smallest = 0
    for other in range(players):
        drawn = deal.seats[other].drawn
        if other != player and drawn and not deal.folded >> other & 1:
            smallest = min(smallest or MANY + 1, drawn)
    return smallest
