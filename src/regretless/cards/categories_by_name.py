"""Hands chosen by category, by range, or by both: `top pair+, flush draw, AK with gutshot`."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from regretless.cards.categories import DRAWS, MADE_HANDS, categories
from regretless.cards.deck import HANDS, is_live, plain_text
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
_SHORT |= {"bdfd": "backdoor flush draw", "2nd pair": "second pair", "middle pair": "second pair"}
_SHORT |= {"3rd pair": "third pair", "open-ender": "open-ended"}
_JOINT = re.compile(r"(&|\bwith(?:out)?\b)", re.IGNORECASE)
_WORD = re.compile(r"[a-z]*[befgilmnpruvwyz][a-z]{2,}", re.IGNORECASE)  # which no hand's name has


def _squeezed(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


_SPELLINGS = {
    _squeezed(spelling) + plural: _NAMES[name]
    for spelling, name in ({name: name for name in _NAMES} | _SHORT).items()
    for plural in ("", "s", "es")
}


Test: TypeAlias = Callable[[Sequence[int]], Flags]  # from a board to the hands that pass


def _in_categories(names: tuple[str, ...], board: Sequence[int]) -> Flags:
    made, draw = categories(board)
    listed, places = (MADE_HANDS, made) if names[0] in MADE_HANDS else (DRAWS, draw)
    return np.asarray(np.array([name in names for name in listed])[places])


def _bottom_pair(board: Sequence[int]) -> Flags:
    has_lowest = np.isin(HANDS // 4, min(board) // 4).any(axis=1)
    return np.asarray(_in_categories(("second pair", "third pair", "low pair"), board) & has_lowest)


def _overcards(board: Sequence[int]) -> Flags:
    return np.asarray(_in_categories(_NAMES["no pair"], board) & (HANDS.min(axis=1) // 4 > max(board) // 4))


def _air(board: Sequence[int]) -> Flags:
    return np.asarray(_in_categories(_NAMES["no pair"], board) & ~_in_categories(_NAMES["draw"], board))


_ACROSS_ROWS = {"bottom pair": _bottom_pair, "overcards": _overcards, "air": _air}


class Selection(NamedTuple):
    """The hands that pass all the tests of any one item. Each test comes with whether it is to pass or to fail."""

    items: tuple[tuple[tuple[Test, bool], ...], ...]
    ranges: tuple[Flags, ...]  # those that it names: all that could treat suits unalike, since categories do not

    def on(self, board: Sequence[int]) -> Flags:
        """For each of the 1,326 hands. None has a card of the board."""
        chosen = [np.logical_and.reduce([test(board) == passes for test, passes in item]) for item in self.items]
        return np.asarray(np.logical_or.reduce(chosen) & is_live(board))


@lru_cache(64)
def read_selection(text: str) -> Selection:
    items = [_JOINT.split(item) for item in plain_text(text).split(",") if item.strip()]
    has_note = "#" in text or "//" in text  # in which a range may have any words
    is_one_range = has_note or not any(item[1:] or _category_test(item[0]) for item in items)
    ranges: list[Flags] = []

    def test_for(part: str) -> Test:
        if test := _category_test(part):
            return test
        is_negated = not is_one_range and part.strip().startswith(("!", "-"))
        if is_negated or not ((hands := _range(part)).any() or is_one_range):
            raise InputError(f"Beside a category, {part.strip()!r} takes no hand out. Write 'top pair without AQ'.")
        ranges.append(hands)
        return lambda board: hands

    found = []
    for item in [[text]] if is_one_range else items:
        passes = [True, *(joint.lower() != "without" for joint in item[1::2])]
        found.append(tuple(zip(map(test_for, item[::2]), passes, strict=True)))
    return Selection(tuple(found), tuple(ranges))


def _category_test(text: str) -> Test | None:
    """With a +, it also passes all that is listed above them."""
    spelled = _squeezed(text)
    if not (names := _SPELLINGS.get(spelled.removesuffix("+"))):
        return next((test for name, test in _ACROSS_ROWS.items() if _squeezed(name) == spelled), None)
    if spelled.endswith("+"):
        listed = MADE_HANDS if names[0] in MADE_HANDS else DRAWS
        names = listed[: listed.index(names[-1]) + 1]
    return partial(_in_categories, names)


def _range(text: str) -> Flags:
    try:
        return read_range(text) > 0
    except InputError:
        if worded := [item.strip() for item in text.split(",") if _WORD.search(item)]:
            raise unknown("category", worded[0], [*_NAMES, *_ACROSS_ROWS]) from None
        raise
