"""Plays a strategy on real deals: for each hand's gain over folding at a node, and for each seat's value.

A strategy is [node][class]: how often that hand goes all in. Nodes are numbered as in games/tournament/tree.py.
"""

cimport cython
from libc.stdint cimport int16_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from regretless.cards.evaluator cimport Cards, Tables, plus, strength, strength_by_ranks, tables
from regretless.games.deck cimport random_card
from regretless.games.tournament.numbering cimport KINDS, node_of
from regretless.games.tournament.payouts cimport MOST_SEATS, Payouts
from regretless.support.platform cimport counter_claim, counter_read, flush_subnormals, restore_subnormals
from regretless.support.rng cimport Rng, next_bits, scale, stream, uniform

import numpy as np

from regretless.cards.deck import CLASS_OF_CARDS, CLASS_OF_HAND, CLASS_SIZES, HANDS

cdef enum:
    SHORTCUTS = 256
    EARLY_NODES = 255

# The least weight of a hand in a range. So a node that play never gets to is that of a slip by any two cards.
TREMBLE = 1e-9
cdef double LEAST_WEIGHT = TREMBLE

include "dealing.pxi"
include "hero.pxi"

cdef Deck deck
np.asarray(<uint8_t[:52, :52]>&deck.kinds[0][0])[:] = CLASS_OF_CARDS
np.asarray(<uint8_t[:KINDS]>&deck.sizes[0])[:] = CLASS_SIZES
np.asarray(<uint8_t[:KINDS, :12, :2]>&deck.members[0][0][0])[:] = HANDS[np.argsort(CLASS_OF_HAND, kind="stable")][
    (np.cumsum(CLASS_SIZES) - CLASS_SIZES)[:, None] + np.arange(12) % CLASS_SIZES[:, None]
]


@cython.final
cdef class Dealer:
    """One thread's. It keeps the payoffs of each way in which a hand has ended."""

    cdef Payouts payouts
    cdef int seats
    cdef const Tables* table
    cdef int[MOST_SEATS] largest_first  # the seats, by their stakes
    cdef double[:, ::1] known_payoffs  # [ending][seat]
    cdef uint8_t[::1] is_known  # [ending]
    cdef int16_t[STRENGTHS][LANES] on_boards  # [a board's own strength, which tells its ranks][lane]; 0 until it is met
    cdef ActionRange[EARLY_NODES][2] ranges  # [node of any seat but the last][whether all in]

    def __init__(self, Payouts payouts):
        self.payouts, self.seats, self.table = payouts, payouts.seats, tables()
        for index, seat in enumerate(np.argsort([-payouts.stakes[one] for one in range(self.seats)])):
            self.largest_first[index] = seat
        self.known_payoffs = np.empty((1 << 2 * self.seats, self.seats))  # little of it is ever touched
        self.is_known = np.zeros(1 << 2 * self.seats, np.uint8)

    def run_tasks(
        self,
        const double[:, ::1] strategy,
        const int64_t[:, ::1] tasks,
        int64_t[::1] taken,
        uint64_t seed,
        double[:, :, ::1] sums,
    ):
        """Each task is a node, a number of deals, and the number of their random stream. Threads share `taken`.

        Its sums are [0][class], the probability of getting to the node with such a hand, and [1][class], that times the
        hand's gain over folding. Both are added up over the deals.
        """
        cdef int64_t task
        cdef int node, action
        cdef unsigned before
        cdef Rng rng
        with nogil:
            before = flush_subnormals()
            for node in range(node_of(self.seats - 1, 0)):
                for action in range(2):
                    set_range(&self.ranges[node][action], &deck, &strategy[node, 0], not action)
            while (task := counter_read(&taken[0])) < tasks.shape[0]:
                if counter_claim(&taken[0], task):
                    rng = stream(seed, tasks[task, 2])
                    self.run(&strategy[0, 0], tasks[task, 0], tasks[task, 1], rng, &sums[task, 0, 0])
            restore_subnormals(before)

    def mean_payoffs(self, const double[:, ::1] strategy, int64_t deals, uint64_t seed, uint64_t number):
        """Each seat's, over so many whole hands."""
        cdef double[::1] totals = np.zeros(self.seats)
        cdef Rng rng = stream(seed, number)
        cdef const double* payoffs
        cdef int[MOST_SEATS] strengths
        cdef int seat, all_in
        cdef Cards board
        cdef Deal deal
        with nogil:
            for _ in range(deals):
                deal.dead = deal.count = all_in = 0
                for seat in range(self.seats):
                    deal_any(&deal, &rng)
                    all_in |= goes_in(&strategy[0, 0], seat, all_in, deal.cards + 2 * seat, uniform(&rng)) << seat
                    strengths[seat] = all_in >> seat & 1
                if all_in & (all_in - 1):
                    board = self.deal_board(&deal, &rng)
                    for seat in range(self.seats):
                        if strengths[seat]:
                            strengths[seat] = self.strength_of(deal.cards + 2 * seat, board)
                payoffs = self.payoffs(strengths)
                for seat in range(self.seats):
                    totals[seat] += payoffs[seat]
        return np.asarray(totals) / deals

    cdef void run(self, const double* strategy, int node, int64_t deals, Rng rng, double* by_class) noexcept nogil:
        cdef int seat, kind, lane, high, low, hero = 0
        cdef bint is_suited
        cdef double factor = 1
        cdef Sums sums
        while node_of(hero + 1, 0) <= node:
            hero += 1
        cdef int all_in = node - node_of(hero, 0)
        for seat in range(hero):
            factor *= self.range_of(seat, all_in).running[KINDS - 1] / hands_among(52 - 2 * seat)
        factor /= hands_among(52 - 5 - 2 * (self.seats - 1))
        memset(&sums, 0, sizeof(sums))
        for _ in range(deals):
            self.add_deal(&sums, strategy, hero, all_in, &rng)
        for kind in range(KINDS):
            high = deck.members[kind][0][0] // 4
            low = deck.members[kind][0][1] // 4
            lane = lane_of(high, low)
            is_suited = deck.sizes[kind] == 4
            by_class[kind] = factor * sums.weights[is_suited][lane] / (1 + (high == low))
            by_class[KINDS + kind] = factor * sums.gains[is_suited][lane] / (1 + (high == low))

    cdef inline const ActionRange* range_of(self, int seat, int all_in) noexcept nogil:
        return &self.ranges[node_of(seat, all_in)][all_in >> seat & 1]

    cdef inline void add_deal(self, Sums* sums, const double* strategy, int hero, int all_in, Rng* rng) noexcept nogil:
        """The later seats answer both of the hero's actions, with the same cards."""
        cdef int seat, if_folds = all_in, if_plays = all_in | 1 << hero
        cdef int[MOST_SEATS] strengths
        cdef const uint8_t* hand
        cdef double luck, weight = 1
        cdef Deal deal
        cdef Steps steps
        cdef float[LANES] gains
        deal.dead = deal.count = deal.pairs = 0
        for seat in range(hero):
            weight *= deal_from(&deal, self.range_of(seat, all_in), &deck, rng)
        for seat in range(hero + 1, self.seats):
            hand = deal.cards + deal.count
            deal_any(&deal, rng)
            luck = uniform(rng)
            if_folds |= goes_in(strategy, seat, if_folds, hand, luck) << seat
            if_plays |= goes_in(strategy, seat, if_plays, hand, luck) << seat
        cdef Cards board = self.deal_board(&deal, rng)
        for seat in range(self.seats):
            strengths[seat] = 0
            if seat != hero and (if_folds | if_plays) >> seat & 1:
                strengths[seat] = 2 * self.strength_of(deal.cards + 2 * (seat - (seat > hero)), board)
        self.find_steps(&steps, strengths, hero, if_folds, if_plays)
        cdef int16_t* on_board = self.on_boards[strength_by_ranks(self.table, board.key)]
        if not on_board[1]:
            fill_strengths(on_board, self.table, board)
        add_hands(sums, &steps, on_board, deal.dead, weight, gains)
        if steps.count:
            correct_flushes(sums, &steps, self.table, board, deal.dead, weight, gains)

    cdef inline void find_steps(
        self, Steps* steps, const int* doubled, int hero, int if_folds, int if_plays
    ) noexcept nogil:
        """The hero's payoff changes only on tying a rival, and on beating them. Strengths are `doubled` for those."""
        cdef int[MOST_SEATS] strengths
        cdef int seat, rival, own
        cdef double below, payoff
        for seat in range(self.seats):
            strengths[seat] = doubled[seat] * (if_folds >> seat & 1)
        cdef double folding = self.payoffs(strengths)[hero]
        for seat in range(self.seats):
            strengths[seat] = doubled[seat] * (if_plays >> seat & 1)
        strengths[hero] = 1
        below = self.payoffs(strengths)[hero]
        steps.least = below - folding
        steps.count = 0
        while True:
            rival = 1 << 30  # the weakest that the hero does not beat yet
            for seat in range(self.seats):
                if strengths[hero] < strengths[seat] < rival:
                    rival = strengths[seat]
            if rival == 1 << 30:
                return
            for own in range(rival, rival + 2):
                strengths[hero] = own
                payoff = self.payoffs(strengths)[hero]
                if payoff != below:
                    steps.starts[steps.count] = (own + 1) // 2
                    steps.rises[steps.count] = payoff - below
                    steps.count += 1
                below = payoff

    cdef inline const double* payoffs(self, const int* strengths) noexcept nogil:
        """Who wins each pot follows from how each seat compares with the best of those that have more at stake.

        So an ending is two bits for each seat: 0 if it has folded, and otherwise 1, 2 or 3 for worse, level or better.
        """
        cdef int index, own, best = 1, ending = 0
        for index in range(self.seats):
            own = strengths[self.largest_first[index]]
            ending = 4 * ending + (own > 0) + (own >= best) + (own > best)
            best = max(best, own)
        if not self.is_known[ending]:
            self.payouts.payoffs(strengths, &self.known_payoffs[ending, 0])
            self.is_known[ending] = True
        return &self.known_payoffs[ending, 0]

    cdef inline Cards deal_board(self, Deal* deal, Rng* rng) noexcept nogil:
        cdef Cards board = Cards(0, 0)
        cdef int card
        for _ in range(5):
            card = random_card(deal.dead, 52, next_bits(rng))
            deal.dead |= 1ULL << card
            board = plus(board, self.table.cards[card])
        return board

    cdef inline int strength_of(self, const uint8_t* hand, Cards board) noexcept nogil:
        return strength(self.table, plus(board, plus(self.table.cards[hand[0]], self.table.cards[hand[1]])))


cdef inline void deal_any(Deal* deal, Rng* rng) noexcept nogil:
    add_card(deal, random_card(deal.dead, 52, next_bits(rng)))
    add_card(deal, random_card(deal.dead, 52, next_bits(rng)))


cdef inline int goes_in(const double* strategy, int seat, int all_in, const uint8_t* hand, double luck) noexcept nogil:
    return luck < strategy[KINDS * node_of(seat, all_in) + deck.kinds[hand[0]][hand[1]]]


cdef inline double hands_among(int cards) noexcept nogil:
    return cards * (cards - 1) / 2.0
