"""Passes down and up one player's information sets."""

cimport cython

import numpy as np

RUN = np.dtype([(name, np.int32) for name in ("first_infoset", "infosets", "actions", "first_sequence")])


@cython.final
cdef class Treeplex:
    def __cinit__(self, counts, parents, Py_ssize_t start, Py_ssize_t root):
        """`counts` and `parents` give each information set's number of actions and its parent."""
        firsts = start + np.concatenate([[0], np.cumsum(counts)])
        changes = np.flatnonzero(np.diff(counts, prepend=0))
        runs = np.empty(len(changes), RUN)
        runs["first_infoset"] = changes
        runs["infosets"] = np.diff(changes, append=len(counts))
        runs["actions"] = counts[changes]
        runs["first_sequence"] = firsts[changes]
        self.runs = runs
        self.parents = np.ascontiguousarray(parents, np.int32)
        self.start, self.stop, self.root = start, firsts[len(counts)], root

    cdef void realise(self, double* policy, double* reach, bint normalise) noexcept nogil:
        """Set each sequence's reach. With `normalise`, first turn weights into probabilities in place."""
        cdef Py_ssize_t index
        cdef Run run
        cdef const int32_t* parents
        reach[self.root] = 1
        for index in range(self.runs.shape[0]):
            run = self.runs[index]
            parents = &self.parents[run.first_infoset]
            # Constant counts let the C compiler unroll the commonest cases.
            if not normalise:
                multiply_down(run, parents, policy, reach)
            elif run.actions == 1:
                pass_down(run, parents, policy, reach)
            elif run.actions == 2:
                normalise_down(run, 2, parents, policy, reach)
            elif run.actions == 3:
                normalise_down(run, 3, parents, policy, reach)
            else:
                normalise_down(run, run.actions, parents, policy, reach)

    cdef void regrets(self, const double* policy, double* values) noexcept nogil:
        """Turn each sequence's payoffs at endings into its regret, and the root's into the player's value."""
        cdef Py_ssize_t index
        cdef Run run
        cdef const int32_t* parents
        for index in range(self.runs.shape[0] - 1, -1, -1):
            run = self.runs[index]
            parents = &self.parents[run.first_infoset]
            if run.actions == 1:
                average_up(run, 1, parents, policy, values)
            elif run.actions == 2:
                average_up(run, 2, parents, policy, values)
            elif run.actions == 3:
                average_up(run, 3, parents, policy, values)
            else:
                average_up(run, run.actions, parents, policy, values)

    cdef void respond(self, double* values, double* choices) noexcept nogil:
        """Leave the best response's value at the root, and its choices in `choices` unless that is NULL."""
        cdef Py_ssize_t index, infoset, sequence, first, chosen
        cdef double best
        cdef Run run
        for index in range(self.runs.shape[0] - 1, -1, -1):
            run = self.runs[index]
            for infoset in range(run.infosets - 1, -1, -1):
                first = run.first_sequence + infoset * run.actions
                best = values[first]
                for sequence in range(first + 1, first + run.actions):
                    best = max(best, values[sequence])
                values[self.parents[run.first_infoset + infoset]] += best
                if choices != NULL:
                    chosen = first
                    for sequence in range(first, first + run.actions):
                        choices[sequence] = 0
                        if values[sequence] > values[chosen]:
                            chosen = sequence
                    choices[chosen] = 1


cdef inline void multiply_down(Run run, const int32_t* parents, double* policy, double* reach) noexcept nogil:
    cdef Py_ssize_t infoset, sequence = run.first_sequence
    cdef double above
    for infoset in range(run.infosets):
        above = reach[parents[infoset]]
        for _ in range(run.actions):
            reach[sequence] = above * policy[sequence]
            sequence += 1


cdef inline void pass_down(Run run, const int32_t* parents, double* policy, double* reach) noexcept nogil:
    cdef Py_ssize_t infoset
    for infoset in range(run.infosets):
        policy[run.first_sequence + infoset] = 1
        reach[run.first_sequence + infoset] = reach[parents[infoset]]


cdef inline void normalise_down(
    Run run, Py_ssize_t actions, const int32_t* parents, double* policy, double* reach
) noexcept nogil:
    cdef double* weights = policy + run.first_sequence
    cdef double* below = reach + run.first_sequence
    cdef double above, total, share, padding
    cdef Py_ssize_t infoset, action
    for infoset in range(run.infosets):
        total = weights[0]
        for action in range(1, actions):
            total += weights[action]
        padding = total < 1e-300  # with no weight anywhere, 1 for each action
        total = 1 / (total + padding * actions)
        above = reach[parents[infoset]]
        for action in range(actions):
            share = (weights[action] + padding) * total
            weights[action] = share
            below[action] = above * share
        weights += actions
        below += actions


cdef inline void average_up(
    Run run, Py_ssize_t actions, const int32_t* parents, const double* policy, double* values
) noexcept nogil:
    cdef Py_ssize_t infoset, action, first
    cdef double mean
    for infoset in range(run.infosets - 1, -1, -1):
        first = run.first_sequence + infoset * actions
        mean = policy[first] * values[first]
        for action in range(1, actions):
            mean += policy[first + action] * values[first + action]
        for action in range(actions):
            values[first + action] -= mean
        values[parents[infoset]] += mean
