cimport cython
from libc.stdint cimport int64_t, uint64_t

from regretless.core.column cimport Column
from regretless.core.rng cimport Rng
from regretless.sampled.counters cimport Cell
from regretless.sampled.walker cimport Decision, Walker


cdef class Sampler:
    # One thread's part in a run: every `stride`-th iteration, from `upcoming` on.
    cdef readonly Walker walker
    cdef public int64_t upcoming
    cdef int64_t stride
    cdef uint64_t seed
    cdef char[128] padding  # so that two threads' samplers share no cache line

    cdef int iterate(self, int64_t iteration, Rng* rng) except -1 nogil


cdef struct Trail:
    # One game's decisions, in order.
    int64_t number  # of the game, from 0
    Decision* decisions
    Py_ssize_t length
    double* policies  # for rules that record them: each decision's probabilities, end to end


cdef class EpisodeRule:
    # A learner that needs nothing but choices and results, so it serves rl.Learner too.
    cdef readonly int players
    cdef readonly bint uses_stacks

    # Set decision.chosen. `policy` has room for a probability for each action.
    cdef void choose(
        self, int64_t game, Decision* decision, const Cell* cells, double* policy, Rng* rng
    ) noexcept nogil
    # Update the table, whose slot 0 is at `cells`, for a finished game.
    cdef void learn(self, const Trail* trail, const double* results, Cell* cells) noexcept nogil


@cython.final
cdef class EpisodeSampler(Sampler):
    cdef EpisodeRule rule
    cdef Column decisions, policies
