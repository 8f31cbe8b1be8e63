# Regret matching, and what else the loops over a decision's rows have in common.
#
# This is CFR: Zinkevich, Johanson, Bowling and Piccione (2007), "Regret Minimization in Games with Incomplete
# Information". Each lane is one information set. With w(a) from strategy_weights(), regret matching plays
#
#     σ(a) = w⁺(a) / Σ w⁺,  where w⁺ = max(w, 0),  or uniformly if Σ w⁺ is next to nothing.
#
# σ is never stored, and lanes cannot branch. So with is_uniform = 1 in the second case and 0 in the first, σ(a) is in
# proportion to max(w(a), is_uniform).

from regretless.engines.vector.flat_game cimport row_of
from regretless.engines.vector.lanes cimport at_least, at_most, below, binade, by_sign, div, sub

cdef Real EPSILON = 2.0 ** (-23 if sizeof(Real) == 4 else -52)  # the last place of 1

# The loops are compiled once for each of the usual numbers of actions, so that they unroll and keep each action's
# numbers in registers. The first three types stand for those numbers by their size. A sample has loops of its own.
ctypedef struct Two:
    char[2] actions
ctypedef struct Three:
    char[3] actions
ctypedef struct Four:
    char[4] actions
ctypedef struct Many:
    char unused

ctypedef fused Actions:
    Two
    Three
    Four
    Many

ctypedef struct Whole:
    char unused
ctypedef struct Sample:
    char unused

ctypedef fused Extent:
    Whole
    Sample


cdef inline Lanes match_regrets(const Lanes* weights, Py_ssize_t stride, Py_ssize_t count, Lanes* mix) noexcept nogil:
    """From a block of each action's weights, fill in a `mix` that is in proportion to σ, and return its sum."""
    cdef Py_ssize_t action
    cdef Lanes largest = weights[0]
    for action in range(1, count):
        largest = at_least(weights[action * stride], largest)
    cdef Lanes is_uniform = below(largest, every(TINY))
    mix[0] = at_least(weights[0], is_uniform)
    cdef Lanes mix_sum = mix[0]
    for action in range(1, count):
        mix[action] = at_least(weights[action * stride], is_uniform)
        mix_sum = add(mix_sum, mix[action])
    return mix_sum


cdef inline Lanes add_stochastically(Lanes so_far, Lanes term, Lanes weight, Lanes jitter) noexcept nogil:
    """so_far + weight · term, rounded at random so that terms below the last place of `so_far` still count.

    `jitter` is within EPSILON / 2, so binade(so_far) · jitter is within half of that last place.
    """
    return add(so_far, mul_add(term, weight, mul(binade(so_far), jitter)))
