"""Hats: draw a ball for each move, add a copy after a win, and throw it away after a loss."""

cimport cython
from libc.stdint cimport int64_t

from regretless.core.rng cimport Rng, pick
from regretless.sampled.sampler cimport EpisodeRule, Trail, normalise
from regretless.sampled.walker cimport Decision

from regretless.core.arrays import all_between
from regretless.core.checks import LARGEST_COUNT, whole


cdef struct Cell:
    double extra_balls  # beyond the one that it began with
    double draws


@cython.final
cdef class Hats(EpisodeRule):
    cdef readonly double keep

    def __init__(self, players, keep):
        self.players, self.width, self.keeps_counts = players, 2, True
        self.keep = whole("keep", int(keep) if isinstance(keep, bool) else keep, 0, 1)

    def can_reach(self, cells):
        return super().can_reach(cells) and all_between(cells[:, 0], -1, LARGEST_COUNT)

    cdef void learned(self, const double* row, int count, double* balls) noexcept nogil:
        cdef int action
        for action in range(count):
            balls[action] = (<Cell*>row)[action].extra_balls + 1

    cdef void choose(
        self, int64_t game, Decision* decision, const double* row, double* policy, Rng* rng
    ) noexcept nogil:
        self.learned(row, decision.count, policy)
        normalise(policy, decision.count)
        decision.chosen = pick(rng, policy, decision.count)

    cdef void learn(self, const Trail* trail, const double* payoffs, double* table) noexcept nogil:
        cdef Cell* cells = <Cell*>table
        cdef double par = self.par(payoffs)
        cdef const Decision* decision
        cdef Cell* cell
        cdef Py_ssize_t step
        for step in range(trail.length):
            decision = &trail.decisions[step]
            cell = &cells[decision.slot + decision.chosen]
            cell.draws += 1
            if payoffs[decision.player] > par:
                cell.extra_balls += 1
            elif payoffs[decision.player] < par and cell.extra_balls + 1 > self.keep:
                cell.extra_balls -= balls_in(&cells[decision.slot], decision.count) > 1

    cdef double par(self, const double* payoffs) noexcept nogil:
        """Above this is a win. It is the mean, so that 1 and 0 count as a win and a loss; with no rival, 0."""
        cdef double total = 0
        cdef bint level = True
        cdef int player
        for player in range(self.players):
            total += payoffs[player]
            level &= payoffs[player] == payoffs[0]
        if self.players == 1:
            return 0
        return payoffs[0] if level else total / self.players


cdef inline double balls_in(const Cell* hat, int count) noexcept nogil:
    cdef double total = count
    cdef int action
    for action in range(count):
        total += hat[action].extra_balls
    return total
