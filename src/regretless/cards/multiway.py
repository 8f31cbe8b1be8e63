"""All-in equity among two to nine ranges."""

from collections.abc import Iterable, Mapping, Set
from itertools import islice

import numpy as np

from regretless.cards.deck import (
    HAND_MASKS,
    CardsLike,
    cards_in,
    format_cards,
    parse_board,
)
from regretless.cards.enumeration import exact_shares
from regretless.cards.heads_up import equity
from regretless.cards.ranges import Range, RangeLike, check_unnamed_order
from regretless.cards.sampling import sampled_shares
from regretless.support.arrays import Floats
from regretless.support.checks import checked_seed, iterated, whole_number
from regretless.support.errors import InputError, KindError

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_SAMPLES = 1_000_000
_EXPECTED = "a list of ranges, such as ['AA', 'KK', '15%']"


class Equities(tuple[float, ...]):
    """Each range's share of the pot: a tuple of floats that add up to 1.

    Attributes
    ----------
    exact
        Whether every deal and every run-out was counted.
    interval
        For each range, the ends of its share's 95% confidence interval. If `exact`, both are the share.
    samples
        The number of random deals played, which is 0 if `exact`.
    """

    exact: bool
    interval: tuple[tuple[float, float], ...]
    samples: int


def equities(
    ranges: Iterable[RangeLike], board: CardsLike = "", *, samples: int | None = None, seed: int = 0
) -> Equities:
    """Each of two to nine ranges' share of the pot, with card removal: exact where that is quick, or else sampled.

    Parameters
    ----------
    ranges
        Each is a `Range`, or the text or weights to make one from. A hand such as `AhKh` is a range too.
    board
        Three, four or five cards, as `parse_cards` reads them. By default there are none.
    samples
        Play this many random deals, at least 1,000, even where the exact answer is quick. By default a million are
        played where it is not, which gives about ±0.1 points.
    seed
        For the random deals.

    Returns
    -------
    Equities
        A tuple of the shares, in the order of `ranges`. It also has `exact`, `interval` and `samples`. Those who tie
        share the pot equally.
    """
    cards, seed = parse_board(board), checked_seed(seed)
    samples = None if samples is None else whole_number("samples", samples, 1000, 10**12)
    live = [_live(place, hands, cards) for place, hands in zip(PLACES, _listed(ranges), strict=False)]
    if len(live) == 2 and samples is None:
        return _result(np.array(equity(live[0], live[1], cards)))
    weights, held = _without_held_cards(np.array([hands.weights for hands in live]))
    order = np.argsort(np.count_nonzero(weights, axis=1), kind="stable")
    weights, as_given = weights[order], np.argsort(order)
    if samples is None and (shares := exact_shares(weights, cards, held)) is not None:
        return _result(shares[as_given])
    shares, margins, played = sampled_shares(weights, cards, samples or _SAMPLES, seed)
    return _result(shares[as_given], margins[as_given], played)


def check_count(count: int) -> None:
    if not 2 <= count <= len(PLACES):
        raise InputError(f"Equity needs two to nine ranges, not {count if count < 2 else 'ten or more'}.")


def _listed(ranges: Iterable[RangeLike]) -> list[RangeLike]:
    if isinstance(ranges, str | bytes | Mapping | Set):  # these would come apart, or in no known order
        raise KindError(f"Expected {_EXPECTED}, not {ranges!r:.60}.")
    listed = list(islice(iterated(ranges, _EXPECTED), len(PLACES) + 1))
    check_count(len(listed))
    return listed


def _live(place: str, given: RangeLike, board: list[int]) -> Range:
    check_unnamed_order(f"the {place} range", given, board, 'Range(weights, "pio") or Range(weights, "openspiel")')
    if not (hands := Range(given)):
        raise InputError(f"The {place} range has no hands.")
    if not (live := hands.without(board)):
        raise InputError(f"The board {format_cards(board)} leaves no hand in the {place} range, {hands}.")
    return live


def _without_held_cards(weights: Floats) -> tuple[Floats, list[int]]:
    """A card that is in all of one range's hands is in no other's, and never on the board.

    Gives the weights that are left, with each range's largest as 1, and those cards.
    """
    held = [0] * len(weights)
    while (found := [int(np.bitwise_and.reduce(HAND_MASKS[own > 0])) for own in weights]) != held:
        held = found
        for seat, mask in enumerate(held):
            others = np.arange(len(weights))[:, None] != seat
            weights = np.where(others & (HAND_MASKS & np.uint64(mask) != 0), 0, weights)
            if not (has_hands := weights.any(axis=1)).all():
                raise InputError(
                    f"No deal is possible: the {PLACES[seat]} range must hold {format_cards(cards_in(mask))}, which "
                    f"leaves the {PLACES[has_hands.argmin()]} no hand."
                )
    return weights / weights.max(axis=1, keepdims=True), cards_in(sum(held))


def _result(shares: Floats, margins: Floats | float = 0, samples: int = 0) -> Equities:
    result = Equities(shares.tolist())
    lows, highs = np.clip([shares - margins, shares + margins], 0, 1).tolist()
    result.exact = not samples
    result.interval = tuple(zip(lows, highs, strict=True))
    result.samples = samples
    return result
