# Deals the other seats' hands, given that play has come to a node.
#
# Each earlier seat draws from the range of the action that it took, less the hands that clash with those dealt already.
# The deal's weight is the product of the shares of the ranges that were left. So every deal gets to the node, however
# rare that is, and folded cards count as much as any.

cdef double SCAN_BELOW = 0.02  # of a range left. With less, it is quicker to list its hands than to draw until one fits


cdef struct ActionRange:  # the hands that take one action at one node
    double[KINDS] weights
    double[KINDS] running  # the total weight of the hands in each class and those before it
    double[13] with_card  # [rank]: that of the 51 hands that have one given card
    uint8_t[SHORTCUTS + 1] shortcuts  # [i]: the first class whose running total gets to i / SHORTCUTS of the whole


cdef struct Deck:  # facts about the cards
    uint8_t[52][52] kinds
    uint8_t[KINDS] sizes
    uint8_t[KINDS][12][2] members


cdef struct Deal:
    uint64_t dead  # a bit for each card that is out
    int count  # of `cards`
    uint8_t[2 * MOST_SEATS] cards  # two for each seat but the hero's, in order
    int pairs  # of `blocked`
    uint8_t[MOST_SEATS * (2 * MOST_SEATS - 1)] blocked  # the class of each hand that two of `cards` would make


cdef void set_range(ActionRange* hands, const Deck* deck, const double* frequencies, bint folds) noexcept nogil:
    cdef int kind, index
    cdef double weight, total = 0
    memset(hands.with_card, 0, sizeof(hands.with_card))
    for kind in range(KINDS):
        hands.weights[kind] = max(1 - frequencies[kind] if folds else frequencies[kind], LEAST_WEIGHT)
        weight = hands.weights[kind] * deck.sizes[kind]
        total += weight
        hands.running[kind] = total
        for index in range(2):  # a class has each of a rank's four cards equally often
            hands.with_card[deck.members[kind][0][index] // 4] += weight / 4
    memset(hands.shortcuts, 0, sizeof(hands.shortcuts))
    for kind in range(KINDS - 1):  # the last class to write to an entry is the one before its answer
        hands.shortcuts[min(<int>(hands.running[kind] * (SHORTCUTS / total)) + 1, SHORTCUTS)] = kind + 1
    for index in range(1, SHORTCUTS):
        hands.shortcuts[index] = max(hands.shortcuts[index], hands.shortcuts[index - 1])


cdef inline double deal_from(Deal* deal, const ActionRange* hands, const Deck* deck, Rng* rng) noexcept nogil:
    """Add a hand from the range, and give the share of the range that the earlier cards had left."""
    cdef double total = hands.running[KINDS - 1]
    cdef double left = total, twice = 0
    cdef const uint8_t* hand
    cdef int index
    for index in range(deal.count):
        left -= hands.with_card[deal.cards[index] >> 2]
    for index in range(deal.pairs):
        twice += hands.weights[deal.blocked[index]]
    left += twice  # a hand of two dead cards was taken away for each
    if left < SCAN_BELOW * total:
        hand = scanned_hand(hands, deck, deal.dead, left * uniform(rng))
    else:
        hand = drawn_hand(hands, deck, deal.dead, rng)
    for index in range(deal.count):
        deal.blocked[deal.pairs + 2 * index] = deck.kinds[hand[0]][deal.cards[index]]
        deal.blocked[deal.pairs + 2 * index + 1] = deck.kinds[hand[1]][deal.cards[index]]
    deal.pairs += 2 * deal.count + 1
    deal.blocked[deal.pairs - 1] = deck.kinds[hand[0]][hand[1]]
    add_card(deal, hand[0])
    add_card(deal, hand[1])
    return left / total


cdef inline const uint8_t* drawn_hand(
    const ActionRange* hands, const Deck* deck, uint64_t dead, Rng* rng
) noexcept nogil:
    cdef const uint8_t* hand
    cdef uint64_t bits
    cdef double point
    cdef int kind
    while True:
        bits = next_bits(rng)  # the high 40 choose the class, and the low 24 its member
        point = <int64_t>(bits >> 24) * hands.running[KINDS - 1] * (1.0 / (1LL << 40))
        kind = hands.shortcuts[bits >> 56]
        while hands.running[kind] <= point:
            kind += 1
        hand = deck.members[kind][scale(<uint32_t>bits << 8, deck.sizes[kind])]
        if is_live(hand, dead):
            return hand


cdef const uint8_t* scanned_hand(
    const ActionRange* hands, const Deck* deck, uint64_t dead, double point
) noexcept nogil:
    """The live hand at which the running total of the live hands' weights passes `point`."""
    cdef const uint8_t* hand = NULL
    cdef int kind, member
    for kind in range(KINDS):
        for member in range(deck.sizes[kind]):
            if is_live(deck.members[kind][member], dead):
                hand = deck.members[kind][member]
                point -= hands.weights[kind]
                if point < 0:
                    return hand
    return hand


cdef inline bint is_live(const uint8_t* hand, uint64_t dead) noexcept nogil:
    return not (dead >> hand[0] | dead >> hand[1]) & 1


cdef inline void add_card(Deal* deal, int card) noexcept nogil:
    deal.cards[deal.count] = card
    deal.count += 1
    deal.dead |= 1ULL << card
