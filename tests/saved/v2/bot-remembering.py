"""A bot that regretless has written. It needs nothing but Python 3.8 or later.

    new_game()
    action = choose(player, view, actions)

Players count from 0. `view` is what the game's view() gives, and `actions` are the legal ones. At a view that is not in
the table the bot plays uniformly. If REMEMBERS is true, call new_game() before each game, and choose() at every one of
the bot's turns, even where there is only one action.
"""

from __future__ import annotations

import bisect
import dataclasses
import enum
import json
import random
import struct
from collections.abc import Mapping, Sequence
from typing import Any

# "tables" has one for each player, or one for all. A row's name is its view's key, or in a bot that remembers, the
# numbers of all its views and actions so far. Rows are sorted by name, in blocks, so that loading decodes none:
#   firsts  the first name of each block
#   names   a line for each row: how many characters its name shares with the one before, a space, and the rest
#   mixes   a line for each row: "3:25 7" gives action number 3 a weight of 25, and 7 what is left of "total"
_DATA = json.loads('{"remembers":true,"total":10000,"numbers":{"\\"tails\\"":0,"[]":1,"\\"heads\\"":2},"tables":[{"firsts":["1"],"names":["0 1\\n1  0 0\\n4 2"],"mixes":["0\\n2\\n0"]},{"firsts":["1"],"names":["0 1\\n1  0 0\\n4 2"],"mixes":["0\\n2\\n0"]}]}')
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
    if not actions:
        raise ValueError(f"There are no actions to choose from at view {view!r}.")
    listed = _weights(player, view)
    weights = [listed.get(_number(action), 0) for action in actions]
    total = sum(weights)
    return [weight / total if total else 1 / len(weights) for weight in weights]


def knows(player: int, view: Any) -> bool:
    """Whether the table has the view. It lacks those at which the strategy plays uniformly anyway."""
    return bool(_weights(player, view))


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


def _weights(player: int, view: Any) -> dict[str, int]:
    """A row's, by the numbers of its actions. It is empty if the table has no such row."""
    tables = _DATA["tables"]
    if len(tables) > 1 and player not in range(len(tables)):
        raise ValueError(f"The players are 0 to {len(tables) - 1}, not {player!r}.")
    table, name = tables[player if len(tables) > 1 else 0], _row_name(player, view)
    block, found = bisect.bisect(table["firsts"], name) - 1, ""
    for place, line in enumerate(table["names"][block].split("\n") if block >= 0 else ()):
        shared, _, rest = line.partition(" ")
        found = found[: int(shared)] + rest
        if found == name:
            *others, last = table["mixes"][block].split("\n")[place].split()
            weights = {number: int(weight) for number, weight in (pair.split(":") for pair in others)}
            return {**weights, last: _DATA["total"] - sum(weights.values())}
    return {}


def _number(value: Any) -> str:
    return str(_DATA["numbers"].get(key(value), "?"))


def _row_name(player: int, view: Any) -> str:
    return _memories.get(player, "") + _number(view) if REMEMBERS else key(view)
