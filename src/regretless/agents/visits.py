"""How often each of a strategy's views comes up."""

from collections.abc import Callable

import numpy as np

from regretless.agents.arena import Arena
from regretless.core.bot import PolicyBot
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.support.arrays import Floats, row_sums

_DECISIONS = 1_000_000
_GAMES_AT_A_TIME = 1000


def has_rows(strategy: Strategy) -> bool:
    """Whether its views are rows of a table, which visits can be counted by."""
    return strategy._policy is not None


def is_counted(strategy: Strategy) -> bool:
    """Whether its visits can be counted in self-play. A learner's counters may leave out chance and the rivals."""
    return strategy._policy is not None and bool(strategy._policy.layout.machine)


def visit_shares(strategy: Strategy, table: Callable[[], Table] | None = None) -> Floats | None:
    """By row, the share of all decisions. It is counted in self-play where the strategy knows its compiled game,
    and otherwise taken from the learner's counters, if there are any."""
    if (policy := strategy._policy) is None:
        return None
    layout = policy.layout
    if machine := layout.machine:
        visits = np.zeros(layout.views.rows)
        arena = Arena(machine, [PolicyBot(policy, visits=visits)], [0] * layout.players, False, 0)
        for first in range(0, _DECISIONS, _GAMES_AT_A_TIME):
            if arena.decisions[0] >= _DECISIONS:
                break
            arena.play(first, first + _GAMES_AT_A_TIME)
    elif table is not None:
        visits = row_sums(list(table().columns.values())[-1].astype(np.float64), layout.views.firsts)
    else:
        return None
    return visits / (visits.sum() or 1)
