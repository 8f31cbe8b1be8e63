"""A bot that regretless has written. It needs nothing but Python 3.8 or later.

    new_game()
    action = choose(player, view, actions)

Players count from 0. `view` is what the game's view() gives, and `actions` are the legal ones. At a view that is not in
the table the bot plays uniformly. If REMEMBERS is true, call new_game() before each game, and choose() at every one of
the bot's turns, even where there is only one action.
"""

from __future__ import annotations

import dataclasses
import enum
import json
import random
import struct
from collections.abc import Mapping, Sequence
from typing import Any

# "tables" has one for each player, or one for all. A row's name is its view's key, or in a bot that remembers, the
# numbers of all its views and actions so far. "3:250 7:750" gives weights to the actions numbered 3 and 7.
_DATA = json.loads('{"remembers": false, "numbers": {}, "tables": [{}]}')
REMEMBERS: bool = _DATA["remembers"]

_memories: dict[int, str] = {}


def new_game() -> None:
    """Forget the last game."""
    _memories.clear()


def choose(player: int, view: Any, actions: Sequence[Any], rng: random.Random | None = None) -> Any:
    """Draw one of the actions."""
    actions = list(actions)
    action = (rng or random).choices(actions, probabilities(player, view, actions))[0]
    if REMEMBERS:
        _memories[player] = f"{_row_name(player, view)} {_number(action)} "
    return action


def probabilities(player: int, view: Any, actions: Sequence[Any]) -> list[float]:
    """That of each action. Unlike choose(), it adds nothing to what the bot remembers."""
    tables = _DATA["tables"]
    if not actions:
        raise ValueError(f"There are no actions to choose from at view {view!r}.")
    if len(tables) > 1 and player not in range(len(tables)):
        raise ValueError(f"The players are 0 to {len(tables) - 1}, not {player!r}.")
    row = tables[player if len(tables) > 1 else 0].get(_row_name(player, view), "")
    listed = dict(pair.split(":") for pair in row.split())
    weights = [int(listed.get(_number(action), 0)) for action in actions]
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def key(value: Any) -> str:
    """The text that a view or an action is looked up by. Equal values have one key, in JavaScript too."""
    if isinstance(value, enum.Enum):
        stands_for_its_value = isinstance(value, (int, str, float, bytes, enum.Flag))
        return key(value.value if stands_for_its_value else value.name)
    if value is None or isinstance(value, str):
        return json.dumps(value)
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    if isinstance(value, (tuple, list)):
        return f"[{','.join(map(key, value))}]"
    if isinstance(value, (set, frozenset, Mapping)):
        return f"{{{','.join(sorted(map(key, value.items() if isinstance(value, Mapping) else value)))}}}"
    if isinstance(value, float):
        return f"f{struct.pack('>d', value).hex()}"
    if isinstance(value, bytes):
        return f"b{value.hex()}"
    if dataclasses.is_dataclass(value):
        compared = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
        return key([type(value).__name__, *compared])
    if getattr(value, "shape", None) == ():  # a NumPy scalar
        return key(value.item())
    raise TypeError(f"{value!r} cannot be a view or an action.")


def _number(value: Any) -> str:
    return str(_DATA["numbers"].get(key(value), "?"))


def _row_name(player: int, view: Any) -> str:
    return _memories.get(player, "") + _number(view) if REMEMBERS else key(view)
