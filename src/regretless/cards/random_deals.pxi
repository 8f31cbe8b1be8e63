# Random deals, each with one random run-out. Part of showdowns.pyx.
#
# Dealing each seat a hand from what the earlier ones left would favour the earlier ones. There are two sound ways:
#
#   by rejection   Every seat draws from its whole range, and if any card comes twice, all start again.
#   by importance  Each seat draws from what is left, and the deal counts by its weight over its chance of being drawn.
#
# The second is for ranges that clash so often that the first would take too long.

from regretless.support.rng cimport Rng, below, stream, uniform

# By importance, this much of a seat's draws ignores the weights. A light hand matters when others need the heavy ones.
cdef double EVENLY = 0.25


cdef struct Draw:  # one column of Walker's alias method
    double keep  # the chance of taking this holding, once its column is drawn
    int alias  # the holding to take otherwise


cdef struct Sums:  # over deals, where w is what a deal counts for, and x a seat's share of its pot
    double deals, w, ww
    double[MOST_SEATS] wx, wwx, wwxx


@cython.final
cdef class RandomDeals(Seats):
    """It is quickest with the narrowest range first. `sums` grows with each call of `play`."""

    cdef bint by_importance
    cdef uint64_t seed
    cdef Cards board
    cdef int missing  # of the board's five cards
    cdef Draw[MOST_SEATS * 1326] draws  # [holding]
    cdef double[MOST_SEATS][52][52] chances  # [seat][card][card]: of drawing that hand from the whole range
    cdef double[MOST_SEATS][52] card_chances  # of drawing a hand with that card
    cdef readonly Sums sums

    def __init__(self, weights, board, uint64_t seed, bint by_importance):
        cdef int seat, card
        super().__init__(weights)
        self.by_importance = by_importance
        self.seed = seed
        self.missing = 5 - len(board)
        for card in board:
            self.board = plus(self.board, self.table.cards[card])
        for seat in range(self.seats):
            self.prepare(seat, weights[seat].sum(), EVENLY if by_importance else 0)

    cdef prepare(self, int seat, double total, double evenly):
        """Set the seat's chances. Each column of draws holds 1 / size of them: one that is short is topped up."""
        cdef int index, short_one, tall_one, size = self.starts[seat + 1] - self.starts[seat]
        cdef double chance
        cdef Holding held
        shorts, talls = [], []
        for index in range(self.starts[seat], self.starts[seat + 1]):
            held = self.holdings[index]
            chance = (1 - evenly) * held.weight / total + evenly / size
            self.chances[seat][held.first][held.second] = chance
            self.chances[seat][held.second][held.first] = chance
            self.card_chances[seat][held.first] += chance
            self.card_chances[seat][held.second] += chance
            self.draws[index] = Draw(chance * size, index)
            (shorts if chance * size < 1 else talls).append(index)
        while shorts and talls:
            short_one = shorts.pop()
            tall_one = talls.pop()
            self.draws[short_one].alias = tall_one
            self.draws[tall_one].keep -= 1 - self.draws[short_one].keep
            (shorts if self.draws[tall_one].keep < 1 else talls).append(tall_one)

    def play(self, int64_t first, int64_t stop, double most_deals):
        """Make the tries with these numbers, until there have been `most_deals` in all."""
        cdef const Holding* hands[MOST_SEATS]
        cdef int64_t number = first
        cdef double counts_for
        cdef Rng rng
        with nogil:
            while number < stop and self.sums.deals < most_deals:
                rng = stream(self.seed, number)
                counts_for = self.deal_in_turn(&rng, hands) if self.by_importance else self.deal_at_once(&rng, hands)
                if counts_for:
                    self.show_down(&rng, hands, counts_for)
                number += 1

    cdef inline const Holding* draw(self, Rng* rng, int seat) noexcept nogil:
        cdef int index = self.starts[seat] + below(rng, self.starts[seat + 1] - self.starts[seat])
        if self.draws[index].keep < 1 and uniform(rng) >= self.draws[index].keep:
            index = self.draws[index].alias
        return &self.holdings[index]

    cdef inline double deal_at_once(self, Rng* rng, const Holding** hands) noexcept nogil:
        cdef uint64_t used = 0
        cdef int seat
        for seat in range(self.seats):
            hands[seat] = self.draw(rng, seat)
            if used & hands[seat].cards.bits:
                return 0
            used |= hands[seat].cards.bits
        return 1

    cdef inline double deal_in_turn(self, Rng* rng, const Holding** hands) noexcept nogil:
        """A hand is drawn with its chance over `left`, which is the chance of all that the earlier seats leave.

        By inclusion and exclusion, left = 1 - (hands with each used card) + (hands with each two of them).
        """
        cdef uint8_t[2 * MOST_SEATS] cards
        cdef uint64_t used = 0
        cdef double left, counts_for = 1
        cdef int seat, one, other
        cdef const Holding* held
        for seat in range(self.seats):
            left = 1
            for one in range(2 * seat):
                left -= self.card_chances[seat][cards[one]]
                for other in range(one):
                    left += self.chances[seat][cards[one]][cards[other]]
            if left < EVENLY / 1326 / 2:  # less than any one hand has, so it is only rounding
                return 0
            held = self.draw(rng, seat)
            while used & held.cards.bits:
                held = self.draw(rng, seat)
            counts_for *= held.weight * left / self.chances[seat][held.first][held.second]
            hands[seat] = held
            used |= held.cards.bits
            cards[2 * seat] = held.first
            cards[2 * seat + 1] = held.second
        return counts_for

    cdef inline void show_down(self, Rng* rng, const Holding** hands, double counts_for) noexcept nogil:
        cdef int[MOST_SEATS] strengths
        cdef Cards card, board = self.board
        cdef uint64_t used = board.bits
        cdef int seat, best = 0, winners = 0, missing = self.missing
        cdef double won
        for seat in range(self.seats):
            used |= hands[seat].cards.bits
        while missing:
            card = self.table.cards[below(rng, 52)]
            if not used & card.bits:
                used |= card.bits
                board = plus(board, card)
                missing -= 1
        for seat in range(self.seats):
            strengths[seat] = strength(self.table, plus(board, hands[seat].cards))
            best = max(best, strengths[seat])
        for seat in range(self.seats):
            winners += strengths[seat] == best
        self.sums.deals += 1
        self.sums.w += counts_for
        self.sums.ww += counts_for * counts_for
        for seat in range(self.seats):
            won = (strengths[seat] == best) * (counts_for / winners)
            self.sums.wx[seat] += won
            self.sums.wwx[seat] += won * counts_for
            self.sums.wwxx[seat] += won * won
