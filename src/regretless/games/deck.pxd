# Dealing from a deck of up to 64 cards, where a bit is set in `dealt` for each card that is gone.

from libc.stdint cimport uint64_t


cdef inline int cards_left(uint64_t dealt, int deck, int* cards, double* probabilities) noexcept nogil:
    cdef int card, count = 0
    for card in range(deck):
        if not dealt >> card & 1:
            cards[count] = card
            count += 1
    for card in range(count):
        probabilities[card] = 1.0 / count
    return count


cdef inline int random_card(uint64_t dealt, int deck, uint64_t bits) noexcept nogil:
    cdef int card
    while True:
        card = <int>((bits >> 32) * deck >> 32)
        if not dealt >> card & 1:
            return card
        bits = bits * 0xD1342543DE82EF95ULL + 1
