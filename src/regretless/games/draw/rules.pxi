# The rules of five-card draw. views.pxi adds what players remember.

from libc.stdint cimport uint64_t

from regretless.cards.evaluator cimport Cards, Tables, plus, strength, tables
from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.games.deck cimport cards_left, random_card
from regretless.support.rng cimport next_bits

from regretless.games.draw.words import ACTIONS, CARDS, ROUNDS, Situation
from regretless.support.checks import whole_number

cdef enum:
    DECK = 52  # enough for five players to exchange every card, so discards never return
    CHIPS = 10  # each player's at the start; a hand costs at most 9


cdef class DrawRules(Searchable):
    """All of the game but its views. A player says only how many cards to exchange, and order_for_draw() which."""

    cdef const Tables* evaluator

    action_labels = ACTIONS

    def __init__(self, players):
        declare(self, whole_number("players", players, 2, MOST_PLAYERS), sizeof(Deal), 1, DECK, True, True)
        self.evaluator = tables()

    def action_label(self, action):
        return ACTIONS[action]

    def outcome_label(self, outcome):
        return CARDS[outcome]

    def situation(self, bytes state not None, int player):
        """All that `player` knows."""
        cdef const Deal* deal = <Deal*><char*>state
        cdef const Seat* own = &deal.seats[player]
        cdef int[DECK] moves
        cdef int index
        cdef int held = HAND - deal.owed if player == deal.mover else HAND if own.strength or player < deal.mover else 0
        cdef int count = self.actions(deal, moves) if self.turn(deal) == player else 0
        return Situation(
            player,
            tuple([CARDS[card] for card in sorted([own.cards[index] for index in range(held)], reverse=True)]),
            own.strength if held == HAND else 0,
            ROUNDS[deal.round],
            deal.pot,
            deal.stake - own.paid,
            tuple([deal.seats[index].paid for index in range(self.players)]),
            tuple([bool(deal.folded >> index & 1) for index in range(self.players)]),
            tuple([deal.seats[index].drawn - 1 if deal.seats[index].drawn else None for index in range(self.players)]),
            (spelled(deal.betting[0]), spelled(deal.betting[1])),
            tuple([ACTIONS[moves[index]] for index in range(count)]),
        )

    cdef int start(self, void* state) except -1 nogil:
        cdef Deal* deal = <Deal*>state
        cdef int player
        for player in range(self.players):
            deal.seats[player].paid = 1
        deal.pot = deal.left = deal.waiting = self.players
        deal.stake = 1
        deal.owed = HAND
        return 0

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Deal* deal = <Deal*>state
        return CHANCE if deal.owed else END if deal.round == OVER else deal.mover

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        return cards_left((<Deal*>state).dealt, DECK, outcomes, probabilities)

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        return random_card((<Deal*>state).dealt, DECK, bits)

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef const Deal* deal = <Deal*>state
        cdef int count
        if deal.round == THE_DRAW:
            for count in range(HAND + 1):
                actions[count] = DRAW + count
            return HAND + 1
        if not deal.bets:
            actions[0] = CHECK
            actions[1] = BET
            return 2
        actions[0] = FOLD
        actions[1] = CALL
        actions[2] = RAISE
        return 2 + (deal.bets < MOST_BETS)

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Deal* deal = <Deal*>state
        cdef Seat* seat = &deal.seats[deal.mover]
        if deal.owed:  # chance deals a card
            seat.cards[HAND - deal.owed] = move
            deal.dealt |= 1ULL << move
            deal.owed -= 1
            if not deal.owed:
                self.finish_dealing(deal)
            return 0
        if deal.round == THE_DRAW:
            self.discard(deal, move - DRAW)
        else:
            bet(deal, seat, move if deal.bets else move - CHECK + CALL)  # a check is a call, and a bet a raise
        if not deal.owed:
            self.pass_turn(deal)
        return 0

    cdef void discard(self, Deal* deal, int count) noexcept nogil:
        """The mover throws away `count` cards, and is owed as many. Being a method keeps the sort out of play()."""
        cdef Seat* seat = &deal.seats[deal.mover]
        deal.owed = count
        seat.drawn = count + 1
        throw_away(seat, count)

    cdef void finish_dealing(self, Deal* deal) noexcept nogil:
        """The mover has five cards. The first hands are all valued together, so that their cache misses overlap."""
        cdef int player
        if deal.round == THE_DRAW:
            appraise(self.evaluator, &deal.seats[deal.mover])
            self.pass_turn(deal)
        elif deal.mover + 1 < self.players:
            deal.mover += 1
            deal.owed = HAND
        else:
            deal.mover = 0
            for player in range(self.players):
                appraise(self.evaluator, &deal.seats[player])

    cdef void pass_turn(self, Deal* deal) noexcept nogil:
        """Move on to the next player who is still in, or to the next round once nobody is waiting."""
        cdef int player = deal.mover + 1
        deal.waiting -= 1
        if deal.left == 1:
            deal.round = OVER
        elif not deal.waiting:
            deal.round += 1
            deal.bets = 0
            deal.waiting = deal.left
            player = 0
        while player == self.players or deal.folded >> player & 1:
            player = 0 if player == self.players else player + 1
        deal.mover = player

    cdef double winnings(self, const Deal* deal, int player) noexcept nogil:
        """The player's share of the pot, once the hand is over."""
        cdef int beaten = deal.folded >> player & 1
        cdef int own = deal.seats[player].strength
        cdef int other, winners = 0
        for other in range(self.players):
            if not deal.folded >> other & 1:
                beaten |= deal.seats[other].strength > own
                winners += deal.seats[other].strength == own
        return 0 if beaten else <double>deal.pot / winners

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        """Each other player is dealt five new cards, and exchanges as many of them as they did."""
        cdef Deal* deal = <Deal*>state
        cdef Seat* seat = &deal.seats[player]
        cdef int other, index
        deal.dealt = 0
        for index in range(HAND):
            deal.dealt |= 1ULL << seat.cards[index]
        for index in range(seat.drawn - 1):
            deal.dealt |= 1ULL << seat.thrown[index]
        for other in range(self.players):
            if other != player:
                seat = &deal.seats[other]
                deal_last(deal, seat, HAND, &bits)
                if seat.drawn:
                    throw_away(seat, seat.drawn - 1)
                    deal_last(deal, seat, seat.drawn - 1, &bits)
                appraise(self.evaluator, seat)
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef const Deal* deal = <Deal*>state
        cdef int player
        for player in range(self.players):
            payoffs[player] = self.winnings(deal, player) - deal.seats[player].paid
        return 0

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        cdef const Deal* deal = <Deal*>state
        chips[0] = CHIPS - deal.seats[player].paid + (self.winnings(deal, player) if deal.round == OVER else 0)
        return 0


cdef inline void throw_away(Seat* seat, int count) noexcept nogil:
    """Put the `count` least useful cards last, where new ones will replace them, and remember them."""
    cdef int index
    order_for_draw(seat.cards, count)
    for index in range(count):
        seat.thrown[index] = seat.cards[HAND - 1 - index]


cdef inline void deal_last(Deal* deal, Seat* seat, int count, uint64_t* bits) noexcept nogil:
    """Replace the seat's last `count` cards with random ones from the deck."""
    cdef int index
    for index in range(HAND - count, HAND):
        seat.cards[index] = random_card(deal.dealt, DECK, next_bits(bits))
        deal.dealt |= 1ULL << seat.cards[index]


cdef inline void appraise(const Tables* evaluator, Seat* seat) noexcept nogil:
    """Set the strength of the seat's five cards."""
    cdef Cards hand = Cards(0, 0)
    cdef int index
    for index in range(HAND):
        hand = plus(hand, evaluator.cards[seat.cards[index]])
    seat.strength = strength(evaluator, hand)


cdef inline void bet(Deal* deal, Seat* seat, int move) noexcept nogil:
    """Play FOLD, CALL or RAISE for the mover."""
    cdef uint64_t* betting = &deal.betting[deal.round == SECOND_BETS]
    betting[0] = betting[0] << 2 | (move + 1)
    if move == FOLD:
        deal.folded |= 1 << deal.mover
        deal.left -= 1
        return
    if move == RAISE:
        deal.stake += 1
        deal.bets += 1
        deal.waiting = deal.left
    deal.pot += deal.stake - seat.paid
    seat.paid = deal.stake


cdef str spelled(uint64_t betting):
    """A round's moves as letters, such as "crfc"."""
    return spelled(betting >> 2) + " fcr"[betting & 3] if betting else ""
