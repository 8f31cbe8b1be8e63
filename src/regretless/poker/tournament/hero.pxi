# Once the other seats' hands and the board are dealt, plays every hand that the hero could then hold.
#
# Flushes aside, a hand's strength goes by its two ranks, so the work is done on a lane for each pair of ranks, weighted
# by how many such hands are live. The few hands that make a flush are put right afterwards.

cdef enum:
    RANK_PAIRS = 91
    LANES = 96  # a multiple of any vector's width
    STRENGTHS = 7463

cdef uint64_t ALL_CARDS = (1ULL << 52) - 1


cdef struct Steps:  # what going all in gains over folding, as a function of the hero's strength
    float least  # with the worst hand
    int count
    int16_t[2 * MOST_SEATS] starts  # from each of these strengths on,
    float[2 * MOST_SEATS] rises  # it is higher by so much


cdef struct Sums:  # over deals and live hands: of the deal's weight, and of that times the gain
    float[2][LANES] weights, gains  # [whether suited][lane]


cdef inline int lane_of(int high, int low) noexcept nogil:
    return high * (high + 1) // 2 + low


cdef void fill_strengths(int16_t* strengths, const Tables* table, Cards board) noexcept nogil:
    cdef int high, low
    for high in range(13):
        for low in range(high + 1):
            strengths[lane_of(high, low)] = strength_by_ranks(
                table, board.key + table.cards[4 * high].key + table.cards[4 * low].key
            )


cdef inline uint8_t count_of(uint8_t suits) noexcept nogil:
    """Of four bits."""
    suits = suits - (suits >> 1 & 5)
    return (suits & 3) + (suits >> 2)


cdef inline void add_hands(
    Sums* sums, const Steps* steps, const int16_t* strengths, uint64_t dead, float weight, float* gains
) noexcept nogil:
    """As if no hand made a flush. It leaves each lane's weighted gain in `gains`."""
    cdef uint8_t[16] suits  # [rank]: a bit for each live card
    cdef uint8_t[LANES + 16] high_suits, low_suits, suited, offsuit
    cdef float rise
    cdef int16_t start
    cdef int high, lane, step
    for high in range(16):
        suits[high] = (~dead & ALL_CARDS) >> 4 * high & 15
    for high in range(13):  # each row is written too long, and the next overwrites the excess
        memset(high_suits + lane_of(high, 0), suits[high], 32)
        memcpy(low_suits + lane_of(high, 0), suits, 16)
    memset(low_suits + RANK_PAIRS, 0, LANES - RANK_PAIRS)
    for lane in range(LANES):
        suited[lane] = count_of(high_suits[lane] & low_suits[lane])
        offsuit[lane] = count_of(high_suits[lane]) * count_of(low_suits[lane]) - suited[lane]  # a pair's count twice
        gains[lane] = steps.least * weight
    for step in range(steps.count):
        start = steps.starts[step]
        rise = steps.rises[step] * weight
        for lane in range(LANES):
            gains[lane] += rise if strengths[lane] >= start else <float>0
    for lane in range(LANES):
        sums.weights[0][lane] += offsuit[lane] * weight
        sums.weights[1][lane] += suited[lane] * weight
        sums.gains[0][lane] += offsuit[lane] * gains[lane]
        sums.gains[1][lane] += suited[lane] * gains[lane]


cdef inline void correct_flushes(
    Sums* sums, const Steps* steps, const Tables* table, Cards board, uint64_t dead, float weight, const float* gains
) noexcept nogil:
    """`gains` are those that add_hands() has left."""
    cdef uint8_t[52] live  # those of the suit come first
    cdef int suit, on_board, card, first, second, high, low, step, own, count = 0
    cdef float gain
    cdef uint64_t bits
    for suit in range(4):
        on_board = board.key >> 4 * suit & 15
        if on_board >= 3:
            break
    else:
        return
    for card in range(suit, 52, 4):
        live[count] = card
        count += ~dead >> card & 1
    cdef int of_suit = count
    if on_board > 3:
        for card in range(52):
            live[count] = card
            count += ~dead >> card & (card % 4 != suit)
    for first in range(count if on_board == 5 else of_suit):
        for second in range(first + 1, count):
            bits = board.bits | table.cards[live[first]].bits | table.cards[live[second]].bits
            own = table.flushes[bits >> 16 * suit & 0x1FFF]
            gain = steps.least
            for step in range(steps.count):
                gain += steps.rises[step] if own >= steps.starts[step] else <float>0
            high = max(live[first], live[second]) >> 2
            low = min(live[first], live[second]) >> 2
            gain = (weight * gain - gains[lane_of(high, low)]) * (1 + (high == low))
            sums.gains[live[first] % 4 == live[second] % 4][lane_of(high, low)] += gain
