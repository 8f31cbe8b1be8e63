"""What a hand is on a board, as solvers name it: one made hand, and one draw. docs/categories.md has the rules.

A hand is named for what its own two cards add, so on K-K-7 the hand A-7 is second pair and A-Q is ace high. Sets of
ranks are ints with a bit for each.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from regretless.cards.deck import HANDS, is_live, ranks_of
from regretless.cards.strength import evaluate, weakest
from regretless.support.arrays import Flags, Ints

MADE_HANDS = (
    "straight flush",
    "quads",
    "full house",
    "flush",
    "straight",
    "set",
    "trips",
    "two pair",
    "overpair",
    "top pair top kicker",
    "top pair good kicker",
    "top pair weak kicker",
    "high underpair",
    "second pair",
    "middle underpair",
    "third pair",
    "low pair",
    "low underpair",
    "ace high",
    "king high",
    "nothing",
)
DRAWS = (
    "combo draw",
    "nut flush draw",
    "low flush draw",
    "open-ended",
    "gutshot",
    "backdoor flush draw",
    "no draw",
)
_ACE, _KING = 12, 11
_STRAIGHTS = (0b1_0000_0000_1111, *(0b11111 << low for low in range(9)))  # lowest first
_GOOD_KICKERS = 3  # after the best


class Categories(NamedTuple):
    """For each of the 1,326 hands, its place in MADE_HANDS and in DRAWS. Both are -1 if the board has a card of it."""

    made: Ints
    draw: Ints


def categories(board: Sequence[int]) -> Categories:
    return _categories(tuple(sorted(board)))


def category_text(board: Sequence[int], hand: int) -> str:
    """Such as "second pair with gutshot". `hand` is a place in HANDS."""
    made, draw = (int(places[hand]) for places in categories(board))
    if DRAWS[draw] == "no draw":
        return MADE_HANDS[made]
    return DRAWS[draw] if MADE_HANDS[made] == "nothing" else f"{MADE_HANDS[made]} with {DRAWS[draw]}"


@lru_cache(256)
def _categories(board: tuple[int, ...]) -> Categories:
    live = is_live(board)
    hands = HANDS[live].astype(np.int64)
    strengths = evaluate(np.hstack([hands, np.tile(board, (len(hands), 1))]))
    found = np.full((2, len(HANDS)), -1)
    found[:, live] = _made(board, hands, strengths), _draws(board, hands, strengths)
    found.flags.writeable = False
    return Categories(*found)


def _made(board: tuple[int, ...], hands: Ints, strengths: Ints) -> Ints:
    high, low = hands.T // 4
    is_pocket_pair = high == low
    on_board = np.bincount(np.array(board) // 4, minlength=13)  # [rank]
    held = on_board + np.eye(13, dtype=int)[high] + np.eye(13, dtype=int)[low]  # [hand][rank]

    # Five cards have room for two pairs, so a pair plays only if fewer than two are above it, and no quads are.
    is_paired = held >= 2
    pairs_above = is_paired[:, ::-1].cumsum(axis=1)[:, ::-1] - is_paired
    plays = is_paired & (pairs_above < 2) & (on_board.max() < 4)
    high_plays, low_plays = (plays[np.arange(len(hands)), rank] for rank in (high, low))
    pair, kicker = np.where(high_plays, high, low), np.where(high_plays, low, high)
    ranks_above = _ranks_above(on_board > 0)[pair]
    better_kickers = _ranks_above(on_board == 0)[kicker]
    pocket = high_plays & is_pocket_pair
    paired = (high_plays | low_plays) & ~is_pocket_pair

    most = np.maximum(on_board[high], on_board[low]) + 1 + is_pocket_pair  # of a rank that the hand has
    has_five = (strengths >= weakest("straight")) & (on_board.max() < 4)
    boards_own = evaluate(board) if len(board) == 5 else 0
    return _first_that_holds(
        MADE_HANDS,
        {
            "nothing": has_five & (strengths == boards_own),  # it plays the board
            "straight flush": strengths >= weakest("straight flush"),
            "quads": most == 4,
            "full house": has_five & (strengths >= weakest("full house")),
            "flush": has_five & (strengths >= weakest("flush")),
            "straight": has_five,
            "set": (most == 3) & is_pocket_pair & (on_board.max() < 4),
            "trips": (most == 3) & ~is_pocket_pair,
            "two pair": high_plays & low_plays & ~is_pocket_pair,
            "overpair": pocket & (ranks_above == 0),
            "low underpair": pocket & (ranks_above >= min(3, np.count_nonzero(on_board))),
            "high underpair": pocket & (ranks_above == 1),
            "middle underpair": pocket,
            "top pair top kicker": paired & (ranks_above == 0) & (better_kickers == 0),
            "top pair good kicker": paired & (ranks_above == 0) & (better_kickers <= _GOOD_KICKERS),
            "top pair weak kicker": paired & (ranks_above == 0),
            "second pair": paired & (ranks_above == 1),
            "third pair": paired & (ranks_above == 2),
            "low pair": paired,
            "ace high": high == _ACE,
            "king high": high == _KING,
        },
    )


def _draws(board: tuple[int, ...], hands: Ints, strengths: Ints) -> Ints:
    can_improve = (strengths < weakest("flush")) & (len(board) < 5)

    in_hand = np.eye(4, dtype=int)[hands % 4].sum(axis=1)  # [hand][suit]
    suited = (in_hand + np.bincount(np.array(board) % 4, minlength=4)) * (in_hand > 0)
    flush_draw = can_improve & (suited.max(axis=1) == 4)
    best_missing = np.array([max(set(range(suit, 52, 4)) - set(board)) for suit in range(4)])
    has_best = (hands == best_missing[suited.argmax(axis=1), None]).any(axis=1)

    # An out is a rank that gives the hand a higher straight than it gives the board.
    boards_ranks, next_ranks = ranks_of(board), 1 << np.arange(13)
    ranks = boards_ranks | np.bitwise_or.reduce(1 << hands // 4, axis=1)
    outs = (straight_tops()[ranks[:, None] | next_ranks] > straight_tops()[boards_ranks | next_ranks]).sum(axis=1)
    outs *= can_improve & (strengths < weakest("straight"))
    return _first_that_holds(
        DRAWS,
        {
            "combo draw": flush_draw & (outs > 0),
            "nut flush draw": flush_draw & has_best,
            "low flush draw": flush_draw,
            "open-ended": outs > 1,
            "gutshot": outs == 1,
            "backdoor flush draw": can_improve & (suited.max(axis=1) == 3) & (len(board) == 3),
        },
    )


def _ranks_above(is_counted: Flags) -> Ints:
    """[rank]: how many of the ranks that count are higher."""
    return np.asarray(is_counted[::-1].cumsum()[::-1] - is_counted)


def _first_that_holds(names: tuple[str, ...], tests: dict[str, Any]) -> Ints:
    """Each hand's place in `names`, or the last place if it passes no test."""
    places: list[Any] = [names.index(name) for name in tests]
    return np.asarray(np.select(list(tests.values()), places, len(names) - 1))


@cache
def straight_tops() -> Ints:
    """[set of ranks]: 0 if it has no straight, and otherwise more the higher its best one is."""
    sets = np.arange(1 << 13)
    return np.asarray(np.max([height * (sets & ranks == ranks) for height, ranks in enumerate(_STRAIGHTS, 1)], axis=0))
