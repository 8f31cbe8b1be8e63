"""Decides whether a game's tree fits, and if so builds it."""

import math

from regretless.core.machine import Machine
from regretless.rules.builder import MAX_NODES, HiddenState, enumerate_nodes, hides_state
from regretless.rules.nodes import Nodes
from regretless.rules.playouts import estimate_nodes
from regretless.rules.referee import Referee
from regretless.support import memory
from regretless.support.errors import TooLargeError

_ESTIMATE_MARGIN = 2  # an estimate this far over the limit is believed; a nearer one is put to the test


def bytes_per_node(players: int) -> int:
    """Peak memory while a tree is built, measured on liars_dice and leduc, with some room to spare."""
    return 48 + 16 * players


def node_limit(players: int) -> int:
    return min(memory.budget() // bytes_per_node(players), MAX_NODES)


def enumerate_states(machine: Machine, limit: int) -> Nodes | None:
    """The game with equal states merged, if player and view pin down the state and it fits the limit."""
    referee = Referee(machine)
    try:
        return None if hides_state(referee) else enumerate_nodes(referee, limit, True, merge=True)
    except HiddenState:
        return None


def enumerate_within(machine: Machine, limit: int, with_stacks: bool = False, size: float | None = None) -> Nodes:
    """`size` is the tree's, where a graph of states has told it."""
    if size == math.inf:
        raise TooLargeError(
            "The game can come back to an earlier state, so its tree has no end. Train it with backward if nothing is "
            "hidden, or with a sampled algorithm such as 'outcome'."
        )
    referee = Referee(machine)
    estimate = size or estimate_nodes(referee)
    if estimate <= (1 if size else _ESTIMATE_MARGIN) * limit:
        if nodes := enumerate_nodes(referee, limit, with_stacks):
            return nodes
        estimate = max(estimate, limit)
    needed = memory.format_size(estimate * bytes_per_node(machine.players))
    raise TooLargeError(
        f"The game's tree has about {estimate:.2g} nodes or more and would need {needed}, but there is room "
        f"for {limit:,} nodes. Make the game smaller (fewer cards, players or moves), train it with a "
        f"sampled algorithm such as 'outcome', or raise {memory.VARIABLE}."
    )
