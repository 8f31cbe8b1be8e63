# What five cards are worth in a draw game, and which of them to throw away.

from libc.stdint cimport uint8_t

cdef enum:
    HAND = 5

cdef enum:  # what four cards promise. A straight flush draw is the sum of its parts
    INSIDE_STRAIGHT = 1
    OPEN_STRAIGHT = 2
    FOUR_FLUSH = 4

cdef enum:  # the evaluator's lowest strength for each kind of hand
    ACE_HIGH = 785
    PAIR = 1278
    EACH_PAIR = 220  # strengths for one rank of pair
    TWO_PAIR = 4138
    JACKS_UP = 4534
    KINGS_UP = 4743
    TRIPS = 4996
    TRIP_TENS = 5524
    STRAIGHT = 5854
    FLUSH = 5864
    FULL_HOUSE = 7141
    QUADS = 7297
    STRAIGHT_FLUSH = 7453
    STRENGTHS = 7463


# The most that four of five unpaired cards promise.
cdef int best_promise(const uint8_t* cards) noexcept nogil
# Order the cards so that the last `count` are those to throw away.
cdef void order_for_draw(uint8_t* cards, int count) noexcept nogil
