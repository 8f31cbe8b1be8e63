"""The result table: play what has gained most on average."""

cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from regretless.core.rng cimport Rng, next_bits, scale
from regretless.sampled.sampler cimport EpisodeRule, Trail
from regretless.sampled.walker cimport Decision

from regretless.core.checks import between


cdef struct Cell:
    double gains
    double games


@cython.final
cdef class Results(EpisodeRule):
    cdef double explore
    cdef uint64_t explore_below  # out of 2^32

    def __init__(self, players, explore):
        self.players, self.width = players, 2
        self.uses_stacks = self.keeps_counts = True
        self.explore = between("explore", explore, 0, 1)
        self.explore_below = round(self.explore * 2**32)

    cdef void learned(self, const double* row, int count, double* weights) noexcept nogil:
        """Each action's games, unless exploration alone explains them."""
        cdef const Cell* cells = <Cell*>row
        cdef double total = 0, most = 0
        cdef int action
        for action in range(count):
            total += cells[action].games
            most = max(most, cells[action].games)
        cdef double floor = min(1.5 * self.explore * total / count, most)
        for action in range(count):
            weights[action] = cells[action].games if cells[action].games >= floor else 0

    cdef void choose(
        self, int64_t game, Decision* decision, const double* row, double* means, Rng* rng
    ) noexcept nogil:
        cdef const Cell* cells = <Cell*>row
        cdef uint64_t bits = next_bits(rng)
        cdef int action, chosen = 0, ties = 0, count = decision.count
        cdef double mean, best = -1e308
        if bits >> 32 < self.explore_below:
            decision.chosen = scale(<uint32_t>bits, count)
            return
        for action in range(count):
            mean = cells[action].gains / max(cells[action].games, 1.0)
            means[action] = mean
            best = max(best, mean)
        for action in range(count):
            ties += means[action] >= best
            chosen += action * (means[action] >= best)
        if ties > 1:
            chosen = nth_best(means, best, scale(<uint32_t>bits, ties))
        decision.chosen = chosen

    cdef void learn(self, const Trail* trail, const double* results, double* table) noexcept nogil:
        cdef Cell* cells = <Cell*>table
        cdef const Decision* decision
        cdef Cell* cell
        cdef Py_ssize_t step
        for step in range(trail.length):
            decision = &trail.decisions[step]
            cell = &cells[decision.slot + decision.chosen]
            cell.gains += results[decision.player] - decision.stack
            cell.games += 1


cdef int nth_best(const double* means, double best, int skip) noexcept nogil:
    cdef int action = 0
    while means[action] < best or skip:
        skip -= means[action] >= best
        action += 1
    return action
