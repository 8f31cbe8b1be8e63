"""Passes over every deal, to find where the buckets part and how they fare against each other."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from regretless.games.holdem.buckets cimport Buckets
from regretless.games.holdem.scores cimport Ranking, Scores
from regretless.games.holdem.suits cimport HANDS, Renamings, list_bits

import numpy as np

from regretless.games.holdem.buckets import SCORE_LEVELS


@cython.final
cdef class Survey:
    """One thread's pass over some flops, with every turn and river. It adds to `totals`.

    Streets 1 to 3 count each score by the history before it. Street 4 counts, for each two histories on the river,
    2 for a deal that the first wins and 1 for a tie.
    """

    cdef Buckets buckets
    cdef Scores scores
    cdef int street
    cdef readonly object totals
    cdef int64_t[:, ::1] cells
    cdef uint8_t[::1] rankings  # a Ranking for each turn and river, in either order
    cdef int32_t[:, ::1] wins  # as `totals`, for one turn, between just the histories that it can lead to
    cdef int16_t[::1] weaker, tied  # [such a history]: as `wins`, for the next hand; and the hands of its strength
    cdef int[::1] places, present  # [history on the turn]: its place among those present, and the reverse

    def __init__(self, Buckets buckets not None, int street):
        self.buckets, self.scores, self.street = buckets, buckets.scores, street
        histories = int(buckets.count) ** street
        self.cells = self.totals = np.zeros((histories, histories if street == 4 else SCORE_LEVELS[street]), np.int64)
        self.rankings = np.zeros(HANDS * sizeof(Ranking), np.uint8)
        if street == 4:
            self.wins = np.zeros((histories, histories), np.int32)
            self.weaker, self.tied = np.zeros((2, histories), np.int16)
            self.places, self.present = np.full((2, histories), -1, np.intc)

    def add_flop(self, int kind):
        cdef uint64_t turn, flop = self.scores.kinds[1][kind]
        cdef int64_t weight = self.scores.counts[1][kind]
        cdef Renamings keeping = self.scores.renamings, allowed
        cdef int[53] cards, bits
        cdef uint16_t[HANDS] on_flop, on_turn
        cdef int at, alike, left = list_bits(self.scores.deck & ~flop, cards)
        with nogil:
            self.buckets.follow(min(self.street - 1, 1), flop, 0, on_flop)
            if self.street == 1:
                self.count_scores(flop, on_flop, weight)
                left = 0
            self.scores.suits.highest(flop, &keeping)
            for at in range(HANDS):
                (<Ranking*>&self.rankings[0])[at].count = 0
            for at in range(left):
                turn, allowed = <uint64_t>1 << cards[at], keeping
                if self.scores.suits.highest(turn, &allowed) != turn:
                    continue
                alike = list_bits(keeping, bits) // list_bits(allowed, bits)
                if self.street == 2:
                    self.count_scores(flop | turn, on_flop, weight * alike)
                else:
                    self.buckets.advance(2, flop | turn, on_flop, on_turn)
                    self.add_rivers(flop, cards[at], on_turn, weight * alike)

    cdef void count_scores(self, uint64_t board, const uint16_t* before, int64_t weight) noexcept nogil:
        cdef uint16_t[HANDS] scores
        cdef int at, hand
        self.scores.look_up(self.street, board, scores)
        for at in range(self.scores.held_count):
            hand = self.scores.held[at]
            if not self.scores.suits.masks[hand] & board:
                self.cells[before[hand], scores[hand]] += weight

    cdef void add_rivers(self, uint64_t flop, int turn, const uint16_t* on_turn, int64_t weight) noexcept nogil:
        cdef uint64_t board = flop | <uint64_t>1 << turn
        cdef Ranking* ranking
        cdef int[53] cards
        cdef int river, high, at, hand, present = self.list_present(board, on_turn) if self.street == 4 else 0
        for river in range(list_bits(self.scores.deck & ~board, cards)):
            high = max(turn, cards[river])
            ranking = <Ranking*>&self.rankings[0] + high * (high - 1) // 2 + min(turn, cards[river])
            if not ranking.count:
                self.scores.rank(board | <uint64_t>1 << cards[river], ranking)
            if self.street == 4:
                self.count_wins(ranking, on_turn, present * self.buckets.count)
                continue
            for at in range(ranking.count):
                hand = ranking.hands[at] & 0xFFFF
                self.cells[on_turn[hand], ranking.scores[hand]] += weight
        self.move_wins(present, weight)

    cdef int list_present(self, uint64_t board, const uint16_t* on_turn) noexcept nogil:
        cdef int at, hand, count = 0
        for at in range(self.scores.held_count):
            hand = self.scores.held[at]
            if not self.scores.suits.masks[hand] & board and self.places[on_turn[hand]] < 0:
                self.places[on_turn[hand]], self.present[count] = count, on_turn[hand]
                count += 1
        return count

    cdef void count_wins(self, const Ranking* ranking, const uint16_t* on_turn, int width) noexcept nogil:
        """Count every two hands, and then take back those that share a card."""
        cdef int[HANDS] places
        cdef int at, hand, start = 0, stop
        cdef int16_t* weaker = &self.weaker[0]
        cdef int16_t* tied = &self.tied[0]
        for at in range(ranking.count):
            hand = ranking.hands[at] & 0xFFFF
            places[at] = self.places[on_turn[hand]] * self.buckets.count
            places[at] += self.buckets.after(3, on_turn[hand], ranking.scores[hand]) % self.buckets.count
        memset(weaker, 0, width * sizeof(int16_t))
        while start < ranking.count:
            stop = start
            while stop < ranking.count and ranking.hands[stop] >> 16 == ranking.hands[start] >> 16:
                weaker[places[stop]] += 1
                tied[places[stop]] += 1
                stop += 1
            for at in range(start, stop):
                if tied[places[at]]:
                    add_multiple(&self.wins[places[at], 0], weaker, tied[places[at]], width)
                    tied[places[at]] = 0
            for at in range(start, stop):
                weaker[places[at]] += 1
            start = stop
        self.take_back_conflicts(ranking, places)

    cdef void take_back_conflicts(self, const Ranking* ranking, const int* places) noexcept nogil:
        cdef uint16_t[52][52] holders, strengths  # [card]: the place and strength of each hand so far that holds it
        cdef int[52] counts
        cdef int32_t* row
        cdef Py_ssize_t at, side, card, other, strength
        memset(counts, 0, sizeof(counts))
        for at in range(ranking.count):
            row, strength = &self.wins[places[at], 0], ranking.hands[at] >> 16
            row[places[at]] -= 1  # its tie with itself
            for side in range(2):
                card = self.scores.suits.cards[ranking.hands[at] & 0xFFFF][side]
                for other in range(counts[card]):
                    row[holders[card][other]] -= 2
                other = counts[card] - 1
                while other >= 0 and strengths[card][other] == strength:
                    row[holders[card][other]] += 1
                    self.wins[holders[card][other], places[at]] -= 1
                    other -= 1
                holders[card][counts[card]], strengths[card][counts[card]] = places[at], strength
                counts[card] += 1

    cdef void move_wins(self, int present, int64_t weight) noexcept nogil:
        cdef int own, other, bucket, count = self.buckets.count
        cdef int64_t* row
        for own in range(present * count):
            row = &self.cells[self.present[own // count] * count + own % count, 0]
            for other in range(present):
                for bucket in range(count):
                    row[self.present[other] * count + bucket] += weight * self.wins[own, other * count + bucket]
            memset(&self.wins[own, 0], 0, present * count * sizeof(int32_t))
        for own in range(present):
            self.places[self.present[own]] = -1


cdef inline void add_multiple(int32_t* wins, const int16_t* more, int16_t times, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(width):
        wins[at] += times * more[at]
