"""A weighted set of two-card hands."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from regretless.cards.deck import CardsLike, is_live, parse_cards
from regretless.cards.hand_orders import check_order, order_named, reordered
from regretless.cards.range_reading import is_bare_weights, read_range
from regretless.cards.range_writing import gto_plus_text, listed_text, pio_text
from regretless.support.arrays import Floats
from regretless.support.checks import flag
from regretless.support.errors import InputError

RangeLike: TypeAlias = "Range | str | Mapping[str, float | str] | ArrayLike"


class Range:
    """A weight from 0 to 1 for each two-card hand. It never changes.

    Parameters
    ----------
    hands
        Text as poker tools paste it, such as `77+,AQs+`, `AQo-ATo:0.5`, `AhKs: 0.5`, `[50]AQo,KTo[/50]`, `any` or
        `15%`, the best 15% of hands; or a list of such items; or a mapping from them to weights; or 1,326 weights; or
        another range. Where a hand is named twice, the first mention wins.
    order
        That of 1,326 weights: by default "pio", which is that of `HANDS`, or "openspiel": 2s2h, 2s2d, 2s2c, 2s3s, ...

    Attributes
    ----------
    weights
        A read-only array of the 1,326 weights, in the order of `HANDS`.
    """

    weights: Floats

    def __init__(self, hands: RangeLike, order: str | None = None) -> None:
        order = order_named(order)
        if isinstance(hands, Range):
            self.weights = hands.weights.copy()
        elif (text := _as_text(hands)) is not None:
            self.weights = read_range(text, order)
        else:
            try:
                listed = np.array(hands, np.float64)
            except (TypeError, ValueError, OverflowError):
                listed = np.zeros(0)
            if listed.shape != (1326,) or not 0 <= listed.min() <= listed.max() <= 1:
                raise InputError("A range is text such as '77+,AQs+', or 1,326 weights from 0 to 1.")
            self.weights = reordered(listed, order)
        self.weights.flags.writeable = False

    def __len__(self) -> int:
        """The number of hands whose weight is above 0."""
        return int(np.count_nonzero(self.weights))

    @property
    def combinations(self) -> float:
        """The sum of the weights: the number of hands, counting each by its weight."""
        return float(self.weights.sum())

    def without(self, cards: CardsLike) -> "Range":
        """The range that is left once some cards are known to be elsewhere.

        Parameters
        ----------
        cards
            The dead cards, as `parse_cards` reads them.

        Returns
        -------
        Range
            The hands that hold none of them, with their weights unchanged.
        """
        return Range(np.where(is_live(parse_cards(cards)), self.weights, 0))

    def to_pio(self, spans: bool = True) -> str:
        """Write the range for PioSolver.

        Parameters
        ----------
        spans
            Whether neighbouring classes are joined, as in `AA-QQ`. Without, the text is as PioSolver itself writes
            it, `AA,KK,QQ,AK:0.5`, which suits readers that know no spans.

        Returns
        -------
        text
            Such as `AA-QQ,AKs:0.5`. Weights are fractions.
        """
        return pio_text(self.weights) if flag("spans", spans) else listed_text(self.weights)

    def to_gto_plus(self) -> str:
        """Write the range for GTO+ or Flopzilla.

        Returns
        -------
        text
            Such as `AA-QQ,[50]AKs[/50]`. Weights are percentages.
        """
        return gto_plus_text(self.weights)

    def __str__(self) -> str:
        return pio_text(self.weights, plus=True)

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self.weights, other.weights)

    def __hash__(self) -> int:
        return hash((self.weights + 0.0).tobytes())


def needs_an_order(hands: RangeLike) -> bool:
    """Whether they are 1,326 weights, which name no hand."""
    return not isinstance(hands, Range) and ((text := _as_text(hands)) is None or is_bare_weights(text))


def check_unnamed_order(name: str, hands: RangeLike, board: Sequence[int], remedy: str) -> None:
    """Warn where `hands` are 1,326 weights that may be in another order than PioSolver's."""
    if needs_an_order(hands):
        check_order(name, Range(hands).weights, board, remedy)


def _as_text(hands: object) -> str | None:
    if isinstance(hands, Mapping):
        return ", ".join(f"{item}:{weight}" for item, weight in hands.items())
    if isinstance(hands, list | tuple | set) and all(isinstance(item, str) for item in hands):
        return ", ".join(hands)
    return hands if isinstance(hands, str) else None
