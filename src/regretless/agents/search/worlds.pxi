# What a search plays its simulations in: compiled rules, or rules in Python. Part of tree_search.pyx.

cimport cython
from libc.math cimport isfinite
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from regretless.core.bot cimport Bot
from regretless.core.machine cimport CHANCE, END, UNDRAWN, Machine
from regretless.core.searchable cimport Searchable
from regretless.rules.referee cimport Referee
from regretless.support.column cimport Column
from regretless.support.rng cimport Rng, below, next_bits, pick, stream, uniform

import random

import numpy as np

from regretless.core.labels import canonical, literal
from regretless.rules.referee import LONGEST_GAME
from regretless.support.errors import RulesError

cdef enum:
    MOST_PLAYERS = 64

cdef int ENDLESS = LONGEST_GAME  # moves, after which a simulation pays 0
cdef Py_ssize_t KEPT_SAMPLES = 4096


cdef class World:
    """One simulated game at a time, from states that the searching player cannot tell from the true one.

    An action is known by a number, which is the same throughout a search.
    """

    cdef int players, view_words
    cdef bint calls_python
    cdef bint has_policy  # play-outs follow a strategy, and are not uniform
    cdef int moves_made  # in this simulation
    cdef bint met_chance  # since this was last cleared
    cdef Rng chance
    cdef Rng[MOST_PLAYERS] rngs  # each player has their own, so that lines which part for a while can join again
    cdef int* actions  # the numbers of those that were last listed

    cdef inline int deal(self, int64_t sample, Rng rng) except -1 nogil:
        """Begin at a sampled state. The same `sample` and `rng` give the same one, and the same luck after it."""
        cdef int player
        for player in range(self.players):
            self.rngs[player] = rng + (player + 1) * 0xD1342543DE82EF95ULL
        self.chance = rng
        self.met_chance = False
        return self.go_to_sample(sample)

    def usual_payoffs(self, start, int games, int64_t moves):
        """Those of that many play-outs from the start of the game, or of fewer once they have taken that many moves."""
        cdef double[MOST_PLAYERS] payoffs
        cdef int game, player
        results = []
        self.set_root(start, 0, 0)
        for game in range(games):
            self.deal(game, stream(0, game))
            self.play_out(payoffs)
            results.append([payoffs[player] for player in range(self.players)])
            moves -= self.moves_made
            if moves < 0 and game:
                break
        return results

    cdef int go_to_sample(self, int64_t sample) except -1 nogil:
        """The part of that which sets the state."""

    cdef int next_player(self) except -3 nogil:
        """Play chance's moves, and return who is to move after them, or END."""

    cdef int list_actions(self) except -1 nogil:
        """Fill `actions`, and return how many there are."""

    cdef int view(self, int player, uint64_t* key) except -1 nogil:
        """Write what the player sees."""

    cdef int usual_move(self, int player, int count) except -1 nogil:
        """The place among those listed of one that is drawn as a play-out would."""

    cdef int play(self, int action) except -1 nogil:
        """Take an action that this state offers."""

    cdef int play_out(self, double* payoffs) except -1 nogil:
        """Play to the end, and write the payoffs."""


@cython.final
cdef class CompiledWorld(World):
    """The search sees the game through `rules`. Its play-outs follow any `bot`, which sees it through `bots_rules`."""

    cdef Machine rules, bots_rules
    cdef Referee referee  # for its buffers
    cdef void* state
    cdef Bot bot
    cdef bint resamples
    cdef bytes root
    cdef const char* root_memory
    cdef int searcher

    def __init__(self, Machine rules not None, bint resamples, Bot bot, Machine bots_rules not None):
        self.rules = <Searchable?>rules if resamples else rules
        self.referee = Referee(rules)
        self.referee.play_in_place()
        self.referee.start()
        self.state, self.actions = self.referee.state(), self.referee.moves
        self.players, self.view_words = rules.players, rules.view_words
        self.resamples, self.bot, self.bots_rules, self.has_policy = resamples, bot, bots_rules, bot is not None

    def set_root(self, state, int searcher, uint64_t seed):
        if len(state.memory) != self.rules.state_size:
            raise ValueError("the state is another game's")
        self.root, self.searcher = state.memory, searcher
        self.root_memory = self.root

    def label(self, int action):
        return self.rules.action_label(action)

    cdef int go_to_sample(self, int64_t sample) except -1 nogil:
        self.moves_made = 0
        memcpy(self.state, self.root_memory, self.rules.state_size)
        if self.resamples:
            (<Searchable>self.rules).resample(self.state, self.searcher, next_bits(&self.chance))
        return 0

    cdef inline int next_player(self) except -3 nogil:
        cdef int outcome, count, turn = self.rules.turn(self.state)
        while turn == CHANCE and self.moves_made < ENDLESS:
            outcome = self.rules.draw(self.state, next_bits(&self.chance))
            if outcome == UNDRAWN:
                count = self.checked(self.rules.chances(self.state, self.actions, self.referee.probabilities))
                outcome = self.actions[pick(&self.chance, self.referee.probabilities, count)]
            self.rules.play(self.state, outcome)
            self.moves_made += 1
            self.met_chance = True
            turn = self.rules.turn(self.state)
        if not END <= turn < self.players:
            self.checked(0)
        return turn if self.moves_made < ENDLESS else END

    cdef inline int list_actions(self) except -1 nogil:
        return self.checked(self.rules.actions(self.state, self.actions))

    cdef inline int checked(self, int count) except -1 nogil:
        if not 0 < count <= self.rules.max_moves:
            with gil:
                raise RulesError("A search came to a state with no valid turn or moves. rl.check looks for the cause.")
        return count

    cdef int view(self, int player, uint64_t* key) except -1 nogil:
        cdef int word
        key[0] = 0
        for word in range(1, self.view_words):
            key[word] = 0
        return self.rules.view(self.state, player, key)

    cdef inline int usual_move(self, int player, int count) except -1 nogil:
        if not self.has_policy:
            return below(&self.rngs[player], count)
        self.bot.mix(self.bots_rules, self.state, player, self.actions, count, self.referee.probabilities)
        return pick(&self.rngs[player], self.referee.probabilities, count)

    cdef inline int play(self, int action) except -1 nogil:
        self.moves_made += 1
        return self.rules.play(self.state, action)

    cdef int play_out(self, double* payoffs) except -1 nogil:
        cdef int player = self.next_player()
        while player != END:
            self.play(self.actions[self.usual_move(player, self.list_actions())])
            player = self.next_player()
        if self.moves_made < ENDLESS:
            return self.rules.payoffs(self.state, payoffs)
        memset(payoffs, 0, self.players * sizeof(double))
        return 0


@cython.final
cdef class PythonWorld(World):
    """It calls the user's methods directly. A play-out makes no label, and asks for no view unless its policy does."""

    cdef object game, turn_of, actions_of, chances_of, view_of, after  # the game, and its bound methods
    cdef object sample_state  # of a state, a player and a random.Random
    cdef object policy  # of the game and a state: each action's probability, or None for uniform play
    cdef object root, searcher, generator, state
    cdef list samples  # the first few, which every action at the root is tried on
    cdef object offered  # a list or tuple of the present actions
    cdef dict view_numbers, action_numbers
    cdef list labels  # [action number]: the user's own object, as it was last offered
    cdef Column numbers

    def __init__(self, game, sample_state, policy):
        self.game, self.sample_state, self.policy = game, sample_state, policy
        self.turn_of, self.actions_of, self.chances_of = game.turn, game.actions, game.chances
        self.view_of, self.after = game.view, game.play
        self.players, self.view_words, self.calls_python, self.has_policy = game.players, 1, True, policy is not None
        self.numbers = Column(np.intc)

    def set_root(self, state, searcher, seed):
        self.root, self.searcher, self.generator = state, searcher, random.Random(seed)
        self.samples, self.labels, self.view_numbers, self.action_numbers = [], [], {}, {}

    def label(self, int action):
        return canonical(self.labels[action])

    cdef int go_to_sample(self, int64_t sample) except -1 nogil:
        with gil:
            self.moves_made = 0
            if sample < len(self.samples):
                self.state = self.samples[sample]
                return 0
            self.state = self.sample_state(self.root, self.searcher, self.generator)
            if len(self.samples) < KEPT_SAMPLES:
                self.samples.append(self.state)
        return 0

    cdef int next_player(self) except -3 nogil:
        with gil:
            return self.past_chance()

    cdef int past_chance(self) except -3:
        cdef int turn
        cdef double left
        while self.moves_made < ENDLESS:
            turn = self.turn_of(self.state)
            if not END <= turn < self.players:
                self.fail(f"turn() gave {turn}")
            if turn != CHANCE:
                return turn
            left, drawn, self.met_chance = uniform(&self.chance), self, True
            for outcome, probability in self.chances_of(self.state).items():
                if probability:
                    drawn = outcome
                    left -= <double>probability
                    if left < 0:
                        break
            if drawn is self:
                self.fail("chances() gave no outcome")
            self.advance(drawn)
        return END

    cdef inline int advance(self, move) except -1:
        self.state = self.after(self.state, move)
        self.moves_made += 1
        return 0

    cdef int offer(self) except -1:
        """Fill `offered`, and return its length."""
        self.offered = actions = self.actions_of(self.state)
        if type(actions) is not list and type(actions) is not tuple:
            self.offered = in_order(actions)
        if not self.offered:
            self.fail("It is a player's turn, but there are no actions")
        return <int>len(self.offered)

    cdef int list_actions(self) except -1 nogil:
        with gil:
            return self.number_actions()

    cdef int number_actions(self) except -1:
        cdef int index, count = self.offer()
        self.numbers.reserve(count)
        self.actions = <int*>self.numbers.data
        for index in range(count):
            self.actions[index] = number_in(self.action_numbers, self.offered[index])
            if self.actions[index] == len(self.labels):
                self.labels.append(None)
            self.labels[self.actions[index]] = self.offered[index]
        return count

    cdef int view(self, int player, uint64_t* key) except -1 nogil:
        with gil:
            key[0] = number_in(self.view_numbers, self.view_of(self.state, player))
        return 0

    cdef int usual_move(self, int player, int count) except -1 nogil:
        if not self.has_policy:
            return below(&self.rngs[player], count)
        with gil:
            return self.by_policy(player, count)

    cdef int by_policy(self, int player, int count) except -1:
        shares = self.policy(self.game, self.state, self.offered) if count > 1 else None
        if shares is None:
            return below(&self.rngs[player], count)
        cdef double left = uniform(&self.rngs[player])
        cdef int index, drawn = 0
        for index in range(count):
            if left >= 0 and shares[index]:
                drawn = index
                left -= <double>shares[index]
        return drawn

    cdef int play(self, int action) except -1 nogil:
        with gil:
            return self.advance(self.labels[action])

    cdef int play_out(self, double* payoffs) except -1 nogil:
        with gil:
            return self.play_to_end(payoffs)

    cdef int play_to_end(self, double* payoffs) except -1:
        cdef int move, player = self.past_chance()
        while player != END:
            move = self.usual_move(player, self.offer())
            self.advance(self.offered[move])
            player = self.past_chance()
        given = self.game.payoffs(self.state) if self.moves_made < ENDLESS else [0] * self.players
        amounts = given if hasattr(given, "__getitem__") else list(given)
        for player in range(self.players):
            payoffs[player] = amounts[player]
            if not isfinite(payoffs[player]):
                self.fail(f"Player {player}'s payoff is {payoffs[player]}")
        return 0

    cdef int fail(self, problem) except -1:
        raise RulesError(f"{problem}, in a state that a search came to: {getattr(self.state, 'inner', self.state)!r}.")


cdef int number_in(dict numbers, value) except -1:
    """Values are numbered in order of first sight."""
    try:
        return numbers.setdefault(value, len(numbers))
    except TypeError:  # it cannot be hashed, as its label can
        return numbers.setdefault(canonical(value), len(numbers))


def in_order(actions):
    """A set's own order changes from process to process."""
    if not isinstance(actions, (set, frozenset)):
        return list(actions)
    return sorted(actions) if all([type(action) is int for action in actions]) else sorted(actions, key=spelled)


def spelled(action):
    return literal(canonical(action))
