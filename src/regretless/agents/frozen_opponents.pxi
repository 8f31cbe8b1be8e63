# The exploiter's game, in which all but one seat follow a fixed bot and so are part of chance. Part of exploiter.pyx.

cimport cython
from libc.stdint cimport int16_t, int32_t, uint64_t

from regretless.core.bot cimport Bot
from regretless.core.machine cimport CHANCE, END, UNDRAWN, Machine, declare

from regretless.core.machine import MAX_MOVES

cdef enum:
    MOST_PLAYERS = 64
    UNSEATED = -1
    FOLLOW = 0  # the player's first action. The others are those of the rules, plus 1


cdef struct Header:
    # The state of the rules comes straight after.
    int16_t seat  # the player's, or UNSEATED until chance has drawn it
    int16_t following  # the player has left this move to the bot
    int32_t turn  # by the rules, which are asked once for each state


@cython.final
cdef class FrozenOpponents(Machine):
    """A game for one player, whose seat is drawn first. They may leave any move to the bot.

    The bot sees the game through `rules`, and the player through `eyes`, which has the same states.
    """

    cdef Machine rules, eyes
    cdef Bot bot
    cdef uint64_t games  # so far. They seed the bot, so unlike other machines this one serves a single thread

    def __init__(self, Machine rules not None, Bot bot not None, Machine eyes not None):
        self.rules = rules
        self.bot = bot
        self.eyes = eyes
        most_moves = min(max(rules.max_moves + 1, rules.players), MAX_MOVES)
        declare(self, 1, sizeof(Header) + rules.state_size, 1 + eyes.view_words, most_moves, False, False)

    def view_label(self, key):
        return key[0], self.eyes.view_label(key[1:])

    def action_label(self, action):
        return "follow" if action == FOLLOW else (self.rules.action_label(action - 1),)

    cdef int start(self, void* state) except -1 nogil:
        (<Header*>state).seat = UNSEATED
        self.rules.start(inner(state))
        (<Header*>state).turn = self.rules.turn(inner(state))
        return 0

    cdef int turn(self, const void* state) except -3 nogil:
        if seat(state) == UNSEATED or (<Header*>state).following:
            return CHANCE
        cdef int turn = (<Header*>state).turn
        return END if turn == END else 0 if turn == seat(state) else CHANCE

    cdef int actions(self, const void* state, int* actions) except -1 nogil:
        cdef int index, count = self.rules.actions(inner(state), actions + 1)
        actions[0] = FOLLOW
        for index in range(count):
            actions[index + 1] += 1
        return count + 1

    cdef int chances(self, const void* state, int* outcomes, double* probabilities) except -1 nogil:
        """The seats, or the rules' own chances, or the actions that the bot plays with a probability above 0."""
        cdef int index, count, kept = 0
        if seat(state) == UNSEATED:
            for index in range(self.rules.players):
                outcomes[index] = index
                probabilities[index] = 1.0 / self.rules.players
            return self.rules.players
        cdef int turn = (<Header*>state).turn
        if turn == CHANCE:
            return self.rules.chances(inner(state), outcomes, probabilities)
        count = self.rules.actions(inner(state), outcomes)
        self.bot.mix(self.rules, inner(state), turn, outcomes, count, probabilities)
        for index in range(count):
            outcomes[kept] = outcomes[index]
            probabilities[kept] = probabilities[index]
            kept += probabilities[index] > 0
        return kept

    cdef int draw(self, const void* state, uint64_t bits) except -1 nogil:
        if seat(state) == UNSEATED or (<Header*>state).turn != CHANCE:
            return UNDRAWN
        return self.rules.draw(inner(state), bits)

    cdef int play(self, void* state, int move) except -1 nogil:
        cdef Header* header = <Header*>state
        if header.seat == UNSEATED:
            header.seat = move
            self.games += 1
            self.bot.begin(self.games)
        elif self.turn(state) == CHANCE:
            header.following = False
            self.play_by_rules(state, move)
        elif move == FOLLOW:
            header.following = True
        else:
            self.play_by_rules(state, move - 1)
        return 0

    cdef inline int play_by_rules(self, void* state, int move) except -1 nogil:
        self.rules.play(inner(state), move)
        (<Header*>state).turn = self.rules.turn(inner(state))
        return 0

    cdef int view(self, const void* state, int player, uint64_t* key) except -1 nogil:
        key[0] = seat(state)
        return self.eyes.view(inner(state), seat(state), key + 1)

    cdef int payoffs(self, const void* state, double* payoffs) except -1 nogil:
        cdef double[MOST_PLAYERS] everyones
        self.rules.payoffs(inner(state), everyones)
        payoffs[0] = everyones[seat(state)]
        return 0


cdef inline int seat(const void* state) noexcept nogil:
    return (<Header*>state).seat


cdef inline void* inner(const void* state) noexcept nogil:
    """The state of the rules."""
    return <Header*>state + 1
