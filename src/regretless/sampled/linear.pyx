"""On-policy Monte Carlo learning of action values that are linear in some features."""

cimport cython
from libc.stdint cimport int64_t

from regretless.core.rng cimport Rng, below, stream, uniform
from regretless.sampled.sampler cimport EpisodeRule, Trail
from regretless.sampled.walker cimport Decision


@cython.final
cdef class LinearValues(EpisodeRule):
    """It learns into `weights`, not into cells, so it serves one thread."""

    cdef const double[:, ::1] features  # [slot][feature]
    cdef double[::1] weights
    cdef double rate, decay

    def __init__(self, players, features, weights, rate, decay):
        self.players, self.width, self.uses_stacks = players, 2, True
        self.features, self.weights, self.rate, self.decay = features, weights, rate, decay

    def randomise(self, seed):
        cdef Rng rng = stream(seed, -1)
        for feature in range(self.weights.shape[0]):
            self.weights[feature] = uniform(&rng)

    cdef void choose(
        self, int64_t game, Decision* decision, const double* cells, double* policy, Rng* rng
    ) noexcept nogil:
        cdef double value, best
        cdef int action
        if uniform(rng) * self.decay >= game:  # exploration falls in a straight line from 1 to 0
            decision.chosen = below(rng, decision.count)
            return
        decision.chosen, best = 0, self.value(decision.slot)
        for action in range(1, decision.count):
            value = self.value(decision.slot + action)
            if value > best:
                decision.chosen, best = action, value

    cdef void learn(self, const Trail* trail, const double* rewards, double* table) noexcept nogil:
        cdef Py_ssize_t step, slot, feature
        cdef double change
        for step in range(trail.length):
            slot = trail.decisions[step].slot + trail.decisions[step].chosen
            change = self.rate * (rewards[trail.decisions[step].player] - self.value(slot))
            for feature in range(self.weights.shape[0]):
                self.weights[feature] += change * self.features[slot, feature]

    cdef inline double value(self, Py_ssize_t slot) noexcept nogil:
        cdef double total = 0
        cdef Py_ssize_t feature
        for feature in range(self.weights.shape[0]):
            total += self.weights[feature] * self.features[slot, feature]
        return total
