"""Bots: the compiled half of agents, which matches and the exploiter call without the GIL."""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memset

from regretless.core.views cimport ABSENT, Views

import numpy as np

cdef enum:
    LONGEST_KEY = 64


cdef class Bot:
    cdef int begin(self, uint64_t seed) except -1 nogil:
        return 0

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        spread_evenly(policy, count)
        return 0


@cython.final
cdef class PolicyBot(Bot):
    """Plays a policy whose keys are the game's own.

    At an unknown view it plays `fallback`, or else uniformly. It adds to `visits`, by row, if that is given.
    """

    cdef Views views
    cdef const double[::1] probabilities
    cdef const unsigned char[::1] seen
    cdef bint shared
    cdef int fallback
    cdef double[::1] visits

    def __init__(self, policy, fallback=-1, visits=None):
        self.fallback, self.visits = fallback, visits
        self.views, self.shared = policy.layout.views, policy.layout.shared
        self.probabilities, self.seen = policy.probabilities, policy.seen

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        cdef uint64_t[LONGEST_KEY] key
        cdef int index
        look(game, state, player, key)
        cdef Py_ssize_t row = self.views.find(0 if self.shared else player, key)
        if row == ABSENT or not self.views.offers(row, actions, count):
            if self.fallback < 0:
                spread_evenly(policy, count)
            else:
                play_only(self.fallback, actions, count, policy)
            return 1
        if self.visits is not None:
            self.visits[row] += 1
        for index in range(count):
            policy[index] = self.probabilities[self.views.slot(row, actions[index], index)]
        return self.seen is not None and not self.seen[row]


@cython.final
cdef class SeatedBot(Bot):
    """Has a bot for each seat."""

    cdef list bots
    cdef size_t[::1] addresses  # theirs, for use without the GIL

    def __init__(self, bots):
        self.bots = [<Bot?>bot for bot in bots]
        self.addresses = np.array([id(bot) for bot in self.bots], np.uintp)

    cdef int begin(self, uint64_t seed) except -1 nogil:
        cdef Py_ssize_t seat
        for seat in range(self.addresses.shape[0]):
            (<Bot><void*>self.addresses[seat]).begin(seed + seat)
        return 0

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        return (<Bot><void*>self.addresses[player]).mix(game, state, player, actions, count, policy)


cdef class PythonBot(Bot):
    """Its subclasses call `ask` at each decision. Any `on_begin` is called with each game's seed."""

    cdef object ask, on_begin

    def __init__(self, ask, on_begin=None):
        self.ask = ask
        self.on_begin = on_begin

    cdef int begin(self, uint64_t seed) except -1 nogil:
        if self.on_begin is not None:
            with gil:
                self.on_begin(seed)
        return 0


@cython.final
cdef class StateBot(PythonBot):
    """Asks a function of the machine's state, as bytes, for each action's probability by its label."""

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        return self.by_state(game, state, actions, count, policy)

    cdef int by_state(
        self, Machine game, const void* state, const int* actions, int count, double* policy
    ) except -1 with gil:
        cdef int index
        shares = self.ask((<const char*>state)[:game.state_size])
        for index in range(count):
            policy[index] = shares[game.action_label(actions[index])]
        return 0


@cython.final
cdef class LabelBot(PythonBot):
    """Asks a function of the player, view and actions, by label. None from it means an unknown view."""

    cdef int mix(
        self, Machine game, const void* state, int player, const int* actions, int count, double* policy
    ) except -1 nogil:
        cdef uint64_t[LONGEST_KEY] key
        look(game, state, player, key)
        return self.by_label(game, key, player, actions, count, policy)

    cdef int by_label(
        self, Machine game, const uint64_t* key, int player, const int* actions, int count, double* policy
    ) except -1 with gil:
        cdef int index
        view = game.view_label(tuple([key[index] for index in range(game.view_words)]))
        shares = self.ask(player, view, [game.action_label(actions[index]) for index in range(count)])
        for index in range(count):
            policy[index] = 1.0 / count if shares is None else shares[index]
        return shares is None


cdef inline int look(Machine game, const void* state, int player, uint64_t* key) except -1 nogil:
    memset(key, 0, game.view_words * sizeof(uint64_t))
    return game.view(state, player, key)


cdef inline void spread_evenly(double* policy, int count) noexcept nogil:
    cdef int index
    for index in range(count):
        policy[index] = 1.0 / count
