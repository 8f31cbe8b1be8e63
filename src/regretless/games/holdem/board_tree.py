"""Hold'em's boards, street by street, with one for each class that suit isomorphism leaves.

A set of cards is an int with a bit for each, and so is a set of permutations of the suits: see isomorphism.pxd.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from regretless.cards.heads_up import suit_renamings
from regretless.engines.vector.streets import Street
from regretless.games.holdem.isomorphism import ColumnLister, boards_after, canonical
from regretless.support.arrays import Floats, Ints

_SUIT_IMAGES = list(itertools.permutations(range(4)))  # [permutation][suit]
_hand_images = cache(suit_renamings)  # [permutation][hand]


class BoardTree:
    """The `streets` of a game with no buckets, and the way to them from real cards."""

    def __init__(self, deck: int, board: int, cards_on: Sequence[int], weights: Floats, permutations: int) -> None:
        """`deck` has the cards to come, `cards_on` how many on each street, and `weights` each player's range.

        `permutations` must be a group that changes none of these, nor the first `board`.
        """
        self.deck = deck
        self.cards_on = cards_on
        self.weights = weights
        self.permutations = permutations
        self.streets: list[Street] = []
        self.shown: list[Ints] = []  # [street][board], in rising order among the boards with one parent
        lister = ColumnLister(weights)
        before: list[tuple[int, int, int, int, float]] = []
        boards = [(0, board, board, permutations, 1.0)]  # as boards_after() gives them
        for street, count in enumerate(cards_on):
            if street:
                before = boards
                boards = boards_after(before, deck, count)
            counts, hands = lister.list_street(before, boards, street == len(cards_on) - 1)
            parents, shown, _, _, chances = zip(*boards, strict=True)
            self.streets.append(Street(np.array(parents, np.int64), np.array(chances), counts, hands))
            self.shown.append(np.array(shown, np.uint64))

    def locate(self, later_cards: Sequence[int]) -> tuple[int, Ints]:
        """The board that stands for the real cards of the later streets, and each hand's canonical image there."""
        board, permutations = self._find(later_cards)
        return board, _hand_images()[permutations].max(axis=0)

    def permutation(self, later_cards: Sequence[int]) -> tuple[int, list[int]]:
        """That board, and what each suit becomes under one permutation that leads there."""
        board, permutations = self._find(later_cards)
        return board, list(_SUIT_IMAGES[permutations[0]])

    def _find(self, later_cards: Sequence[int]) -> tuple[int, list[int]]:
        """That board, and all the permutations that lead there."""
        board = 0
        allowed = self.permutations
        for street, cards in enumerate(later_cards, 1):
            image, allowed = canonical(cards, allowed)
            matches = (self.shown[street] == image) & (self.streets[street].parents == board)
            if not matches.any():
                raise ValueError("these cards cannot come")
            board = int(matches.argmax())
        return board, [permutation for permutation in range(len(_SUIT_IMAGES)) if allowed >> permutation & 1]


def subsets(cards: int, count: int) -> Iterator[int]:
    """Each set of `count` of the cards."""
    return map(sum, itertools.combinations([1 << card for card in range(52) if cards >> card & 1], count))
