"""What the hold'em games share: decks, the names of cards, and play with no abstraction."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from regretless.cards.deck import HAND_MASKS, HANDS, RANKS, SUITS, cards_in, hand_index, mask_of, parse_cards
from regretless.cards.heads_up import MOSTLY_BLOCKED
from regretless.engines.vector.dealer import Dealer
from regretless.engines.vector.game import Unit, VectorGame
from regretless.engines.vector.streets import Street
from regretless.games.holdem.board_tree import BoardTree
from regretless.games.holdem.isomorphism import BoardDealer
from regretless.support.arrays import Floats, Ints
from regretless.support.checks import whole_number
from regretless.support.errors import InputError

FULL_DECK = (1 << 52) - 1
MILLIBLINDS = Unit("exploitability_mbb", 0.002, " mbb")
CARD_NAMES = [rank + suit for rank in RANKS for suit in SUITS]


def cards_text(cards: Sequence[int]) -> str:
    return "".join([CARD_NAMES[card] for card in cards])


@cache
def hand_texts() -> list[str]:
    return [cards_text(hand) for hand in HANDS.tolist()]


def short_deck(ranks: object, suits: object, needed: int) -> int:
    """The cards of the highest ranks and suits."""
    ranks, suits = whole_number("ranks", ranks, 2, 13), whole_number("suits", suits, 1, 4)
    if ranks * suits < needed:
        raise InputError(f"The game needs {needed} cards, but {ranks} ranks in {suits} suits are only {ranks * suits}.")
    return mask_of([4 * rank + suit for rank in range(13 - ranks, 13) for suit in range(4 - suits, 4)])


def any_hand(deck: int) -> Floats:
    """[player][hand]: 1 for each that the deck can give."""
    return np.tile(HAND_MASKS & np.uint64(FULL_DECK & ~deck) == 0, (2, 1)).astype(np.float64)


class Holdem(VectorGame):
    """A game whose real hands are those of `cards.HANDS`."""

    most_moves = 17_296  # flops, once two hands are out

    def hand_label(self, player: int, hand: int) -> str:
        return hand_texts()[hand]

    def cards_label(self, cards: int) -> str:
        return cards_text(cards_in(cards))


class ExactHoldem(Holdem):
    """Hold'em with no abstraction but suit isomorphism. Subclasses give `root` and `boards`."""

    @cached_property
    def boards(self) -> BoardTree:
        raise NotImplementedError

    @cached_property
    def streets(self) -> list[Street]:
        return self.boards.streets

    @cached_property
    def priors(self) -> tuple[Floats, Floats]:
        first, second = (self.hands(0, 0, player) for player in (0, 1))
        weights = self.boards.weights
        return weights[0, first["name"]] * first["copies"], weights[1, second["name"]] * second["copies"]

    @cached_property
    def deal_weight(self) -> float:
        own, other = self.boards.weights
        return float((own * unblocked(other)).sum())

    @cached_property
    def dealer(self) -> Dealer:
        return BoardDealer(self.flat, self.boards)

    def hand_names(self, street: int, player: int) -> Sequence[str]:
        return hand_texts()

    def board_name(self, street: int, board: int) -> str:
        return self.cards_label(int(self.boards.shown[street][board]))

    def find(self, player: int, hand: str, shown: list[str]) -> tuple[int, int]:
        cards = parse_cards(hand)
        board, columns = self.columns(player, [mask_of(parse_cards(text)) for text in shown])
        if len(cards) != 2 or (column := int(columns[hand_index(*cards)])) < 0:
            raise ValueError(hand)
        return board, column

    def columns(self, player: int, later_cards: Sequence[int]) -> tuple[int, Ints]:
        """The board that stands for real cards, and there each of the 1,326 hands' column, or -1."""
        board, images = self.boards.locate(later_cards)
        names = self.hands(len(later_cards), board, player)["name"]
        by_name = np.full(len(HANDS), -1)
        by_name[names] = np.arange(len(names))
        return board, by_name[images]


def unblocked(weights: Floats) -> Floats:
    """For each of the 1,326 hands, the weight of those that share no card with it. It is exactly 0 if none does."""
    total = weights.sum()
    by_card = np.bincount(HANDS.ravel(), np.repeat(weights, 2), 52)
    left: Floats = total - by_card[HANDS[:, 0]] - by_card[HANDS[:, 1]] + weights
    if len(cancelled := np.flatnonzero(left < MOSTLY_BLOCKED * total)):
        held = np.flatnonzero(weights)
        left[cancelled] = np.einsum("ch,h->c", HAND_MASKS[cancelled, None] & HAND_MASKS[held] == 0, weights[held])
    return left
