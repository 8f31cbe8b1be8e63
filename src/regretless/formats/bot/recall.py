"""Whether a strategy that comes without its game is for a remembering one."""

from itertools import islice
from typing import Any

from regretless.core.labels import parsed
from regretless.core.names import StoredNames
from regretless.core.spelling import Written
from regretless.core.strategy import Rows, Strategy
from regretless.support.errors import InputError

_KEYS_LOOKED_AT = 1000


def goes_by_memory(strategy: Strategy) -> bool:
    """A file or a pickle may not say. Then views that read as memories are refused, as they may be the game's own."""
    if (policy := strategy._policy) and not isinstance(policy.layout.names, StoredNames):
        return policy.layout.names._remembers
    views = [view for table in strategy._tables for view in _some_views(table)]
    lengths = {len(view) if isinstance(view, tuple) else 0 for view in views}
    if all(length % 2 for length in lengths) and lengths > {1}:
        raise InputError("The strategy's views look like those of rl.remembering, so give its game too.")
    return False


def _some_views(table: Rows) -> list[Any]:
    views = list(islice(table, _KEYS_LOOKED_AT))
    return [next(iter(parsed(str(view))), view) for view in views] if isinstance(table, Written) else views
