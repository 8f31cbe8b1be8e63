"""Liar's dice for two, one round."""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.support.search cimport first_above

import math
from itertools import combinations_with_replacement

import numpy as np

from regretless.support.checks import whole_number
from regretless.support.errors import InputError

cdef enum:
    MOST_BIDS = 64


cdef struct Round:
    uint64_t bids  # a bit for each bid made
    int32_t[2] rolls  # places in the list of rolls
    uint8_t rolled  # players who have their dice
    uint8_t mover
    uint8_t next_bid  # the lowest that may follow
    uint8_t called


cdef class LiarsDice(Searchable):
    """Bid b claims b // sides + 1 dice of face b % sides + 1. The number after the last bid is the call.

    The highest face is wild. A key is the bids made, which give their own order since they rise, and the player's roll.
    """

    cdef int sides, call
    cdef list rolls  # the first player's, then the second's, each a sorted tuple of faces
    cdef int[3] first_roll  # where each player's rolls start, and where the last end
    cdef double[::1] probabilities  # [roll]
    cdef double[::1] cumulative  # [roll]: the running total for its player
    cdef uint8_t[:, ::1] matches  # [roll][face]: the dice that show it or are wild

    def __init__(self, dice, sides):
        dice, sides = checked_dice(dice, sides)
        self.sides = sides
        self.call = sum(dice) * sides
        first, second = [list(combinations_with_replacement(range(1, sides + 1), count)) for count in dice]
        self.rolls = first + second
        self.first_roll = [0, len(first), len(self.rolls)]
        probabilities = [[roll_probability(roll, sides) for roll in rolls] for rolls in (first, second)]
        self.probabilities = np.concatenate(probabilities)
        self.cumulative = np.concatenate([np.cumsum(own) for own in probabilities])
        self.matches = np.array(
            [[sum([die in (face, sides) for die in roll]) for face in range(1, sides + 1)] for roll in self.rolls],
            np.uint8,
        )
        declare(self, 2, sizeof(Round), 2, max(len(first), len(second), self.call + 1), False, False)

    def view_label(self, key):
        bids = [self.action_label(bid) for bid in range(self.call) if key[0] >> bid & 1]
        return " ".join([self.outcome_label(key[1]), *bids])

    def action_label(self, action):
        return "call" if action == self.call else f"{action // self.sides + 1}x{action % self.sides + 1}"

    def outcome_label(self, outcome):
        return ",".join(map(str, self.rolls[outcome]))

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Round* now = <Round*>state
        return CHANCE if now.rolled < 2 else END if now.called else now.mover

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef int player = (<Round*>state).rolled
        cdef int first = self.first_roll[player]
        cdef int roll
        for roll in range(first, self.first_roll[player + 1]):
            outcomes[roll - first] = roll
            probabilities[roll - first] = self.probabilities[roll]
        return self.first_roll[player + 1] - first

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        return self.roll((<Round*>state).rolled, bits)

    cdef inline int roll(self, int player, uint64_t bits) noexcept nogil:
        """The first roll whose running total is above a uniform number. The last takes whatever rounding leaves."""
        cdef int first = self.first_roll[player]
        cdef int last = self.first_roll[player + 1] - 1
        cdef double point = (bits >> 11) / 9007199254740992.0  # 53 bits over 2^53
        return first + <int>first_above(&self.cumulative[first], last - first, point)

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        """Every higher bid, and the call once there is a bid."""
        cdef int lowest = (<Round*>state).next_bid
        cdef int count = self.call - lowest + (lowest > 0)
        cdef int index
        for index in range(count):
            actions[index] = lowest + index
        return count

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Round* now = <Round*>state
        if now.rolled < 2:
            now.rolls[now.rolled] = move
            now.rolled += 1
        elif move == self.call:
            now.called = True
        else:
            now.bids |= <uint64_t>1 << move
            now.next_bid = move + 1
            now.mover ^= 1
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        key[0] = (<Round*>state).bids
        key[1] = (<Round*>state).rolls[player]
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        (<Round*>state).rolls[1 - player] = self.roll(1 - player, bits)
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        """The mover has called, and loses if the last bid holds."""
        cdef const Round* now = <Round*>state
        cdef int quantity = (now.next_bid - 1) // self.sides + 1
        cdef int face = (now.next_bid - 1) % self.sides
        cdef bint holds = self.matches[now.rolls[0], face] + self.matches[now.rolls[1], face] >= quantity
        payoffs[now.mover] = -1 if holds else 1
        payoffs[1 - now.mover] = 1 if holds else -1
        return 0


def checked_dice(dice, sides):
    """Each player's number of dice, and the sides of a die. One number of dice serves for both players."""
    dice = dice if isinstance(dice, (tuple, list)) else (dice, dice)
    if len(dice) != 2:
        raise InputError(f"dice must give a number for each of two players, like (2, 1), not {dice!r}.")
    dice = tuple([whole_number("dice", count, 1, MOST_BIDS) for count in dice])
    sides = whole_number("sides", sides, 2, MOST_BIDS)
    if sum(dice) * sides > MOST_BIDS:
        raise InputError(f"All dice times sides may be at most {MOST_BIDS}, not {sum(dice) * sides}.")
    return dice, sides


def roll_probability(roll, sides):
    """The probability of these faces in any order."""
    orders = math.factorial(len(roll))
    for face in set(roll):
        orders //= math.factorial(roll.count(face))
    return orders / sides ** len(roll)
