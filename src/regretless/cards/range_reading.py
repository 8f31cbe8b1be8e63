"""Reads ranges in the notations that poker tools paste."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASSES, RANKS, class_name, hand_index, parse_cards
from regretless.cards.hand_orders import reordered
from regretless.cards.range_layouts import bare_weights, lines_of, listed_items, table_rows
from regretless.cards.top_hands import is_share, refuse_stray_weights, top_hands
from regretless.support.arrays import Floats
from regretless.support.errors import InputError
from regretless.support.numerals import read_number, readings
from regretless.support.warning import warn_caller

_CLASS_SPELLINGS = {
    RANKS[one] + RANKS[other] + kind.upper(): (max(one, other), min(one, other), kind)
    for one, other, kind in product(range(13), range(13), ("", "s", "o"))
}
_PAIR_OF_CARDS = re.compile(f"([{RANKS}][CDHS]){{2}}")
_ANY_KICKER = re.compile(f"([{RANKS[1:]}])X([SO]?)(\\+?)")
_WEIGHTED = re.compile(r"([^:@]*)([:@]?)(.*)")
_MEMBERS = {name: np.flatnonzero(number == CLASS_OF_HAND).tolist() for number, name in enumerate(CLASSES)}
_EXAMPLES = "Write hands such as AA, AKs, 77+, A5s-A2s, AhKh or AQo:0.5."
_HINTS = {  # by what an item that is no hand looks like
    r".*\.[a-z]{3}": "A range's file can go to a spot or a command. Here, give its text.",
    r"(?:top|best)[\d.]*|[^=*(]*%.*": "Write the best hands as 15%, top 12.5% or 5%-20%, and a weight as AQo:50%.",
    r"[\d.]+|.*[=*(].*": "A weight follows a colon, as in AQo:0.5. A table's line has just a hand and its weight.",
    r"[!-].*": "Hands cannot be taken out. Give them the weight 0 first, as in AA:0, 77+.",
    r"(?:10|[2-9tjqka])[cdhs]": "Write a hand's two cards together, as in AhKh.",
    r"[2-9tjqka]{4}|(?:[2-9tjqka][cdhs]){3,}": "A hand has two cards, and commas or spaces part hands.",
    r"[^\W\d]{3,}\W*": f"{_EXAMPLES} A title or a note starts with #.",
}


def read_range(text: str, order: object = None) -> Floats:
    """A weight for each hand. Where a hand is named twice, the first mention wins. `order` is that of bare weights."""
    lines = lines_of(text)
    if cells := bare_weights(lines):
        return reordered(np.array([_weight(cell, cell, percent=False) for cell in cells]), order)
    if rows := table_rows(lines):
        return _gathered((hands, _weight(weight, f"{hands} {weight}", percent=False)) for hands, weight in rows)
    if not (items := listed_items(lines)):
        if "#Range" in text:
            raise InputError("This is a PioSolver tree, not a range. Give what follows #Range0# or #Range1# in it.")
        raise InputError(f"The range is empty{', but for comments' * ('#' in text)}. {_EXAMPLES}")
    if _starts_with_its_size(items):
        return _gathered(_weighted(items[1:] or ["any"]))
    refuse_stray_weights(lines, items)
    weights = _gathered(_weighted(items))
    if _may_be_a_title(lines, items):
        warn_caller(
            f"{items[0]!r} is read as the best hands, and the list is added to them. If it is only a title or the "
            "list's size, take it out."
        )
    return weights


def _starts_with_its_size(items: list[str]) -> bool:
    """HRC and Equilab put the list's share of all hands before it. Where the figure fits, that is all it is."""
    share = read_number(items[0]) if items[0].endswith("%") else None
    if share is None or (listed := _plain_list(items[1:] or ["any"])) is None or abs(listed.mean() - share) > 0.0051:
        return False
    if 0.01 <= share <= 1 and is_share(items[0]) and listed[_hands(items[0])].mean() < 0.25:
        warn_caller(f"{items[0]} is read as the size of the list after it. For the best hands, write top {items[0]}.")
    return True


def _may_be_a_title(lines: list[str], items: list[str]) -> bool:
    """Whether a share, bare or on a line of its own, comes before a list that has most of its hands."""
    if not is_share(items[0]) or not (items[0] == lines[0] or read_number(items[0])):
        return False
    listed = _plain_list(items[1:])
    return listed is not None and bool(listed[_hands(items[0])].mean() > 0.6)


def _plain_list(items: list[str]) -> Floats | None:
    """The weights of items among which there is no share. None if there is one."""
    weighted = list(_weighted(items))
    return None if any(is_share(hands) for hands, _ in weighted) else _gathered(weighted, warns=False)


def is_bare_weights(text: str) -> bool:
    return len(text) > 2 * 168 and bare_weights(lines_of(text)) is not None  # they are at least 169


def _gathered(weighted: Iterable[tuple[str, float]], warns: bool = True) -> Floats:
    found: dict[int, float] = {}
    overruled = []
    for token, weight in dict.fromkeys(weighted):
        hands = dict.fromkeys(_hands(token), weight)
        if again := {hand: found[hand] for hand in hands.keys() & found.keys()}:
            overruled += [token] * (set(again.values()) != {weight} and not is_share(token))  # as in 5%, 20%:0.5
        found |= hands | again
    if overruled and warns:
        warn_caller(f"Hands in {', '.join(overruled[:5])} were named earlier with another weight, which they keep.")
    weights = np.zeros(1326)
    weights[np.fromiter(found, np.intp)] = np.fromiter(found.values(), np.float64)
    return weights


def _weighted(tokens: list[str]) -> Iterator[tuple[str, float]]:
    """Each item's hands as text, and their weight."""
    opened = ""  # the bracket of the group that is open, if any
    group_weight = 1.0
    for token in tokens:
        inside = token[1:-1].replace(" ", "")
        if token in "[]":
            raise InputError(f"A bracket {token} has no partner. Write a group as [50]AA,KK[/50].")
        if token[0] != "[":
            hands, mark, written = _WEIGHTED.findall(token)[0]
            if mark and opened:
                raise InputError(f"{token!r} has a weight of its own inside {opened}. Give it only one.")
            _hands(hands or token)  # a title such as `BTN: open` is no hand, whatever follows it
            weight = _weight(written, token, percent=mark == "@") if mark else group_weight
            if mark == "@" and 0 < weight < 0.01 and "%" not in written:
                raise InputError(f"After @ comes a percentage. Write {token}%, or {hands}:{written} for a fraction.")
            yield hands, weight
        elif not inside.startswith("/"):
            if opened:
                raise InputError(f"{token} begins before {opened} is closed.")
            opened = token
            group_weight = _weight(inside, token, percent=True)
        elif not opened or (inside != "/" and _weight(inside[1:], token, percent=True) != group_weight):
            raise InputError(f"{token} does not close {opened or 'anything'}.")
        else:
            opened = ""
            group_weight = 1.0
    if opened:
        raise InputError(f"{opened} is never closed. End it with [/{opened[1:]}.")


def _weight(text: str, token: str, percent: bool) -> float:
    """`text` as a fraction. It is a percentage with `percent` or a % sign. An error quotes `token`."""
    for weight in readings(text + "%" * (percent and "%" not in text)).values():
        if 0 <= weight <= 1:
            return weight + 0.0
    right = "a percentage from 0 to 100" if percent else "from 0 to 1, or a percentage such as 50%"
    raise InputError(f"The weight in {token[:40]!r} must be {right}.")


@lru_cache(maxsize=2048)
def _hands(token: str) -> Sequence[int]:
    """The places in HANDS of what one item names: a hand, a class, a span such as A5s-A2s, 77+, Kx or 15%."""
    item = token.upper().replace("10", "T")
    if item in ("ANY", "ALL", "RANDOM"):
        return range(1326)
    if best := top_hands(token):
        return best
    if _PAIR_OF_CARDS.fullmatch(item):
        if item[:2] == item[2:]:
            raise InputError(f"{token!r} has one card twice.")
        return [int(hand_index(*parse_cards(item)))]
    if any_kicker := _ANY_KICKER.fullmatch(item):  # a lower one: Kx is K2+, and Kx+ has Ax too
        lowest, suits, and_up = any_kicker.groups()
        highs = RANKS[RANKS.index(lowest) :] if and_up else lowest
        spans = (f"{high}2{suits}-{high}{RANKS[RANKS.index(high) - 1]}{suits}" for high in highs)
        return [hand for span in spans for hand in _hands(span)]
    start, dash, end = item.partition("-")
    high, low, kind = _class(start if dash else item.removesuffix("+"), token)
    other = _class(end, token) if dash else (high, low, kind)
    if not dash and item.endswith("+"):  # in pairs and connectors both cards climb; otherwise, the kicker
        other = (12, 12 - high + low, kind) if high - low < 2 else (high, high - 1, kind)
    same_gap = high - low == other[0] - other[1]
    same_high = high == other[0] and high not in (low, other[1])
    if kind != other[2] or not (same_gap or same_high):
        raise InputError(f"The ends of {token!r} must be alike: as in QQ-88, A5s-A2s or 98s-65s.")
    hands: list[int] = []
    for kicker in range(min(low, other[1]), max(low, other[1]) + 1):
        for suits in kind or "so":
            hands += _MEMBERS[class_name(kicker + high - low if same_gap else high, kicker, suits)]
    return hands


def _class(text: str, token: str) -> tuple[int, int, str]:
    """A class's high rank, low rank and kind: "s", "o", or "" for both."""
    if text not in _CLASS_SPELLINGS:
        raise _no_hand(token)
    if text[0] == text[1] and text[2:]:
        raise InputError(f"{token!r} is not a hand: a pair is neither suited nor offsuit. Write {text[:2]}.")
    return _CLASS_SPELLINGS[text]


def _no_hand(token: str) -> InputError:
    hints = (hint for form, hint in _HINTS.items() if re.fullmatch(form, token[-100:].lower()))
    return InputError(f"{token[:40]!r} is not a hand. {next(hints, _EXAMPLES)}")
