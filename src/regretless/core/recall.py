"""Strategies in a remembering game, whose keys may be whole memories or just the last view."""

from collections.abc import Sequence
from typing import NamedTuple

from regretless.core.labels import Label
from regretless.core.memories import Memories
from regretless.core.spelling import like
from regretless.core.strategy import Rows, Strategy


class Parts(NamedTuple):
    by_last_view: Strategy  # a strategy of the plain game
    by_memory: list[dict[Label, Label]]  # [player]: the key in their table for each whole memory


def parts_of(strategy: Strategy, tables: Sequence[Rows], memories: Memories) -> Parts:
    """`tables` has the strategy's for each player. A key that reads both ways serves as both."""
    policy = strategy._policy
    if policy and policy.layout.names._numbering == memories.plain:
        return Parts(strategy, [{} for _ in tables])
    by_memory = [
        {label: key for key in table for label in _readings(key, memories) if memories.number_of(label)}
        for table in tables
    ]
    if not any(by_memory):
        return Parts(strategy, by_memory)
    rest = []
    for table, whole in zip(tables, by_memory, strict=True):
        taken = {key for label, key in whole.items() if label not in memories.plain.views}
        rest.append(like(table, ((key, table[key]) for key in table if key not in taken)))
    return Parts(Strategy._of_tables(rest), by_memory)


def _readings(key: Label, memories: Memories) -> tuple[Label, ...]:
    """A memory is a tuple, so text can only be one from a file."""
    return memories.read(str(key)) if isinstance(key, str) else (key,)
