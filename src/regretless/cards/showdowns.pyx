"""Showdowns among several ranges: every deal on given boards (every_deal.pxi), or random ones (random_deals.pxi).

A deal gives each seat a hand, with no card twice. Its weight is the product of the hands' weights.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint64_t

from regretless.cards.evaluator cimport Cards, Tables, plus, strength, tables

import math

import numpy as np

from regretless.cards.deck import HANDS

cdef enum:
    MOST_SEATS = 9


cdef struct Holding:
    Cards cards
    double weight
    uint8_t first, second  # its cards


cdef class Seats:
    """The hands of two to nine ranges, given as weights[seat][hand]. None may be empty."""

    cdef const Tables* table
    cdef int seats
    cdef Holding[MOST_SEATS * 1326] holdings  # seat by seat, and within a seat by weight
    cdef int[MOST_SEATS + 1] starts  # [seat]: its first holding

    def __init__(self, weights):
        cdef const uint8_t[:, ::1] cards = HANDS
        cdef const double[::1] own
        cdef Holding* held
        cdef int seat, hand, count = 0
        if not (2 <= len(weights) <= MOST_SEATS and weights.shape[1] == 1326 and weights.any(axis=1).all()):
            raise ValueError("Expected two to nine ranges that each have a hand.")
        self.table = tables()
        self.seats = len(weights)
        for seat in range(self.seats):
            own = weights[seat]
            for hand in np.argsort(own, kind="stable"):
                if own[hand]:
                    held = &self.holdings[count]
                    held.first = cards[hand, 0]
                    held.second = cards[hand, 1]
                    held.cards = plus(self.table.cards[held.first], self.table.cards[held.second])
                    held.weight = own[hand]
                    count += 1
            self.starts[seat + 1] = count


@cython.final
cdef class Completions:
    """Every way to complete a board without the `dead` cards, up to the renaming of suits that are alike.

    `kinds[suit]` is the same for suits that may be swapped. `boards` has five cards in each row, and `counts` how many
    boards each row stands for.
    """

    cdef const Tables* table
    cdef int[4] kinds
    cdef uint8_t[5] cards
    cdef uint8_t[:, ::1] found
    cdef uint8_t[::1] found_counts
    cdef Py_ssize_t size
    cdef readonly object boards, counts

    def __init__(self, board, dead, kinds):
        cdef uint64_t bits = 0, barred = 0
        cdef int card, dealt = len(board)
        self.table = tables()
        self.kinds = kinds
        self.cards = [*board, 0, 0, 0, 0, 0][:5]
        for card in board:
            bits |= self.table.cards[card].bits
        for card in dead:
            barred |= self.table.cards[card].bits
        most = math.comb(52 - len({*board, *dead}), 5 - dealt)
        self.found = np.empty((most, 5), np.uint8)
        self.found_counts = np.empty(most, np.uint8)
        with nogil:
            self.complete(dealt, bits, barred | bits, 52)
        self.boards = np.asarray(self.found[:self.size])
        self.counts = np.asarray(self.found_counts[:self.size])

    cdef void complete(self, int dealt, uint64_t bits, uint64_t barred, int below) noexcept nogil:
        """New cards come in falling order, so each set comes once."""
        cdef int card, place, count
        if dealt < 5:
            for card in range(below):
                if not barred & self.table.cards[card].bits:
                    self.cards[dealt] = card
                    self.complete(dealt + 1, bits | self.table.cards[card].bits, barred, card)
            return
        count = self.renamings(bits)
        if count:
            for place in range(5):
                self.found[self.size, place] = self.cards[place]
            self.found_counts[self.size] = count
            self.size += 1

    cdef inline int renamings(self, uint64_t bits) noexcept nogil:
        """How many boards this one stands for: none, unless within each kind the suits' sets of ranks never rise.

        A kind with n suits has n! orders. Those that only swap suits with equal ranks give the same board.
        """
        cdef int suit, earlier, alike, equal, orders = 1, repeats = 1
        cdef uint64_t ranks, earlier_ranks
        for suit in range(1, 4):
            ranks = bits >> 16 * suit & 0xFFFF
            alike = 1
            equal = 1
            for earlier in range(suit):
                if self.kinds[earlier] == self.kinds[suit]:
                    earlier_ranks = bits >> 16 * earlier & 0xFFFF
                    if earlier_ranks < ranks:
                        return 0
                    alike += 1
                    equal += earlier_ranks == ranks
            orders *= alike
            repeats *= equal
        return orders // repeats


include "every_deal.pxi"
include "random_deals.pxi"
