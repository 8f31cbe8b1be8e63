"""Estimates the size of a graph of states while it is being built."""

import math

from regretless.rules.graph_builder import GraphBuilder
from regretless.rules.playouts import estimate_nodes
from regretless.rules.referee import Referee

FIRST_ESTIMATE = 100_000  # moves built; each later estimate is at four times as many
_PROBING = 20  # an estimate begins with random moves this many times the square root of those built
_PROBED_SHARE = 20  # and goes on to one for this many in the graph, as estimated
_MOST_PROBES = 500_000
_GRAPH_MARGIN = 1.5  # with many probes, an estimate can come out up to 1.4 times too high
_TREE_MARGIN = 2  # a tree's estimate must be this far over the limit to be believed


class SizeEstimate:
    """From too few random games an estimate is far too low, so the larger it comes out, the more are played.

    That finds a hopeless game out in seconds, and adds about a tenth to the building of one that fits.
    """

    def __init__(self, builder: GraphBuilder, prober: Referee) -> None:
        self._builder, self._prober = builder, prober
        self._due, self._most_probes = FIRST_ESTIMATE, 0

    def moves(self, limit: int) -> float:
        """Those built so far, unless an estimate is due. It is refined only while it is within the `limit`."""
        builder = self._builder
        if builder.moves < self._due or builder.finished:
            return builder.moves
        self._due *= 4
        if not builder.merges:
            nodes = estimate_nodes(self._prober)
            return nodes if nodes > _TREE_MARGIN * limit else builder.moves
        probes = _PROBING * math.isqrt(builder.moves)
        while True:
            moves = max(builder.estimate_moves(self._prober, probes) / _GRAPH_MARGIN, builder.moves)
            self._most_probes = max(self._most_probes, probes)
            probes = min(int(moves) // _PROBED_SHARE, _MOST_PROBES)
            if moves > limit or probes < 2 * self._most_probes:
                return moves
