"""The rules, with real cards. A view has only the class of the seat's hand, since suits tell nothing before the flop.

Cards are dealt one at a time: two for each seat in turn, and after the betting, if two or more are in, the board.
"""

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from regretless.cards.evaluator cimport Cards, Tables, plus, strength, tables
from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.games.deck cimport cards_left, random_card
from regretless.games.tournament.numbering cimport KINDS, node_of
from regretless.games.tournament.payouts cimport MOST_SEATS, Payouts
from regretless.support.rng cimport below, next_bits

import numpy as np

from regretless.cards.deck import CLASS_OF_CARDS, CLASSES, RANKS, format_cards
from regretless.core.policy import Layout
from regretless.core.traits import LinearFeatures, Traits
from regretless.core.views import Views
from regretless.games.tournament.setup import checked_setup
from regretless.games.tournament.tree import all_nodes, decision_nodes, decisions

cdef enum:
    FOLD, SHOVE, CALL

NO_TREE = (
    "A tournament's tree of real deals is far too large to list. rl.tournament (pushfold --stacks) solves it in "
    "seconds, and measures any strategy for it (strategy=, --strategy)."
)


cdef struct Hand:
    uint64_t dealt  # a bit for each card
    uint8_t[2 * MOST_SEATS + 5] cards  # in the order dealt
    uint8_t count  # of those
    uint8_t seat  # the next that has a choice, or the number of seats
    uint16_t all_in  # a bit for each seat before it that is still in


cdef class TournamentMachine(Searchable):
    cdef readonly object setup
    cdef Payouts payouts
    cdef const Tables* table
    cdef const uint8_t[::1] has_choice  # [node]
    cdef const uint8_t[:, ::1] kinds  # [card][card]: their class

    def __init__(self, **options):
        self.setup = checked_setup(**options)
        self.payouts, self.table = Payouts(self.setup), tables()
        self.has_choice, self.kinds = decisions(self.setup).view(np.uint8), CLASS_OF_CARDS
        # Some learners go by stacks wherever a game has them, so it has none unless chips are all that count.
        has_stacks = not self.setup.prizes and not any(self.setup.bounties)
        declare(self, self.setup.seats, sizeof(Hand), 1, 52, has_stacks, False)

    @property
    def _rl_traits(self):
        linear = LinearFeatures(features, lambda always_asks: self)
        return Traits(layout=self.layout, linear=linear, in_place_of_tree=NO_TREE)

    def layout(self):
        """A row for each decision and class in turn. Folding comes first."""
        numbers, nodes = np.flatnonzero(self.has_choice), decision_nodes(self.setup)
        arrays = {
            "keys": (KINDS * numbers[:, None] + np.arange(KINDS)).reshape(-1, 1).astype(np.uint64),
            "seats": np.array([node.seat for node in nodes], np.uint8).repeat(KINDS),
            "firsts": 2 * np.arange(KINDS * len(nodes) + 1, dtype=np.int32),
            "menus": np.array([2 if node.all_in else 0 for node in nodes], np.int32).repeat(KINDS),
            "menu_actions": np.array([FOLD, SHOVE, FOLD, CALL], np.int32),
        }
        return Layout(Views.from_arrays(arrays), self, self.players)

    def view_label(self, key):
        return f"{all_nodes(self.players)[key[0] // KINDS].name(self.players)}: {CLASSES[key[0] % KINDS]}"

    def action_label(self, action):
        return ("fold", "shove", "call")[action]

    def outcome_label(self, outcome):
        return format_cards([outcome])

    cdef int start(self, void* state) except -1 nogil:
        self.pass_those_without_choice(<Hand*>state)
        return 0

    cdef void pass_those_without_choice(self, Hand* hand) noexcept nogil:
        while hand.seat < self.players and not self.has_choice[node_of(hand.seat, hand.all_in)]:
            hand.all_in |= 1 << hand.seat
            hand.seat += 1

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Hand* hand = <Hand*>state
        if hand.count < 2 * self.players:
            return CHANCE
        if hand.seat < self.players:
            return hand.seat
        return CHANCE if is_contested(hand) and hand.count < 2 * self.players + 5 else END

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        return cards_left((<Hand*>state).dealt, 52, outcomes, probabilities)

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        return random_card((<Hand*>state).dealt, 52, bits)

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        actions[0] = FOLD
        actions[1] = CALL if (<Hand*>state).all_in else SHOVE
        return 2

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Hand* hand = <Hand*>state
        if self.turn(state) == CHANCE:
            hand.cards[hand.count] = move
            hand.dealt |= 1ULL << move
            hand.count += 1
        else:
            hand.all_in |= (move != FOLD) << hand.seat
            hand.seat += 1
            self.pass_those_without_choice(hand)
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        cdef const uint8_t* own = hand.cards + 2 * player
        key[0] = node_of(player, hand.all_in) * KINDS + self.kinds[own[0], own[1]]
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        """The player's own suits are dealt again too, since their view leaves those out."""
        cdef Hand* hand = <Hand*>state
        cdef uint8_t* own = hand.cards + 2 * player
        cdef int index, kind = self.kinds[own[0], own[1]]
        cdef int high = max(own[0], own[1]) // 4, low = min(own[0], own[1]) // 4
        while True:
            own[0] = 4 * high + below(&bits, 4)
            own[1] = 4 * low + below(&bits, 4)
            if own[0] != own[1] and self.kinds[own[0], own[1]] == kind:
                break
        hand.dealt = 1ULL << own[0] | 1ULL << own[1]
        for index in range(2 * self.players):
            if index // 2 != player:
                hand.cards[index] = random_card(hand.dealt, 52, next_bits(&bits))
                hand.dealt |= 1ULL << hand.cards[index]
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef int[MOST_SEATS] strengths
        self.show_down(<Hand*>state, strengths)
        self.payouts.payoffs(strengths, payoffs)
        return 0

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        cdef int[MOST_SEATS] strengths
        cdef double[MOST_SEATS] stacks, bounties
        if self.turn(state) == END:
            self.show_down(hand, strengths)
            self.payouts.share_pots(strengths, stacks, bounties)
            chips[0] = stacks[player]
        elif hand.all_in >> player & 1:
            chips[0] = 0
        else:
            chips[0] = self.payouts.stakes[player] - self.payouts.posted[player]
        return 0

    cdef void show_down(self, const Hand* hand, int* strengths) noexcept nogil:
        cdef Cards own, board = Cards(0, 0)
        cdef int seat, index
        for index in range(2 * self.players, hand.count):
            board = plus(board, self.table.cards[hand.cards[index]])
        for seat in range(self.players):
            strengths[seat] = hand.all_in >> seat & 1
            if strengths[seat] and is_contested(hand):
                own = plus(self.table.cards[hand.cards[2 * seat]], self.table.cards[hand.cards[2 * seat + 1]])
                strengths[seat] = strength(self.table, plus(board, own))


def features(player, view, action):
    """For linear-q: the seat, and for going all in the hand and how many are in already."""
    decision, _, hand = view.partition(": ")
    high, low, plays = RANKS.index(hand[0]) / 12, RANKS.index(hand[1]) / 12, action != "fold"
    rivals = decision.count(",") + (action == "call")
    of_hand = {"high rank": high, "low rank": low, "pair": high == low, "suited": hand.endswith("s"), "rivals": rivals}
    return {f"seat {player}": 1, f"seat {player} all in": plays} | (of_hand if plays else {})


def setup_of(game):
    return game._rl_traits.machine.setup


cdef inline bint is_contested(const Hand* hand) noexcept nogil:
    return hand.all_in & (hand.all_in - 1)
