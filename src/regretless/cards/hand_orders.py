"""The orders in which tools list 1,326 bare weights."""

from collections.abc import Sequence

import numpy as np

from regretless.cards.deck import (
    CLASS_OF_HAND,
    FIRST_OF_CLASS,
    format_cards,
    hand_index,
    is_live,
)
from regretless.support.arrays import Floats
from regretless.support.errors import unknown
from regretless.support.warning import warn_caller

# OpenSpiel runs through the pairs of 2s, 2h, 2d, 2c, 3s, ...: 2s2h, 2s2d, 2s2c, 2s3s, ... Its card n is our n ^ 3.
_OPENSPIEL = hand_index(*(np.array(np.triu_indices(52, 1)) ^ 3))
_ORDERS = {"pio": np.arange(1326), "openspiel": _OPENSPIEL, "libratus": _OPENSPIEL}  # [place in the list]: the hand


def order_named(order: object) -> str:
    if (name := "pio" if order is None else str(order).strip().lower().removesuffix("solver")) not in _ORDERS:
        raise unknown("hand order", order, _ORDERS)
    return name


def reordered(listed: Floats, order: object) -> Floats:
    """Weights that were listed in that order, in the order of HANDS."""
    weights = np.empty(1326)
    weights[_ORDERS[order_named(order)]] = listed
    return weights


def treats_suits_alike(weights: Floats) -> bool:
    return bool((weights == weights[FIRST_OF_CLASS][CLASS_OF_HAND]).all())


def check_order(name: str, listed: Floats, board: Sequence[int], remedy: str) -> None:
    """Warn where weights that are read in PioSolver's order, since none was named, look as if they have another."""
    if treats_suits_alike(listed):  # a list in another order would not, unless the order makes no difference
        return
    as_openspiel = reordered(listed, "openspiel")
    on_board = ~is_live(board)
    if count := np.count_nonzero(listed[on_board]):
        sign = f"they put {count:,} of their hands on cards of the board {format_cards(board)}"
        sign += "" if as_openspiel[on_board].any() else ". In OpenSpiel's order, none would be"
    elif treats_suits_alike(as_openspiel):
        sign = "they treat the suits differently. In OpenSpiel's order, they would not"
    else:
        return
    warn_caller(f"The 1,326 weights of {name} are read in PioSolver's order: {sign}. Name the order: {remedy}.")
