"""Plays fixed strategies against each other."""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from regretless.core.bot cimport Bot
from regretless.core.machine cimport END, Machine
from regretless.rules.referee cimport Referee
from regretless.support.rng cimport Rng, pick, stream

import numpy as np

include "census.pxi"
include "probe.pxi"


@cython.final
cdef class Arena:
    """Entrants each hold one or more places round the table, and the places move on a seat every game.

    Results are kept by rotation, so that the luck of the seats adds nothing to an interval. They have a column for each
    entrant, which is the total payoff of its places, and then one for each seat.
    """

    cdef Referee referee
    cdef list bots
    cdef size_t[::1] addresses  # [place]: its bot, for use without the GIL
    cdef const Py_ssize_t[::1] entrants  # [place]
    cdef uint64_t seed
    cdef int players, rotations
    cdef double[::1] results  # [column]: in one game; 0 between games
    cdef Census census

    cdef readonly int64_t[::1] games  # [rotation]
    cdef readonly double[:, ::1] means  # [rotation][column]
    cdef readonly double[:, ::1] squares  # likewise: the sum of squared deviations
    cdef readonly double[:, ::1] lowest, highest  # likewise: the worst and the best game
    cdef readonly double[::1] extremes  # the least and the greatest payoff that any seat has had
    cdef readonly int64_t[::1] decisions  # [entrant]
    cdef readonly int64_t[::1] unseen  # [entrant]: the decisions at views that its bot did not know

    def __init__(self, Machine machine not None, bots, entrants, bint rotate, uint64_t seed, Census census=None):
        """`bots` is by entrant, and `entrants` says who holds each place. Any `census` is told of every move."""
        columns = len(bots) + machine.players
        self.census = census
        self.referee = Referee(machine)
        self.players = machine.players
        self.seed = seed
        self.referee.play_in_place()
        self.bots = [<Bot?>bots[entrant] for entrant in entrants]
        self.addresses = np.array([id(bot) for bot in self.bots], np.uintp)
        self.entrants = np.array(entrants, np.intp)
        self.rotations = self.players if rotate else 1
        self.results = np.zeros(columns)
        self.games = np.zeros(self.rotations, np.int64)
        self.means, self.squares = np.zeros((2, self.rotations, columns))
        self.lowest = np.full((self.rotations, columns), np.inf)
        self.highest = np.full((self.rotations, columns), -np.inf)
        self.extremes = np.array([np.inf, -np.inf])
        self.decisions, self.unseen = np.zeros((2, len(bots)), np.int64)

    def play(self, int64_t start, int64_t stop):
        """Play the games numbered from `start` up to `stop`. Each draws from a random stream of its own."""
        cdef int64_t game
        cdef int rotation, place
        cdef Rng rng
        with nogil:
            for game in range(start, stop):
                rng = stream(self.seed, game)
                rotation = game % self.rotations
                for place in range(self.players):
                    if not place or self.entrants[place] != self.entrants[place - 1]:  # an entrant's places adjoin
                        (<Bot><void*>self.addresses[place]).begin(stream(~self.seed, game) + place)
                self.play_game(rotation, &rng)
                self.score(rotation)

    cdef int play_game(self, int rotation, Rng* rng) except -1 nogil:
        """Play one game, and leave its payoffs with the referee."""
        cdef int count, place, action
        self.referee.start()
        cdef int turn = self.referee.next_player(rng)
        while turn != END:
            count = self.referee.list_actions()
            place = self.place_at(turn, rotation)
            self.decisions[self.entrants[place]] += 1
            self.unseen[self.entrants[place]] += (<Bot><void*>self.addresses[place]).mix(
                self.referee.machine, self.referee.state(), turn, self.referee.moves, count, self.referee.probabilities
            )
            action = self.referee.moves[pick(rng, self.referee.probabilities, count)]
            if self.census is not None:
                self.census.count_move(turn, action)
            self.referee.play(action)
            turn = self.referee.next_player(rng)
        self.referee.read_payoffs()
        if self.census is not None:
            self.census.count_end(self.referee.payoffs)
        return 0

    cdef void score(self, int rotation) noexcept nogil:
        """Add the game just played to its rotation's means and squares. For the n-th result x:

            mean'    = mean + (x - mean) / n
            squares' = squares + (x - mean) * (x - mean')

        Welford 1962, "Note on a Method for Calculating Corrected Sums of Squares and Products".
        """
        cdef int seat, column
        cdef double deviation, share = 1.0 / (self.games[rotation] + 1)
        for seat in range(self.players):
            self.results[self.entrants[self.place_at(seat, rotation)]] += self.referee.payoffs[seat]
            self.results[self.decisions.shape[0] + seat] = self.referee.payoffs[seat]
            self.extremes[0] = min(self.extremes[0], self.referee.payoffs[seat])
            self.extremes[1] = max(self.extremes[1], self.referee.payoffs[seat])
        self.games[rotation] += 1
        for column in range(self.results.shape[0]):
            deviation = self.results[column] - self.means[rotation, column]
            self.means[rotation, column] += deviation * share
            self.squares[rotation, column] += deviation * (self.results[column] - self.means[rotation, column])
            self.lowest[rotation, column] = min(self.lowest[rotation, column], self.results[column])
            self.highest[rotation, column] = max(self.highest[rotation, column], self.results[column])
            self.results[column] = 0

    cdef inline int place_at(self, int seat, int rotation) noexcept nogil:
        """(seat - rotation) modulo the players, without a division."""
        return seat - rotation + (self.players if seat < rotation else 0)
