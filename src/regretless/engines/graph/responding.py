"""What a player who forgets nothing can do on a graph of states, and how many memories that takes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from regretless.engines.graph.beliefs import Beliefs, OutOfSteps
from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Floats, normalised
from regretless.support.errors import TooLargeError
from regretless.support.waiting import counting

_MOST_TURNS = 1000  # of one player; the walk recurses on them
_PROBES, _PROBED_STEPS = 2000, 10_000_000  # an estimate stops at either

# In steps, of which a second has some 30 million.
_CHEAP = 150_000_000
_LONGEST = 50_000_000_000  # by the estimate
_HOPEFUL = 500_000_000  # where that is higher, since it knows nothing of the beliefs that can be looked up


class MemoryCount(NamedTuple):
    """Estimates, for all the players together."""

    infosets: float
    sequences: float
    members: float  # pairs of an information set and a state that it may be in
    steps: float  # of a walk through them all


def count_memories(graph: StateGraph) -> MemoryCount:
    views = graph.nodes.views
    uniform = normalised(np.zeros(views.slots), views.firsts)
    counts = [Beliefs(graph, player, uniform, 0).estimate(_PROBES, _PROBED_STEPS) for player in range(graph.players)]
    return MemoryCount(*np.sum(counts, axis=0).tolist())


def remembering_best_values(graph: StateGraph, policy: Floats, offsets: Sequence[float], cheaply: bool) -> list[float]:
    """Each player's, less their offset. TooLargeError if that would take too long: with `cheaply`, over seconds."""
    if (turns := graph.most_turns()) > _MOST_TURNS:
        raise TooLargeError(f"A player can have {turns:,} turns, and a best response takes at most {_MOST_TURNS:,}.")
    return [_best_value(graph, player, policy, offset, cheaply) for player, offset in enumerate(offsets)]


def _best_value(graph: StateGraph, player: int, policy: Floats, offset: float, cheaply: bool) -> float:
    beliefs = partial(Beliefs, graph, player, policy, offset)
    with counting(f"Player {player}'s best response", "steps") as report:
        with suppress(OutOfSteps):
            return beliefs().best_value(_CHEAP, report)
        if cheaply:
            raise TooLargeError(f"Player {player}'s best response takes more than a few seconds.")
        memories, *_, steps = beliefs().estimate(_PROBES, _PROBED_STEPS)
        with suppress(OutOfSteps):
            return beliefs().best_value(4 * _LONGEST if steps < _LONGEST else _HOPEFUL, report)
    raise TooLargeError(
        f"Against this strategy player {player} has about {memories:.2g} memories, too many for an exact best "
        "response. Make the game smaller or shorter, or get a lower bound from rl.exploit."
    )
