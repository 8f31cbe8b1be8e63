# Every deal on each of some boards. Part of showdowns.pyx.
#
# The deals form a tree with a level for each seat, which is walked once for a whole block of boards. On the way down go
# each board's best strength so far, and the number of leaders who have it. On the way up comes what one of those
# leaders wins, summed over the later seats' hands. So the work for a deal does not grow with the number of seats.

cdef enum:
    BLOCK = 256  # boards
    BLOCKED = 0x7FFF  # the strength of a hand that shares a card with the board. Nobody wins where it is the best

BOARDS_AT_ONCE = BLOCK


@cython.final
cdef class EveryDeal(Seats):
    """It is quickest with the widest range last."""

    cdef int size  # of the block
    cdef int16_t[:, ::1] strengths  # [holding][board]
    cdef double[BLOCK] board_weights
    cdef double[MOST_SEATS][BLOCK] won  # [seat][board]
    cdef int64_t[MOST_SEATS] counted
    cdef int64_t looks_left, most_deals

    def __init__(self, weights):
        super().__init__(weights)
        self.strengths = np.empty((self.starts[self.seats], BLOCK), np.int16)

    def count(self, int64_t most_deals, int64_t most_looks):
        """For each seat, the ways to deal to it and the earlier ones. None past so many deals, or looks at a hand."""
        cdef bint is_whole
        for seat in range(self.seats):
            self.counted[seat] = 0
        self.most_deals = most_deals
        self.looks_left = most_looks
        with nogil:
            is_whole = self.count_from(0, 0)
        return list(self.counted)[:self.seats] if is_whole else None

    cdef bint count_from(self, int seat, uint64_t used) noexcept nogil:
        cdef int index, fitting = 0
        for index in range(self.starts[seat], self.starts[seat + 1]):
            fitting += not used & self.holdings[index].cards.bits
        self.counted[seat] += fitting
        self.looks_left -= self.starts[seat + 1] - self.starts[seat]
        if seat < self.seats - 1:
            for index in range(self.starts[seat], self.starts[seat + 1]):
                if not used & self.holdings[index].cards.bits:
                    if not self.count_from(seat + 1, used | self.holdings[index].cards.bits):
                        return False
        return self.looks_left >= 0 and self.counted[self.seats - 1] <= self.most_deals

    def pots(self, const uint8_t[:, ::1] boards, const double[::1] weights):
        """What each seat wins on up to BOARDS_AT_ONCE boards. A pot is the deal's weight times the board's."""
        cdef int16_t[BLOCK] nobody
        cdef double[BLOCK] unused
        cdef int board, seat
        if not 0 < boards.shape[0] == weights.shape[0] <= BLOCK or boards.shape[1] != 5:
            raise ValueError("Expected a block of boards of five cards, and their weights.")
        self.size = boards.shape[0]
        with nogil:
            for board in range(self.size):
                nobody[board] = 0
                self.board_weights[board] = weights[board]
                for seat in range(self.seats):
                    self.won[seat][board] = 0
            self.evaluate(&boards[0, 0])
            self.deal(0, 0, 1, nobody, nobody, unused)
        return np.asarray(<double[:MOST_SEATS, :BLOCK]>&self.won[0][0])[:self.seats, :self.size].sum(axis=1)

    cdef void evaluate(self, const uint8_t* cards) noexcept nogil:
        cdef Cards[BLOCK] boards
        cdef Cards hand
        cdef int board, place, index
        for board in range(self.size):
            boards[board] = Cards(0, 0)
            for place in range(5):
                boards[board] = plus(boards[board], self.table.cards[cards[5 * board + place]])
        for index in range(self.starts[self.seats]):
            hand = self.holdings[index].cards
            for board in range(self.size):
                self.strengths[index, board] = (
                    BLOCKED if hand.bits & boards[board].bits else strength(self.table, plus(hand, boards[board]))
                )

    cdef void deal(
        self, int seat, uint64_t used, double reach, const int16_t* best, const int16_t* leaders, double* to_leader
    ) noexcept nogil:
        """Deal to this seat and the later ones, and fill `to_leader`. `reach` is the earlier hands' weight."""
        cdef int16_t[BLOCK] new_best, new_leaders
        cdef double[BLOCK] later
        cdef const int16_t* own
        cdef uint64_t new_used
        cdef double weight
        cdef int index, board, size = self.size
        for board in range(size):
            to_leader[board] = 0
        for index in range(self.starts[seat], self.starts[seat + 1]):
            if used & self.holdings[index].cards.bits:
                continue
            own = &self.strengths[index, 0]
            weight = self.holdings[index].weight
            for board in range(size):
                new_best[board] = max(best[board], own[board])
                new_leaders[board] = (own[board] >= best[board]) + (own[board] <= best[board]) * leaders[board]
            new_used = used | self.holdings[index].cards.bits
            if seat < self.seats - 2:
                self.deal(seat + 1, new_used, reach * weight, new_best, new_leaders, later)
            else:
                self.deal_last(new_used, reach * weight, new_best, new_leaders, later)
            for board in range(size):
                self.won[seat][board] += reach * weight * later[board] * (own[board] >= best[board])
                to_leader[board] += weight * later[board] * (own[board] <= best[board])

    cdef void deal_last(
        self, uint64_t used, double reach, const int16_t* best, const int16_t* leaders, double* to_leader
    ) noexcept nogil:
        """deal(), for the last seat. Its hands of one weight are counted in 16 bits, many boards to an instruction."""
        cdef int16_t[BLOCK] losses, ties, wins
        cdef double[BLOCK] lost, tied, won  # the same by weight, over all its hands
        cdef const int16_t* own
        cdef double weight, pot, split
        cdef int board, size = self.size, seat = self.seats - 1
        cdef int index = self.starts[seat], stop = self.starts[seat + 1]
        for board in range(size):
            lost[board] = 0
            tied[board] = 0
            won[board] = 0
        while index < stop:
            weight = self.holdings[index].weight
            for board in range(size):
                losses[board] = 0
                ties[board] = 0
                wins[board] = 0
            while index < stop and self.holdings[index].weight == weight:
                if not used & self.holdings[index].cards.bits:
                    own = &self.strengths[index, 0]
                    for board in range(size):
                        losses[board] += own[board] < best[board]
                        ties[board] += own[board] == best[board]
                        wins[board] += (own[board] > best[board]) & (own[board] != BLOCKED)
                index += 1
            for board in range(size):
                lost[board] += weight * losses[board]
                tied[board] += weight * ties[board]
                won[board] += weight * wins[board]
        for board in range(size):
            pot = self.board_weights[board] * (best[board] != BLOCKED)
            split = tied[board] / (leaders[board] + 1)
            to_leader[board] = pot * (lost[board] / leaders[board] + split)
            self.won[seat][board] += reach * pot * (won[board] + split)
