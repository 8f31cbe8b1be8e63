"""Hands chosen by category, by range, or by both: `top pair+, flush draw, AK with gutshot`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.cards.categories import DRAWS, MADE_HANDS, categories
from regretless.cards.deck import HAND_MASKS, plain_text
from regretless.cards.range_reading import read_range
from regretless.support.arrays import Flags
from regretless.support.errors import InputError, unknown


def _span(names: tuple[str, ...], first: str, last: str) -> tuple[str, ...]:
    return names[names.index(first) : names.index(last) + 1]


_NAMES: dict[str, tuple[str, ...]] = {name: (name,) for name in (*MADE_HANDS, *DRAWS)} | {
    "top pair": _span(MADE_HANDS, "top pair top kicker", "top pair weak kicker"),
    "underpair": ("high underpair", "middle underpair", "low underpair"),
    "pair": _span(MADE_HANDS, "overpair", "low underpair"),
    "no pair": _span(MADE_HANDS, "ace high", "nothing"),
    "flush draw": _span(DRAWS, "combo draw", "low flush draw"),
    "straight draw": ("combo draw", "open-ended", "gutshot"),
    "draw": _span(DRAWS, "combo draw", "gutshot"),
}
_SHORT = {"tptk": "top pair top kicker", "oesd": "open-ended", "fd": "flush draw", "nfd": "nut flush draw"}
_SHORT |= {"bdfd": "backdoor flush draw", "2nd pair": "second pair", "3rd pair": "third pair"}
_JOINT = re.compile(r"(&|\bwith(?:out)?\b)", re.IGNORECASE)
_WORD = re.compile(r"[a-z]*[befgilmnpruvwyz][a-z]{2,}", re.IGNORECASE)  # which no hand's name has


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


_SPELLINGS = {
    _squeezed(spelling) + plural: _NAMES[name]
    for spelling, name in ({name: name for name in _NAMES} | _SHORT).items()
    for plural in ("", "s", "es")
}


class Selection(NamedTuple):
    """The hands that meet all the conditions of any one item. A condition is some categories, or a range."""

    items: tuple[tuple[tuple[str, ...] | Flags, ...], ...]

    @property
    def ranges(self) -> list[Flags]:
        """All that could treat suits unalike, since categories do not."""
        return [one for item in self.items for one in item if not isinstance(one, tuple)]

    def on(self, board: Sequence[int]) -> Flags:
        """For each of the 1,326 hands. None has a card of the board."""
        chosen = [np.logical_and.reduce([_meeting(one, board) for one in item]) for item in self.items]
        return np.asarray(np.logical_or.reduce(chosen) & (HAND_MASKS & np.uint64(sum(1 << c for c in board)) == 0))


def _meeting(condition: tuple[str, ...] | Flags, board: Sequence[int]) -> Flags:
    if not isinstance(condition, tuple):
        return condition
    made, draw = categories(board)
    names, places = (MADE_HANDS, made) if condition[0] in MADE_HANDS else (DRAWS, draw)
    return np.asarray(np.array([name in condition for name in names])[places])


@lru_cache(64)
def read_selection(text: str) -> Selection:
    items = [_JOINT.split(item) for item in plain_text(text).split(",") if item.strip()]
    if not any(item[1:] or _categories_named(item[0]) for item in items):
        return Selection(((_range(text),),))
    return Selection(tuple(tuple(map(_condition, item[::2], ["with", *item[1::2]])) for item in items))


def _condition(text: str, joint: str) -> tuple[str, ...] | Flags:
    is_negated = joint.lower() == "without"
    if names := _categories_named(text):
        listed = MADE_HANDS if names[0] in MADE_HANDS else DRAWS
        if not (names := tuple(name for name in listed if (name in names) != is_negated)):
            raise InputError(f"Every hand is {text.strip()}, so none is without it.")
        return names
    if text.strip().startswith(("!", "-")) or not (hands := _range(text)).any():
        raise InputError(f"Beside a category, {text.strip()!r} takes no hand out. Write as in 'top pair without AQ'.")
    return ~hands if is_negated else hands


def _categories_named(text: str) -> tuple[str, ...]:
    """Empty if it names none. With a +, also all that are listed above them."""
    spelled = _squeezed(text)
    names = _SPELLINGS.get(spelled.removesuffix("+"), ())
    if names and spelled.endswith("+"):
        listed = MADE_HANDS if names[0] in MADE_HANDS else DRAWS
        return listed[: listed.index(names[-1]) + 1]
    return names


def _range(text: str) -> Flags:
    try:
        return read_range(text) > 0
    except InputError:
        if worded := [item.strip() for item in text.split(",") if _WORD.search(item)]:
            raise unknown("category", worded[0], _NAMES) from None
        raise
