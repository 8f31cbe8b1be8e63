"""Maps real cards to histories of buckets. A history is a number, with a digit for each street so far."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from regretless.core.rng cimport Rng, below
from regretless.games.holdem.boards cimport ShowdownDealer
from regretless.games.holdem.scores cimport LEVELS, RIVER_LEVELS, Ranking, Scores
from regretless.games.holdem.suits cimport HANDS, Renamings, list_bits
from regretless.vector.dealer cimport Deal, Place, Spread
from regretless.vector.plan cimport Hand

import numpy as np

SCORE_LEVELS = [LEVELS, LEVELS, LEVELS, RIVER_LEVELS]


@cython.final
cdef class Buckets:
    cdef Scores scores
    cdef int count
    cdef readonly list tables  # [street][history before][score]: the bucket
    cdef const uint8_t* cells[4]

    def __init__(self, Scores scores not None, int count):
        cdef const uint8_t[:, ::1] table
        self.scores, self.count = scores, count
        self.tables = [np.zeros((int(count) ** street, levels), np.uint8) for street, levels in enumerate(SCORE_LEVELS)]
        for street, table in enumerate(self.tables):
            self.cells[street] = &table[0, 0]

    cdef inline int after(self, int street, int history, int score) noexcept nogil:
        return history * self.count + self.cells[street][history * (RIVER_LEVELS if street == 3 else LEVELS) + score]

    cdef void advance(self, int street, uint64_t board, const uint16_t* before, uint16_t* histories) noexcept nogil:
        """Every hand's history on a street before the river. `before` may be `histories` itself."""
        cdef uint16_t[HANDS] scores
        cdef int at, hand
        self.scores.look_up(street, board, scores)
        for at in range(self.scores.held_count):
            hand = self.scores.held[at]
            histories[hand] = self.after(street, before[hand] if street else 0, scores[hand])

    cdef void follow(self, int street, uint64_t flop, uint64_t turn, uint16_t* histories) noexcept nogil:
        """Every hand's history on that street, or on the turn if it is the river."""
        self.advance(0, 0, NULL, histories)
        if street >= 1:
            self.advance(1, flop, histories, histories)
        if street >= 2:
            self.advance(2, flop | turn, histories, histories)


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
    cdef int16_t[:, ::1] weaker  # [card, or 52 for all][such a history]: as `wins`, for the next hand
    cdef int[::1] places, present  # [history on the turn]: its place among those present, and the reverse

    def __init__(self, Buckets buckets not None, int street):
        self.buckets, self.scores, self.street = buckets, buckets.scores, street
        histories = int(buckets.count) ** street
        self.cells = self.totals = np.zeros((histories, histories if street == 4 else SCORE_LEVELS[street]), np.int64)
        self.rankings = np.zeros(HANDS * sizeof(Ranking), np.uint8)
        if street == 4:
            self.wins, self.weaker = np.zeros((histories, histories), np.int32), np.zeros((53, histories), np.int16)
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
        cdef int[HANDS] places
        cdef int at, hand, card, start = 0, stop
        for at in range(ranking.count):
            hand = ranking.hands[at] & 0xFFFF
            places[at] = self.places[on_turn[hand]] * self.buckets.count
            places[at] += self.buckets.after(3, on_turn[hand], ranking.scores[hand]) % self.buckets.count
        for card in range(53):
            memset(&self.weaker[card, 0], 0, width * sizeof(int16_t))
        while start < ranking.count:
            stop = start
            while stop < ranking.count and ranking.hands[stop] >> 16 == ranking.hands[start] >> 16:
                stop += 1
            self.tally(ranking, places, start, stop)
            for at in range(start, stop):
                hand = ranking.hands[at] & 0xFFFF
                add_unblocked(
                    &self.wins[places[at], 0], &self.weaker[52, 0], &self.weaker[self.scores.suits.cards[hand][0], 0],
                    &self.weaker[self.scores.suits.cards[hand][1], 0], width,
                )
                self.wins[places[at], places[at]] += 1  # the hand itself went out twice
            self.tally(ranking, places, start, stop)
            start = stop

    cdef inline void tally(self, const Ranking* ranking, const int* places, int start, int stop) noexcept nogil:
        cdef int at
        for at in range(start, stop):
            self.weaker[52, places[at]] += 1
            self.weaker[self.scores.suits.cards[ranking.hands[at] & 0xFFFF][0], places[at]] += 1
            self.weaker[self.scores.suits.cards[ranking.hands[at] & 0xFFFF][1], places[at]] += 1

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


cdef inline void add_unblocked(
    int32_t* wins, const int16_t* overall, const int16_t* one, const int16_t* two, int width
) noexcept nogil:
    cdef int at
    for at in range(width):
        wins[at] += <int16_t>(overall[at] - one[at] - two[at])


@cython.final
cdef class BucketDealer(ShowdownDealer):
    cdef Buckets buckets
    cdef double[HANDS] counting  # 1, 2, 3, ...: every hand has the same weight

    def __init__(self, plan, Buckets buckets not None, weights):
        super().__init__(plan, weights, buckets.scores.deck, [0, 3, 1, 1], 0)
        self.buckets, self.counting = buckets, list(range(1, HANDS + 1))

    cdef Place locate(self, const Deal* deal, int player) noexcept nogil:
        cdef uint16_t[HANDS] histories
        cdef Ranking ranking
        cdef int hand = deal.hands[player]
        self.buckets.follow(deal.street, deal.cards[1], deal.cards[2], histories)
        if deal.street < 3:
            return Place(0, histories[hand])
        self.buckets.scores.rank(deal.cards[1] | deal.cards[2] | deal.cards[3], &ranking)
        return Place(0, self.buckets.after(3, histories[hand], ranking.scores[hand]))

    cdef void spread(self, Spread* spread, Rng* rng) noexcept nogil:
        cdef uint16_t[HANDS] histories
        cdef uint64_t[5] board
        cdef int[53] cards
        cdef Ranking ranking
        cdef Hand* dealt
        cdef int at, place, hand, left = list_bits(self.deck, cards)
        for at in range(5):
            place = below(rng, left - at)
            board[at], cards[place] = <uint64_t>1 << cards[place], cards[left - at - 1]
        self.buckets.follow(3, board[0] | board[1] | board[2], board[3], histories)
        self.buckets.scores.rank(board[0] | board[1] | board[2] | board[3] | board[4], &ranking)
        for at in range(ranking.count):
            hand, dealt = ranking.hands[at] & 0xFFFF, spread.hand_room + at
            dealt.twin, dealt.strength, dealt.cards = at, ranking.hands[at] >> 16, self.suits.cards[hand]
            spread.column_room[at] = self.buckets.after(3, histories[hand], ranking.scores[hand])
        spread.columns, spread.symmetric = spread.column_room, False
        for at in range(2):
            spread.hands[at], spread.counts[at] = spread.hand_room, ranking.count
            spread.weights_so_far[at] = self.counting
