"""Setting a postflop spot up: the form's fields, its ranges, and the size of what it describes."""

from typing import Any

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASS_SIZES, parse_cards
from regretless.cards.ranges import Range
from regretless.formats.spots import checked_spot
from regretless.games.postflop.game import OPTIONS, plain_options, spot_of
from regretless.games.postflop.locks import Tendency, split_locks
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.outline import needs_of, size_rows, top_of_tree
from regretless.web.fields import Fields
from regretless.web.workspace import Call, Part

EXAMPLE = {
    "board": "Td9d6hQc",
    "oop": "66+,A8s+,A5s-A4s,K9s+,QTs+,JTs,T8s+,97s+,86s+,76s,AJo+,KQo",
    "ip": "QQ-22,AQs-A2s,K9s+,Q9s+,J9s+,T8s+,98s,87s,76s,65s,AQo-ATo,KJo+",
    "pot": 200,
    "stack": 900,
    "bets": "50%, 100%",
}
_NOT_IN_THE_FORM = ("locks", "symmetry")
_FIELDS = [name for name in OPTIONS if name not in _NOT_IN_THE_FORM]
_LINES = ("add_lines", "remove_lines")  # one on each line
_TREE_LINES = 200


class SpotForm(Part):
    """It starts from `options`, which may lack some. Their locks stay here, since an array of them is not text."""

    def __init__(self, options: dict[str, Any], threads: int) -> None:
        self._threads = threads
        self._locks, self._tendencies = split_locks(options.get("locks"))
        self._symmetry = options.get("symmetry", True)
        stated = {name: value for name, value in options.items() if value is not None and name != "locks"}
        needed = {name: EXAMPLE[name] for name in ("board", "oop", "ip", "pot", "stack") if name not in stated}
        plain = plain_options(OPTIONS | needed | stated)
        self.first_draft: dict[str, Any] = {name: _as_text(plain.get(name)) for name in _FIELDS}
        self.first_draft |= dict.fromkeys(needed, "")
        self.first_draft |= {"keep_locks": True, "target_pct": "0.1", "seconds": ""}

    def calls(self) -> dict[str, Call]:
        return {"range": _range, "board": lambda fields: parse_cards(fields.text("text")), "size": self._size}

    def shown(self) -> dict[str, Any]:
        return {"locks": len(self._locks) + len(self._tendencies)}

    def spot(self, fields: Fields) -> tuple[BuiltInGame, tuple[Tendency, ...]]:
        """Its ranges are read as ranges alone, where those of `rl.postflop` may name files."""
        options: dict[str, Any] = fields.filled_in(_FIELDS)
        options |= {name: options[name].splitlines() for name in _LINES if name in options}
        locks, tendencies = (self._locks, self._tendencies) if fields.flag("keep_locks") else ((), ())
        return checked_spot(options | {"locks": locks, "symmetry": self._symmetry}), tendencies

    def _size(self, fields: Fields) -> dict[str, Any]:
        game, _ = self.spot(fields)
        needs = needs_of(game, effort_of(fields), self._threads)
        tree, is_whole = top_of_tree(spot_of(game), _TREE_LINES)
        rows = size_rows(needs, self._threads)
        return {"rows": rows, "notes": needs["notes"], "tree": tree, "isWhole": is_whole}


def effort_of(fields: Fields) -> Effort:
    return Effort.checked(fields.number("target_pct"), seconds=fields.number("seconds"))


def _range(fields: Fields) -> dict[str, Any]:
    hands = Range(fields.text("text") or np.zeros(len(CLASS_OF_HAND)))
    weights = np.bincount(CLASS_OF_HAND, hands.weights) / CLASS_SIZES
    return {"text": str(hands), "weights": weights.tolist(), "combinations": hands.combinations}


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(map(_as_text, value))
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)
