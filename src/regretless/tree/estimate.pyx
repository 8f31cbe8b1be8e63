"""Estimates the size of a tree from random lines of play, without building it.

This is Knuth's estimator: a node that a probe reaches with probability p stands for 1/p nodes. Uniform
probes miss the long lines of bidding games, where nearly all the nodes are, so two probes in three lean
towards the first or the last actions, and p is the mean over the three kinds.
"""

from libc.math cimport ldexp

from regretless.core.machine cimport CHANCE, END
from regretless.core.referee cimport Referee
from regretless.core.rng cimport Rng, below, next_bits, stream

cdef enum:
    UNIFORM, EARLY, LATE

cdef int ROUNDS = 100
cdef int MOVES_ALLOWED = 30_000
cdef double ASTRONOMICAL = 1e200


def estimate_nodes(Referee referee not None, branching=None):
    """`branching` lists the players, and CHANCE, whose every move counts; the rest are sampled. Default: all."""
    cdef double total = 0
    cdef int kind, moves = 0, probes = 0
    cdef Rng rng = stream(0, 0)
    while probes < 3 * ROUNDS and moves < MOVES_ALLOWED:
        for kind in (UNIFORM, EARLY, LATE):
            total += probe(referee, kind, branching, &rng)
            moves += referee.depth
            probes += 1
    return min(total / probes, ASTRONOMICAL)


cdef double probe(Referee referee, int kind, branching, Rng* rng) except -1:
    cdef double evenly = 1, early = 1, late = 1, nodes = 1
    cdef int count, index
    referee.start()
    cdef int turn = referee.turn()
    while turn != END:
        if branching is not None and turn not in branching:
            nodes += 1 / max((evenly + early + late) / 3, 1 / ASTRONOMICAL)
            referee.play_randomly(turn, rng)
            turn = referee.turn()
            continue
        count = referee.list_chances() if turn == CHANCE else referee.list_actions()
        nodes += count / max((evenly + early + late) / 3, 1 / ASTRONOMICAL)
        if turn == CHANCE or kind == UNIFORM:
            index = below(rng, count)
        else:
            index = 0
            while index < count - 1 and next_bits(rng) & 1:
                index += 1
            if kind == LATE:
                index = count - 1 - index
        evenly /= count
        early *= 1.0 / count if turn == CHANCE else halving(index, count)
        late *= 1.0 / count if turn == CHANCE else halving(count - 1 - index, count)
        referee.play(referee.moves[index])
        turn = referee.turn()
    return nodes


cdef inline double halving(int index, int count) noexcept:
    """The chance of an index when each is half as likely as the one before, and the last takes the rest."""
    return ldexp(1, -min(index + 1, count - 1))
