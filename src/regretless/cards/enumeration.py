"""Several ranges' exact shares of the pot, where that is quick."""

import numpy as np

from regretless.cards.deck import HANDS, hand_index
from regretless.cards.showdowns import BOARDS_AT_ONCE, Completions, EveryDeal
from regretless.support.arrays import Floats
from regretless.support.errors import InputError

# Work is counted, not timed, so that every machine gives the same answer. A unit takes about a nanosecond.
_MOST_WORK = 1.5e9
_MOST_LOOKS = 200_000_000  # at a hand, to see whether it fits a deal
# The work of each step: once for a block of boards, and then for each board.
_EVALUATING = 0, 3  # a hand
_INNER_HAND = 15, 3  # dealing one to any seat but the last
_LAST_HAND = 4, 0.25
_LAST_WEIGHT = 8, 1.5  # adding up the last seat's hands of one weight


def exact_shares(weights: Floats, board: list[int], held: list[int]) -> Floats | None:
    """None if it is too slow. `weights` is [seat][hand], narrowest range first. Every deal has the cards `held`."""
    completions, deals = Completions(board, held, _kinds_of_suit(weights, board)), EveryDeal(weights)
    boards, counts = completions.boards, completions.counts.astype(np.float64)
    blocks = range(0, len(boards), BOARDS_AT_ONCE)
    evaluating, inner_hand, last_weight, last_hand = (
        once * len(blocks) + each * len(boards) for once, each in (_EVALUATING, _INNER_HAND, _LAST_WEIGHT, _LAST_HAND)
    )
    if (ways := deals.count(int(_MOST_WORK / last_hand), _MOST_LOOKS)) is None:
        return None
    if not ways[-1]:
        raise InputError("No deal is possible: whichever hands the ranges hold, two of them share a card.")
    sizes = np.count_nonzero(weights, axis=1)
    work = evaluating * sizes.sum() + inner_hand * sum(ways[:-1]) + last_hand * ways[-1]
    work += last_weight * ways[-2] * np.count_nonzero(np.unique(weights[-1]))
    work += len(blocks) * (sizes[1:] @ ways[:-1])  # the looks
    if work > _MOST_WORK:
        return None
    pots = np.zeros(len(weights))
    for start in blocks:
        pots += deals.pots(boards[start : start + BOARDS_AT_ONCE], counts[start : start + BOARDS_AT_ONCE])
    if pots.sum() < 1e-280:
        raise InputError("Every possible deal needs hands whose weights are too small to multiply. Raise them.")
    return np.asarray(pots / pots.sum())


def _kinds_of_suit(weights: Floats, board: list[int]) -> list[int]:
    """For each suit, the first that can be swapped with it and leave the board and every range as they are."""

    def can_swap(one: int, other: int) -> bool:
        suits = np.arange(4)
        suits[[one, other]] = other, one
        renamed = np.arange(52) // 4 * 4 + np.tile(suits, 13)
        return set(renamed[board]) == set(board) and np.array_equal(weights[:, hand_index(*renamed[HANDS.T])], weights)

    return [next(first for first in range(suit + 1) if can_swap(first, suit)) for suit in range(4)]
