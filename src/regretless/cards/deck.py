"""Cards and two-card hands, as numbers and as people write them. A card is 4 * rank + suit."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from regretless.support.arrays import Flags, Ints
from regretless.support.checks import iterated, whole_number
from regretless.support.errors import InputError, KindError

CardsLike: TypeAlias = str | Iterable[str | int]
RANKS, SUITS = "23456789TJQKA", "cdhs"
_EXPECTED = "cards such as 'Td9d6h'"
_CARD_OR_TYPO = re.compile(r"(10|[2-9TJQKA])([CDHS])|[^\s,;|/\[\]()-]{1,2}", re.IGNORECASE | re.ASCII)
_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤\u2013\u2014−", "cdhscdhs---", "\ufeff\ufe0e\ufe0f\u200b")

HANDS: NDArray[np.uint8] = np.column_stack(np.tril_indices(52, -1)).astype(np.uint8)
"""The 1,326 two-card hands, higher card first, in PioSolver's order: 2d2c, 2h2c, 2h2d, 2s2c, ..."""
HANDS.flags.writeable = False
HAND_MASKS = np.bitwise_or.reduce(np.uint64(1) << HANDS.astype(np.uint64), axis=1)


def class_name(high: int, low: int, kind: str) -> str:
    """Such as AKs, where `kind` is "s" or "o". A pair has no kind."""
    return RANKS[high] + RANKS[low] + (kind if high != low else "")


CLASSES = tuple(
    class_name(max(row, column), min(row, column), "s" if row > column else "o")
    for row in range(12, -1, -1)
    for column in range(12, -1, -1)
)
"""The 169 kinds of hand, as on the usual chart, row by row: AA, AKs, AQs, ..."""


def _classes_of_hands() -> Ints:
    """Each hand's place in CLASSES. Suited hands lie above the chart's diagonal."""
    high, low = 12 - HANDS.T.astype(int) // 4
    suited = HANDS[:, 0] % 4 == HANDS[:, 1] % 4
    return np.asarray(np.where(suited, 13 * high + low, 13 * low + high))


CLASS_OF_HAND = _classes_of_hands()
CLASS_OF_CARDS = np.zeros((52, 52), np.uint8)  # [card][card], in either order
CLASS_OF_CARDS[HANDS[:, 0], HANDS[:, 1]] = CLASS_OF_CARDS[HANDS[:, 1], HANDS[:, 0]] = CLASS_OF_HAND
CLASS_SIZES = np.bincount(CLASS_OF_HAND)
CHART_ORDER = np.lexsort((-np.arange(len(HANDS)), CLASS_OF_HAND))  # the hands, class by class and highest first
FIRST_OF_CLASS = np.unique(CLASS_OF_HAND, return_index=True)[1]


def hand_index(one: Any, other: Any) -> Any:
    """The place in HANDS of two different cards, or of two arrays of them."""
    high, low = np.maximum(one, other), np.minimum(one, other)
    return high * (high - 1) // 2 + low


def mask_of(cards: Iterable[int]) -> int:
    """A set of cards, with a bit for each."""
    return sum(1 << card for card in cards)


def cards_in(mask: int) -> list[int]:
    """Highest first."""
    return [card for card in range(51, -1, -1) if mask >> card & 1]


def ranks_of(cards: Iterable[int]) -> int:
    """The set of their ranks, with a bit for each."""
    return sum({1 << card // 4 for card in cards})


def is_live(cards: Iterable[int]) -> Flags:
    """For each of the 1,326 hands, whether it has none of the cards."""
    return np.asarray(HAND_MASKS & np.uint64(mask_of(cards)) == 0)


def plain_text(text: str) -> str:
    """Without the symbols and odd spaces that come with pasted text."""
    return unicodedata.normalize("NFKC", text).translate(_SYMBOLS)


def parse_cards(cards: CardsLike) -> list[int]:
    """Read cards as numbers.

    Parameters
    ----------
    cards
        Text such as `Td9d6h`, `Qc Th 8h`, `[Kh 4h Qc] [Kc]` or `Q♠10♥`, in any case, or a list of names or numbers.
        No card may come twice.

    Returns
    -------
    numbers
        4 * rank + suit for each card, in the order given. Ranks run from deuce (0) to ace, and suits are `cdhs`.
    """
    if isinstance(cards, bytes):
        raise KindError(f"Expected {_EXPECTED}, not {cards!r}.")
    numbers: list[int] = []
    for item in [cards] if isinstance(cards, str) else iterated(cards, _EXPECTED):
        for card in _read(item) if isinstance(item, str) else [whole_number("A card's number", item, 0, 51)]:
            if card in numbers:
                raise InputError(f"The card {format_cards([card])} is there twice.")
            numbers.append(card)
    return numbers


def parse_board(board: CardsLike) -> list[int]:
    """parse_cards(), for a flop, a turn, a river or no board at all."""
    cards = parse_cards(board)
    if len(cards) not in (0, 3, 4, 5):
        raise InputError(f"A board has 3, 4 or 5 cards, or none, but {format_cards(cards)} has {len(cards)}.")
    return cards


def format_cards(cards: Iterable[int]) -> str:
    """Write cards as text.

    Parameters
    ----------
    cards
        Numbers from 0 to 51, as `parse_cards` gives them.

    Returns
    -------
    text
        Such as `Td9d6h`, in the order given.
    """
    numbers = [whole_number("A card's number", card, 0, 51) for card in iterated(cards, "a list of cards' numbers")]
    return "".join(RANKS[card // 4] + SUITS[card % 4] for card in numbers)


def _read(text: str) -> Iterable[int]:
    for token in _CARD_OR_TYPO.finditer(plain_text(text)):
        if not token[1]:
            raise InputError(f"{token[0]!r} is not a card. Write a rank ({RANKS}) and a suit ({SUITS}), as in Td.")
        yield 4 * RANKS.index(token[1].upper().replace("10", "T")) + SUITS.index(token[2].lower())
