"""How strong a poker hand is."""

from bisect import bisect_left
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regretless.cards.deck import CardsLike, parse_cards
from regretless.cards.evaluator import evaluate_rows
from regretless.support.checks import whole_number
from regretless.support.errors import InputError

_STRENGTHS_IN = {
    "high card": 1277,
    "pair": 2860,
    "two pair": 858,
    "three of a kind": 858,
    "straight": 10,
    "flush": 1277,
    "full house": 156,
    "four of a kind": 156,
    "straight flush": 10,
}
_BEST_OF = list(accumulate(_STRENGTHS_IN.values()))


def evaluate(cards: CardsLike | NDArray[Any]) -> Any:
    """The strength of the best five-card hand among some cards.

    Parameters
    ----------
    cards
        Five to seven different cards, as `parse_cards` reads them. Or an array of cards' numbers with many hands
        along its last axis, which is fastest as `uint8`.

    Returns
    -------
    strength
        From 1 (7-5-4-3-2) to 7462 (a royal flush); the higher wins. Many hands give an array, less the last axis.
    """
    is_batch = isinstance(cards, np.ndarray) and cards.ndim > 1
    hands = card_array(cards if is_batch else parse_cards(cards))
    if not 5 <= hands.shape[-1] <= 7:
        raise InputError(f"A hand has five to seven cards, not {hands.shape[-1]}.")
    rows = hands.reshape(-1, hands.shape[-1])
    strengths = np.empty(len(rows), np.uint16)
    if (fault := evaluate_rows(rows, strengths)) >= 0:
        raise InputError(f"Hand {fault}, {rows[fault].tolist()}, is not of different cards from 0 to 51.")
    return strengths.reshape(hands.shape[:-1]) if is_batch else int(strengths[0])


def category(strength: int) -> str:
    """The kind of hand that has a strength.

    Parameters
    ----------
    strength
        From 1 to 7462, as `evaluate` gives it.

    Returns
    -------
    name
        "high card", "pair", "two pair", "three of a kind", "straight", "flush", "full house", "four of a kind" or
        "straight flush".
    """
    return list(_STRENGTHS_IN)[bisect_left(_BEST_OF, whole_number("strength", strength, 1, _BEST_OF[-1]))]


def weakest(kind: str) -> int:
    """The lowest strength of a kind of hand, as `category` names it."""
    return _BEST_OF[list(_STRENGTHS_IN).index(kind)] - _STRENGTHS_IN[kind] + 1


def card_array(cards: Any) -> NDArray[np.uint8]:
    """Bytes for a kernel, which does the remaining checks."""
    array = np.asarray(cards)
    fits = array.dtype == np.uint8 or not array.size
    if not fits and (array.dtype.kind not in "iu" or not 0 <= array.min() <= array.max() <= 51):
        raise InputError("An array of cards must hold whole numbers from 0 to 51.")
    return np.ascontiguousarray(array, np.uint8)
