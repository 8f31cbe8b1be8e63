"""Kuhn poker: one card each from a deck of players + 1, and at most one bet.

Kuhn 1950, "A Simplified Two-Person Poker", is the game for two.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.games.deck cimport cards_left, random_card
from regretless.support.rng cimport next_bits

from regretless.support.checks import whole_number

cdef enum:
    PASS, BET

cdef enum:
    MOST_PLAYERS = 10


cdef struct Hand:
    uint32_t dealt  # a bit for each card that is out
    uint32_t history  # a bit for each move, set for a bet or call
    uint32_t bettors  # a bit for each player who has put in a second chip
    uint8_t[MOST_PLAYERS] cards
    uint8_t holders  # players who have their card
    uint8_t moves  # made so far
    uint8_t first_bettor  # 0 until there is a bet; the hand ends when the turn comes back round to this player


cdef class Kuhn(Searchable):
    """A key has the player's card in its lowest byte, the number of moves in the next, and the history above."""

    cdef str names  # [card]

    def __init__(self, players):
        players = whole_number("players", players, 2, MOST_PLAYERS)
        self.names = "3456789TJQK"[MOST_PLAYERS - players:]
        declare(self, players, sizeof(Hand), 1, players + 1, False, False)

    def view_label(self, key):
        card = key[0] & 255
        moves = key[0] >> 8 & 255
        history = key[0] >> 16
        return self.names[card] + "".join(["pb"[history >> move & 1] for move in range(moves)])

    def action_label(self, action):
        return "pb"[action]

    def outcome_label(self, outcome):
        return self.names[outcome]

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Hand* hand = <Hand*>state
        if hand.holders < self.players:
            return CHANCE
        return END if hand.moves == self.players + hand.first_bettor else hand.moves % self.players

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        return cards_left((<Hand*>state).dealt, self.players + 1, outcomes, probabilities)

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        return random_card((<Hand*>state).dealt, self.players + 1, bits)

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        actions[0] = PASS
        actions[1] = BET
        return 2

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Hand* hand = <Hand*>state
        if hand.holders < self.players:
            hand.cards[hand.holders] = move
            hand.dealt |= 1 << move
            hand.holders += 1
            return 0
        if move == BET:
            if not hand.bettors:
                hand.first_bettor = hand.moves
            hand.bettors |= 1 << hand.moves % self.players
            hand.history |= 1 << hand.moves
        hand.moves += 1
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        key[0] = hand.cards[player] | hand.moves << 8 | <uint64_t>hand.history << 16
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        cdef Hand* hand = <Hand*>state
        cdef int other
        hand.dealt = 1 << hand.cards[player]
        for other in range(self.players):
            if other != player:
                hand.cards[other] = random_card(hand.dealt, self.players + 1, next_bits(&bits))
                hand.dealt |= 1 << hand.cards[other]
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        """The pot goes to the highest card among those who bet or called, or among all if nobody did."""
        cdef const Hand* hand = <Hand*>state
        cdef int player, has_bet, winner = -1, pot = 0
        for player in range(self.players):
            has_bet = hand.bettors >> player & 1
            payoffs[player] = -1 - has_bet
            pot += 1 + has_bet
            if (has_bet or not hand.bettors) and (winner < 0 or hand.cards[player] > hand.cards[winner]):
                winner = player
        payoffs[winner] += pot
        return 0
