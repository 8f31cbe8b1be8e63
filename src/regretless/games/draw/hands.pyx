"""The choice of discards."""

cdef uint8_t[1 << 13] straight_outs  # by a bit for each of four ranks: how many ranks would make a straight


cdef void count_straight_outs() noexcept:
    cdef int lowest, missing, straight
    for lowest in range(-1, 9):
        straight = 0b11111 << lowest if lowest >= 0 else 1 << 12 | 0b1111  # the ace is low too
        for missing in range(13):
            if straight >> missing & 1:
                straight_outs[straight ^ 1 << missing] += 1


count_straight_outs()


cdef inline int promise_without(const uint8_t* cards, int spare) noexcept nogil:
    cdef int index, ranks = 0, suits = 0
    for index in range(HAND):
        ranks |= (index != spare) << (cards[index] >> 2)
        suits |= (index != spare) << (cards[index] & 3)
    return straight_outs[ranks] + FOUR_FLUSH * (suits & (suits - 1) == 0)


cdef int best_promise(const uint8_t* cards) noexcept nogil:
    cdef int spare, best = 0
    for spare in range(HAND):
        best = max(best, promise_without(cards, spare))
    return best


cdef void order_for_draw(uint8_t* cards, int count) noexcept nogil:
    cdef int[HAND] worth  # the copies of its rank, then the card
    cdef int index, other, place, most = 0
    for index in range(HAND):
        worth[index] = cards[index]
        for other in range(HAND):
            worth[index] += 64 * (cards[other] >> 2 == cards[index] >> 2)
        most = max(most, worth[index])
    for index in range(HAND):  # a sort with no branch to mispredict
        place = 0
        for other in range(HAND):
            place += worth[other] > worth[index]
        cards[place] = worth[index] & 63
    if count == 1 and most < 2 * 64:
        place, most = HAND - 1, best_promise(cards)
        while promise_without(cards, place) < most:
            place -= 1
        cards[place], cards[HAND - 1] = cards[HAND - 1], cards[place]
