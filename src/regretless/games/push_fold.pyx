"""Heads-up no-limit hold'em in which the small blind goes all in or folds.

Chance deals classes of hands, with the exact odds that card removal gives each pair. Players see only their
class, so this is the same game as one that deals all 1,326 hands.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from regretless.core.machine cimport CHANCE, END, declare
from regretless.core.searchable cimport Searchable
from regretless.support.rng cimport below, scale, uniform

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASSES, FIRST_OF_CLASS, HAND_MASKS, RANKS
from regretless.cards.heads_up import class_matchups
from regretless.core.traits import LinearFeatures, OneShot, Traits
from regretless.support.checks import between
from regretless.support.errors import InputError

cdef enum:
    FOLD, SHOVE, CALL

cdef enum:
    KINDS = 169

cdef enum:
    SMALL_BLIND_WINS, BIG_BLIND_WINS

FEATURES = ("bias", "high rank", "low rank", "gap", "suited", "small blind", "small blind all in")


cdef struct Hand:
    uint8_t[2] kinds
    uint8_t[2] all_in
    uint8_t dealt
    uint8_t moves
    uint8_t drawn  # 1 + the outcome, where an all-in is decided by a draw


cdef class PushFoldMachine(Searchable):
    cdef readonly double chips, ante
    cdef const double[:, ::1] odds, equities  # [small blind's class][big blind's]
    cdef const double[::1] first_odds
    cdef const uint64_t[::1] masks  # [hand]: its cards
    cdef const Py_ssize_t[::1] kinds, examples  # a hand's class, and a hand of each class
    cdef bint draws  # an all-in is won or lost outright, rather than paid its equity
    cdef bint always_asks  # the big blind chooses even after a fold

    def __init__(self, stack, ante, draws=False, always_asks=False):
        self.ante, self.chips = between("ante", ante, 0, 1e6), between("stack", stack, 0, 1e6)
        if self.chips < 1 + self.ante:
            raise InputError(f"A stack of {stack:g} cannot post the big blind and the ante, {1 + ante:g} in all.")
        self.odds, self.equities = class_matchups()
        self.first_odds = np.sum(self.odds, axis=1)
        self.masks, self.kinds, self.examples = HAND_MASKS, CLASS_OF_HAND.astype(np.intp), FIRST_OF_CLASS
        self.draws, self.always_asks = draws, always_asks
        declare(self, 2, sizeof(Hand), 1, KINDS, True, False)

    def view_label(self, key):
        return f"{'BB' if key[0] >= KINDS else 'SB'}:{CLASSES[key[0] % KINDS]}"

    def action_label(self, action):
        return ("fold", "shove", "call")[action]

    def outcome_label(self, outcome):
        return (*CLASSES, "small blind wins", "big blind wins")[outcome]

    @property
    def _rl_traits(self):
        return Traits(one_shot=self.one_shot, linear=LinearFeatures(self.features, self.for_linear_q))

    def one_shot(self):
        """The sequence form, straight from the table of equities.

        Each payoff is split into that of a fold, what a shove adds, and what a call adds to that. The matrix
        then needs only the shoves and calls, and each player's empty sequence last.
        """
        folded, stolen = -0.5 - self.ante, 1 + self.ante
        payoffs = np.zeros((KINDS + 1, KINDS + 1))
        payoffs[:KINDS, :KINDS] = np.multiply(self.odds, self.chips * (2 * np.asarray(self.equities) - 1) - stolen)
        payoffs[:, KINDS] = np.append(np.multiply(self.first_odds, stolen - folded), folded)
        sequences = [np.append(2 * (np.arange(KINDS) + seat * KINDS) + 1, 4 * KINDS + seat) for seat in (0, 1)]
        actions = np.repeat([[FOLD, SHOVE], [FOLD, CALL]], KINDS, axis=0).ravel()
        owners, counts = np.repeat([0, 1], KINDS), np.full(2 * KINDS, 2)
        bets, shifts = (self.chips, stolen - folded), (folded, -stolen)
        return OneShot(owners, counts, actions, sequences, [payoffs, -payoffs], True, bets, shifts)

    def for_linear_q(self, always_asks):
        """The game as the published linear learner plays it."""
        return PushFoldMachine(self.chips, self.ante, True, always_asks)

    @staticmethod
    def features(player, view, action):
        """The published linear learner's seven."""
        high, low, plays = RANKS.index(view[3]), RANKS.index(view[4]), action != "fold"
        hand = [value * plays for value in (high / 13, low / 13, (high - low) ** 0.25, view.endswith("s"))]
        return dict(zip(FEATURES, (1, *hand, player == 0, player == 0 and plays)))

    cdef int turn(self, const void* state) except -3 nogil:
        cdef const Hand* hand = <Hand*>state
        if hand.dealt < 2 or (self.draws and hand.all_in[0] and hand.all_in[1] and not hand.drawn):
            return CHANCE
        if hand.moves == 2 or (hand.moves == 1 and not hand.all_in[0] and not self.always_asks):
            return END
        return hand.moves

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        cdef int kind, first = hand.kinds[0]
        if hand.dealt == 2:
            outcomes[0], outcomes[1] = KINDS + SMALL_BLIND_WINS, KINDS + BIG_BLIND_WINS
            probabilities[0] = self.equities[first, hand.kinds[1]]
            probabilities[1] = 1 - probabilities[0]
            return 2
        for kind in range(KINDS):
            outcomes[kind] = kind
            if hand.dealt:
                probabilities[kind] = self.odds[first, kind] / self.first_odds[first]
            else:
                probabilities[kind] = self.first_odds[kind]
        return KINDS

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        cdef const Hand* hand = <Hand*>state
        if hand.dealt == 2:
            return KINDS + (uniform(&bits) >= self.equities[hand.kinds[0], hand.kinds[1]])
        return self.kind_without(self.masks[self.examples[hand.kinds[0]]] if hand.dealt else 0, bits)

    cdef inline int kind_without(self, uint64_t taken, uint64_t bits) noexcept nogil:
        """The class of a random hand that has none of these cards."""
        cdef int dealt = scale(<uint32_t>bits, 1326)
        while self.masks[dealt] & taken:
            dealt = below(&bits, 1326)
        return self.kinds[dealt]

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        actions[0], actions[1] = FOLD, CALL if (<Hand*>state).moves else SHOVE
        return 2

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Hand* hand = <Hand*>state
        if hand.dealt < 2:
            hand.kinds[hand.dealt] = move
            hand.dealt += 1
        elif hand.moves < 2:
            hand.all_in[hand.moves] = move != FOLD
            hand.moves += 1
        else:
            hand.drawn = 1 + move - KINDS
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        key[0] = player * KINDS + (<Hand*>state).kinds[player]
        return 0

    cdef int resample(self, void* state, int player, uint64_t bits) except -1 nogil:
        cdef Hand* hand = <Hand*>state
        hand.kinds[1 - player] = self.kind_without(self.masks[self.examples[hand.kinds[player]]], bits)
        return 0

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        payoffs[0] = self.small_blinds_winnings(<Hand*>state)
        payoffs[1] = -payoffs[0]
        return 0

    cdef int stack(self, const void* state, int player, double* chips) except -1 nogil:
        if self.turn(state) == END:
            chips[0] = self.chips + (-1 if player else 1) * self.small_blinds_winnings(<Hand*>state)
        else:
            chips[0] = self.chips - self.ante - (1 if player else 0.5)
        return 0

    cdef double small_blinds_winnings(self, const Hand* hand) noexcept nogil:
        if not hand.all_in[0]:
            return -0.5 - self.ante
        if not hand.all_in[1]:
            return 1 + self.ante
        if hand.drawn:
            return self.chips if hand.drawn == 1 + SMALL_BLIND_WINS else -self.chips
        return self.chips * (2 * self.equities[hand.kinds[0], hand.kinds[1]] - 1)
