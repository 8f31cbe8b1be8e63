cimport cython
from libc.stdint cimport int64_t, uint64_t

from regretless.core.column cimport Column
from regretless.core.rng cimport Rng
from regretless.core.update cimport positive_part
from regretless.sampled.walker cimport Decision, Walker


cdef class Sampler:
    # One thread's part in a run: every `stride`-th iteration, from `upcoming` on.
    cdef char[128] padding  # so that threads' samplers share no cache line; subclasses' fields come last
    cdef readonly Walker walker
    cdef public int64_t upcoming
    cdef int64_t stride
    cdef uint64_t seed
    cdef readonly int64_t choices  # made so far: a measure of work that does not depend on the clock

    # `iteration` counts this thread's own, so that every thread trains every seat.
    cdef int iterate(self, int64_t iteration, Rng* rng) except -1 nogil


cdef struct Trail:
    # One game's decisions, in order.
    int64_t number  # of the game, from 0
    Decision* decisions
    Py_ssize_t length
    double* policies  # for rules that record them: each decision's probabilities, end to end


cdef class Rule:
    # How a learner reads and writes its cells. It holds only options, so all threads share one.
    cdef readonly int players
    cdef readonly int width  # of a cell
    cdef readonly bint uses_stacks
    cdef readonly bint keeps_counts  # rather than regrets

    # Write what the learned strategy plays at one view, on any scale. By default, each cell's second number.
    cdef void learned(self, const double* cells, int count, double* weights) noexcept nogil


cdef class EpisodeRule(Rule):
    # A learner that needs nothing but choices and results, so it serves rl.Learner too.

    # Set decision.chosen. `policy` has room for a probability for each action.
    cdef void choose(
        self, int64_t game, Decision* decision, const double* cells, double* policy, Rng* rng
    ) noexcept nogil
    # Update the whole table for a finished game.
    cdef void learn(self, const Trail* trail, const double* results, double* table) noexcept nogil


@cython.final
cdef class EpisodeSampler(Sampler):
    cdef EpisodeRule rule
    cdef Column decisions, policies


cdef inline void normalise(double* weights, int count) noexcept nogil:
    """Scale weights to add up to 1. Zeros become uniform."""
    cdef double padding, total = 0
    cdef int action
    for action in range(count):
        total += weights[action]
    padding = total < 1e-300
    total = 1 / (total + padding * count)
    for action in range(count):
        weights[action] = (weights[action] + padding) * total


cdef inline void match_regrets(const double* cells, int width, int count, double* policy) noexcept nogil:
    """Play in proportion to positive regret, the first number of each cell."""
    cdef int action
    for action in range(count):
        policy[action] = positive_part(cells[action * width])
    normalise(policy, count)
