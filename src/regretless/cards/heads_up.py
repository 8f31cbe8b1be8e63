"""Exact all-in equity."""

import math
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from regretless.cards.deck import (
    CLASS_OF_HAND,
    CLASS_SIZES,
    FIRST_OF_CLASS,
    HAND_MASKS,
    HANDS,
    CardsLike,
    format_cards,
    hand_index,
    parse_board,
)
from regretless.cards.evaluator import Runouts
from regretless.cards.ranges import Range, RangeLike, check_unnamed_order
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import InputError

TABLE = Path(__file__).with_name("preflop.npz")  # written by scripts/preflop_table.py
BOARDS = math.comb(48, 5)
MOSTLY_BLOCKED = 1e-4  # where a hand leaves less of a range than this, subtracting what it blocks loses too many digits


def equity(one: RangeLike, other: RangeLike, board: CardsLike = "") -> tuple[float, float]:
    """Each range's exact share of the pot, over every deal and every run-out, with card removal.

    Parameters
    ----------
    one, other
        A `Range`, or the text or weights to make one from. A hand such as `AhKh` is a range too.
    board
        Three, four or five cards, as `parse_cards` reads them. By default there are none.

    Returns
    -------
    shares
        The shares of `one` and of `other`, which add up to 1. A tie counts half for each.
    """
    cards = parse_board(board)
    for name, hands in ("the first range", one), ("the second range", other):
        check_unnamed_order(name, hands, cards, 'Range(weights, "pio") or Range(weights, "openspiel")')
    own, theirs = (_live_weights(Range(hands), cards) for hands in (one, other))
    rows, columns = np.flatnonzero(own), np.flatnonzero(theirs)
    possible = (HAND_MASKS[rows, None] & HAND_MASKS[columns]) == 0
    # The share is wins / deals. A possible pair of hands weighs own[i] * theirs[j], and wins that times i's equity.
    left = np.einsum("rc,c->r", possible, theirs[columns])
    if not left.any():
        raise InputError("No deal is possible: every hand of one range shares a card with every hand of the other.")
    own[rows[left == 0]] = 0
    own /= own.max()  # so that light hands' product cannot underflow
    if cards:
        wins = _wins_on(cards, own, theirs, rows[(left > 0) & (left < MOSTLY_BLOCKED * theirs.sum())])
    else:
        wins = np.einsum("r,rc,c->", own, preflop_equities(), theirs)
    share = min(max(float(wins / (own[rows] * left).sum()), 0.0), 1.0)
    return share, 1 - share


def _wins_on(board: list[int], own: Floats, theirs: Floats, mostly_blocked: Ints) -> float:
    """`Runouts` subtracts the weight that a hand blocks. Each that blocks nearly all meets just the rest, alone."""
    hands = np.arange(len(own))
    parts = [(np.where(np.isin(hands, mostly_blocked), 0, own), theirs)]
    parts += [(own * (hands == hand), theirs * (HAND_MASKS & HAND_MASKS[hand] == 0)) for hand in mostly_blocked]
    return sum(Runouts(HANDS, *part, board).wins for part in parts) / math.comb(48 - len(board), 5 - len(board))


def _live_weights(hands: Range, board: list[int]) -> Floats:
    """The weights of the hands that the board allows, scaled so that the largest is 1."""
    weights = hands.without(board).weights
    if not weights.any():
        cause = f"The board {format_cards(board)} leaves no hand in {hands}" if hands else "A range has no hands"
        raise InputError(f"{cause}.")
    return np.asarray(weights / weights.max())


@cache
def preflop_conflicts() -> NDArray[np.bool_]:
    """Which pairs of hands share a card.

    Returns
    -------
    conflicts
        A read-only 1326 × 1326 array in the order of `HANDS`, true where the row and the column share a card.
    """
    conflicts: NDArray[np.bool_] = (HAND_MASKS[:, None] & HAND_MASKS) != 0
    conflicts.flags.writeable = False
    return conflicts


@cache
def preflop_equities() -> Floats:
    """The exact all-in equity of every hand against every other, before the flop.

    Returns
    -------
    equities
        A read-only 1326 × 1326 array in the order of `HANDS`: the row's share of the pot against the column, and 0
        where they share a card.
    """
    # Only each class's first hand is stored. Rename the suits of both hands so that the row becomes that one.
    renamings = suit_renamings()
    to_first = np.argmax(renamings == FIRST_OF_CLASS[CLASS_OF_HAND], axis=0)
    equities: Floats = _first_hands()[CLASS_OF_HAND[:, None], renamings[to_first]]
    equities.flags.writeable = False
    return equities


@cache
def class_matchups() -> tuple[Floats, Floats]:
    """169 × 169, in the order of `CLASSES`: the probability of each pair, and the row's equity in it."""
    order = np.argsort(CLASS_OF_HAND, kind="stable")
    starts = np.cumsum(CLASS_SIZES) - CLASS_SIZES
    possible = ((HAND_MASKS[FIRST_OF_CLASS, None] & HAND_MASKS) == 0) * 1.0
    deals, wins = (np.add.reduceat(table[:, order], starts, axis=1) for table in (possible, _first_hands()))
    return deals * CLASS_SIZES[:, None] / (1326 * 1225), wins / deals


def suit_renamings() -> Ints:
    """24 × 1326: the hand that each hand becomes under each renaming of the suits."""
    renamed = HANDS // 4 * 4 + np.array(list(permutations(range(4))))[:, HANDS % 4]
    return np.asarray(hand_index(renamed[..., 0], renamed[..., 1]))


@cache
def _first_hands() -> Floats:
    """169 × 1326: the equity of each class's first hand against every hand."""
    with np.load(TABLE) as table:
        return np.asarray(table["half_pots"] / (2 * BOARDS))
