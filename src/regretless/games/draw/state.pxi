# The state of a hand of five-card draw, and how its actions are numbered. words.py has their names.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

cdef enum:  # actions
    FOLD, CALL, RAISE, CHECK, BET, DRAW  # DRAW + n exchanges n cards

cdef enum:  # rounds
    FIRST_BETS, THE_DRAW, SECOND_BETS, OVER

cdef enum:
    MOST_PLAYERS = 5
    MOST_BETS = 4  # in a round


cdef struct Seat:
    uint16_t strength  # of the last five cards held
    uint8_t[HAND] cards
    uint8_t[HAND] thrown  # the cards exchanged, which no one else can hold
    uint8_t paid  # into the pot, with the ante
    uint8_t drawn  # the cards exchanged plus 1, or 0 before the player's draw


cdef struct Deal:
    # The state.
    uint64_t dealt  # a bit for each card that has left the deck
    uint64_t[2] betting  # two bits for each move of a round: FOLD, CALL or RAISE, plus 1, the latest lowest
    Seat[MOST_PLAYERS] seats
    uint8_t round
    uint8_t mover
    uint8_t owed  # cards that chance has yet to give the mover
    uint8_t folded  # a bit for each player
    uint8_t left  # players who have not folded
    uint8_t waiting  # players yet to act before the round ends
    uint8_t stake  # what each must have paid to stay in
    uint8_t bets  # in this round
    uint8_t pot


cdef inline int promise(const Seat* seat) noexcept nogil:
    """What four cards of a hand with no pair promise, until its draw."""
    return best_promise(seat.cards) if 0 < seat.strength < PAIR and not seat.drawn else 0
