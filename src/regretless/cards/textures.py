"""The textures by which players group flops, and the cards that follow. docs/postflop-reports.md has the rules."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from regretless.cards.categories import straight_tops
from regretless.cards.deck import ranks_of
from regretless.support.arrays import Ints

_RANK_NAMES = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace"]
_ONE_RANK = 1 << np.arange(13)
_TWO_RANKS = (_ONE_RANK[:, None] | _ONE_RANK)[np.triu_indices(13)]  # that a hand can have


class Feature(NamedTuple):
    """One way to part boards into groups."""

    groups: Sequence[str]
    place: Callable[[Sequence[int]], int]  # of a board's group. Its newest card is last


def _straights(board: Sequence[int]) -> Ints:
    """The height of each hand's straight, by its ranks."""
    return np.asarray(straight_tops()[ranks_of(board) | _TWO_RANKS])


@cache
def _connectedness(ranks: int) -> int:
    held = ranks | _TWO_RANKS
    outs = (straight_tops()[held[:, None] | _ONE_RANK] > 0).sum(axis=1)
    return 0 if straight_tops()[held].any() else 1 if outs.max() > 1 else 2


def _height(board: Sequence[int]) -> int:
    *earlier, rank = (card // 4 for card in board)
    return 3 if rank in earlier else 0 if rank > max(earlier) else 2 if rank < min(earlier) else 1


def _flushes(board: Sequence[int]) -> int:
    suited = sum(card % 4 == board[-1] % 4 for card in board)
    return 0 if suited >= 3 else 1 if suited == 2 and len(board) < 5 else 2


FLOP_FEATURES = {
    "high card": Feature([f"{name} high" for name in _RANK_NAMES[::-1]], lambda flop: 12 - max(flop) // 4),
    "pairing": Feature(["unpaired", "paired", "trips"], lambda flop: 3 - ranks_of(flop).bit_count()),
    "suits": Feature(["rainbow", "two-tone", "monotone"], lambda flop: 3 - len({card % 4 for card in flop})),
    "connectedness": Feature(
        ["connected", "semi-connected", "disconnected"], lambda flop: _connectedness(ranks_of(flop))
    ),
}
CARD_FEATURES = {
    "height": Feature(["overcard", "middle card", "undercard", "pairs the board"], _height),
    "flushes": Feature(["flush card", "flush-draw card", "no flush card"], _flushes),
    "straights": Feature(
        ["straight card", "no straight card"],
        lambda board: int(np.count_nonzero(_straights(board)) == np.count_nonzero(_straights(board[:-1]))),
    ),
    "rank": Feature(_RANK_NAMES[::-1], lambda board: 12 - board[-1] // 4),
    "suit": Feature(["spades", "hearts", "diamonds", "clubs"], lambda board: 3 - board[-1] % 4),
}
FLOP_TEXTURE = tuple(FLOP_FEATURES)
CARD_TEXTURE = ("height", "flushes", "straights")
