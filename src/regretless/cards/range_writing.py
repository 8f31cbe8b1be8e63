"""Writes a range as short text."""

from collections.abc import Iterable, Iterator
from itertools import combinations, groupby

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASSES, HANDS, class_name, format_cards
from regretless.support.arrays import Floats

_MEMBERS = {name: np.flatnonzero(index == CLASS_OF_HAND)[::-1] for index, name in enumerate(CLASSES)}


def pio_text(weights: Floats, plus: bool = False) -> str:
    """Such as `AA-QQ,AKs:0.5`. With `plus`, a span that reaches the top of its line is written as in `QQ+`."""
    return _joined(_items(weights, plus))


def listed_text(weights: Floats) -> str:
    """As PioSolver writes a range: no spans, the pairs first, and `AK` where AKs and AKo have one weight."""
    even, ranks = _even_classes(weights), range(12, -1, -1)
    items: list[tuple[str, float]] = []
    for high, low in [*zip(ranks, ranks, strict=True), *combinations(ranks, 2)]:
        suited, offsuit = (class_name(high, low, kind) for kind in "so")  # one and the same, for a pair
        if suited in even and even[suited] == even.get(offsuit):
            items.append((class_name(high, low, ""), even[suited]))
        else:
            for name in dict.fromkeys((suited, offsuit)):
                items += [(name, even[name])] if name in even else _single_hands(name, weights)
    return _joined((item, weight) for item, weight in items if weight)


def weights_text(weights: Floats) -> str:
    """All 1,326, as PioSolver's `set_range` takes them."""
    return " ".join(map(_plain, weights + 0.0))


def gto_plus_text(weights: Floats) -> str:
    """Such as `AA-QQ,[50]AKs[/50]`, with the heaviest hands first."""
    groups: dict[str, list[str]] = {}
    for item, weight in sorted(_items(weights, plus=False), key=lambda pair: -pair[1]):
        groups.setdefault(_plain(100 * weight), []).append(item)
    return ",".join(
        ",".join(items) if percent == "100" else f"[{percent}]{','.join(items)}[/{percent}]"
        for percent, items in groups.items()
    )


def _joined(items: Iterable[tuple[str, float]]) -> str:
    return ",".join(item if weight == 1 else f"{item}:{_plain(weight)}" for item, weight in items)


def _even_classes(weights: Floats) -> dict[str, float]:
    """The weight of each class whose hands all have the same."""
    return {name: float(weights[hands[0]]) for name, hands in _MEMBERS.items() if not np.ptp(weights[hands])}


def _single_hands(name: str, weights: Floats) -> list[tuple[str, float]]:
    return [(format_cards(HANDS[hand]), float(weights[hand])) for hand in _MEMBERS[name] if weights[hand]]


def _plain(number: float) -> str:
    return np.format_float_positional(number, 12, fractional=False, trim="-")


def _items(weights: Floats, plus: bool) -> Iterator[tuple[str, float]]:
    """Spans of classes that all have one weight, and the single hands of any class whose weights differ."""
    even = _even_classes(weights)
    # A span lies along one line: the pairs, or one high card's suited or offsuit hands.
    lines = [[class_name(rank, rank, "") for rank in range(12, -1, -1)]]
    lines += [
        [class_name(high, low, kind) for low in range(high - 1, -1, -1)] for high in range(12, 0, -1) for kind in "so"
    ]
    for line in lines:
        for weight, (*span,) in groupby(line, even.get):
            if weight is None:
                yield from (hand for name in span for hand in _single_hands(name, weights))
            elif weight and len(span) == 1:
                yield span[0], weight
            elif weight:
                yield f"{span[-1]}+" if plus and span[0] == line[0] else f"{span[0]}-{span[-1]}", weight
