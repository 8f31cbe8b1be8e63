"""What boards, dealers and buckets all need to know about cards."""

cimport cython

from regretless.cards.evaluator cimport plus, strength, tables
from regretless.cards.sorting cimport sort_by_strength

from itertools import permutations

from regretless.cards.deck import HAND_MASKS
from regretless.cards.deck import HANDS as HAND_CARDS

cdef Suits shared = Suits()


cdef Suits shared_suits():
    return shared


@cython.final
cdef class Suits:
    def __cinit__(self):
        cdef const uint8_t[:, ::1] cards = HAND_CARDS.copy(order="C")
        cdef const uint64_t[::1] masks = HAND_MASKS
        cdef int hand, renaming, one, two
        self.evaluator = tables()
        for renaming, suits in enumerate(permutations(range(4))):
            self.suits[renaming] = suits
        for hand in range(HANDS):
            self.cards[hand], self.masks[hand] = [cards[hand, 0], cards[hand, 1]], masks[hand]
            for renaming in range(RENAMINGS):
                one = cards[hand, 0] & ~3 | self.suits[renaming][cards[hand, 0] & 3]
                two = cards[hand, 1] & ~3 | self.suits[renaming][cards[hand, 1] & 3]
                self.hands[renaming][hand] = max(one, two) * (max(one, two) - 1) // 2 + min(one, two)

    cdef uint64_t highest(self, uint64_t cards, Renamings* allowed) noexcept nogil:
        """The highest that the cards can be renamed to. Only the renamings that give it stay allowed."""
        cdef uint64_t image, best = 0
        cdef Renamings reaching = 0
        cdef int renaming
        for renaming in range(RENAMINGS):
            if allowed[0] >> renaming & 1:
                image = self.renamed(cards, renaming)
                if image >= best:
                    reaching, best = (reaching if image == best else 0) | 1 << renaming, image
        allowed[0] = reaching
        return best

    cdef Cards summed(self, uint64_t cards) noexcept nogil:
        cdef Cards total = Cards(0, 0)
        cdef int card
        for card in range(52):
            if cards >> card & 1:
                total = plus(total, self.evaluator.cards[card])
        return total

    cdef void rank(self, uint64_t board, uint32_t* hands, int count) noexcept nogil:
        """Give each hand's number its strength, in the upper 16 bits, and sort by that. Ties keep their order."""
        cdef Cards shared = self.summed(board)
        cdef const Cards* cards = &self.evaluator.cards[0]
        cdef uint32_t[HANDS] spare
        cdef int at
        cdef const uint8_t* own
        for at in range(count):
            own = self.cards[hands[at]]
            hands[at] |= strength(self.evaluator, plus(plus(shared, cards[own[0]]), cards[own[1]])) << 16
        sort_by_strength(hands, spare, count)
