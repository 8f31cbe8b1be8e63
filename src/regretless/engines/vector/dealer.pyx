"""Chance, one real deal at a time. An outcome is a hand's index, or a street's cards in six bits each."""

from regretless.support.rng cimport below, pick_running, uniform

import numpy as np


cdef class Dealer:
    """Deals the first player's hand, the second's, and then each street's cards.

    Two hands that share no card come in proportion to the product of their weights. This class serves where each
    real hand is a column and no public cards come. Other games override its last three methods.
    """

    def __init__(self, FlatGame flat not None, masks, weights, uint64_t deck, cards_on):
        """`masks` and `weights` are [player][hand]. A hand of weight 0 is never dealt."""
        cdef Py_ssize_t one, other
        self.flat = flat
        self.deck = deck
        self.cards_on = [*cards_on, *[0] * (MOST_STREETS - len(cards_on))]
        self.masks = np.ascontiguousarray(masks, np.uint64)
        self.weights = np.ascontiguousarray(weights, np.float64)
        self.first_marginal = marginal = np.zeros(self.weights.shape[1])
        for one in range(self.weights.shape[1]):
            if not self.weights[0, one]:
                continue
            for other in range(self.weights.shape[1]):
                if not self.masks[0, one] & self.masks[1, other]:
                    self.first_marginal[one] += self.weights[0, one] * self.weights[1, other]
        self.running_weights = np.cumsum([marginal, self.weights[1]], axis=1)

    cdef int outcomes(self, const RealDeal* deal, int* outcomes, double* probabilities) noexcept nogil:
        """Write all that may be dealt next, with its probability, and return how many outcomes that is."""
        cdef int index, hand, count = 0
        cdef double weight, total = 0
        if deal.hands_out == 2:
            count = list_cards(self.cards_left(deal), 64, self.cards_on[deal.street + 1], 0, outcomes)
            for index in range(count):
                probabilities[index] = 1.0 / count
            return count
        for hand in range(self.weights.shape[1]):
            weight = self.weights[1, hand] if deal.hands_out else self.first_marginal[hand]
            if weight > 0 and not (deal.hands_out and self.masks[1, hand] & self.masks[0, deal.hands[0]]):
                outcomes[count] = hand
                probabilities[count] = weight
                count += 1
                total += weight
        for index in range(count):
            probabilities[index] /= total
        return count

    cdef int draw(self, const RealDeal* deal, Rng* rng) noexcept nogil:
        """An outcome by rejection sampling, or -1 if a few tries have not found a hand that fits."""
        cdef int card, hand, _, outcome = 0
        cdef uint64_t left, drawn = 0
        if deal.hands_out < 2:
            for _ in range(8):
                hand = pick_running(&self.running_weights[deal.hands_out, 0], self.weights.shape[1], rng)
                if not (deal.hands_out and self.masks[1, hand] & self.masks[0, deal.hands[0]]):
                    return hand
            return -1
        left = self.cards_left(deal)
        for _ in range(self.cards_on[deal.street + 1]):
            card = below(rng, 52)
            while not (left & ~drawn) >> card & 1:
                card = below(rng, 52)
            drawn |= <uint64_t>1 << card
        for card in range(51, -1, -1):  # highest first, as list_cards has them
            if drawn >> card & 1:
                outcome = outcome << 6 | card + 1
        return outcome

    cdef void apply(self, RealDeal* deal, int outcome) noexcept nogil:
        if deal.hands_out < 2:
            deal.hands[deal.hands_out] = outcome
            deal.hands_out += 1
            return
        deal.street += 1
        deal.cards[deal.street] = cards_of(outcome)

    cdef void replace_hand(self, RealDeal* deal, int player, Rng* rng) noexcept nogil:
        """Draw the player's hand again, by its weight among those that the other's and the public cards allow."""
        cdef uint64_t gone = self.masks[1 - player, deal.hands[1 - player]]
        cdef double left = 0
        cdef int street, hand
        for street in range(1, deal.street + 1):
            gone |= deal.cards[street]
        for hand in range(self.weights.shape[1]):
            left += self.weights[player, hand] * (not self.masks[player, hand] & gone)
        left *= uniform(rng)
        for hand in range(self.weights.shape[1]):
            if left >= 0 and self.weights[player, hand] > 0 and not self.masks[player, hand] & gone:
                deal.hands[player] = hand
                left -= self.weights[player, hand]

    cdef uint64_t cards_left(self, const RealDeal* deal) noexcept nogil:
        cdef uint64_t held = self.masks[0, deal.hands[0]] | self.masks[1, deal.hands[1]]
        return self.deck & ~(held | deal.cards[1] | deal.cards[2] | deal.cards[3])

    cdef Location locate(self, const RealDeal* deal, int player) noexcept nogil:
        """The board and column that stand for the player's cards on the latest street."""
        return Location(0, deal.hands[player])

    cdef int strength(self, const RealDeal* deal, int player) noexcept nogil:
        """The higher wins a showdown."""
        return 0

    cdef void sample_real_hands(self, PublicSample* sample, Rng* rng) noexcept nogil:
        """Where columns are buckets: draw real public cards, and put the real hands in place of the sample's."""


cdef int list_cards(uint64_t cards, int limit, int wanted, int so_far, int* outcomes) noexcept nogil:
    """Write every way to go on from `so_far` with `wanted` more cards below `limit`, and count them."""
    cdef int card, count = 0
    if not wanted:
        outcomes[0] = so_far
        return 1
    for card in range(limit):
        if cards >> card & 1:
            count += list_cards(cards, card, wanted - 1, so_far << 6 | card + 1, outcomes + count)
    return count
