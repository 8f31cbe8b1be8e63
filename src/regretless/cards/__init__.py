"""Playing cards: hand strength, suit symmetry, ranges and equity.

A card is the number 4 * rank + suit, with ranks from deuce (0) to ace (12) and suits in the order `cdhs`.

Attributes
----------
HANDS
    The 1,326 two-card hands, as a read-only array with the higher card first: 2d2c, 2h2c, 2h2d, 2s2c, ...
CLASSES
    The names of the 169 kinds of hand, row by row as on a chart: AA, AKs, AQs, ...
"""

from regretless.cards.deck import CLASSES, HANDS, format_cards, parse_cards
from regretless.cards.flop_subsets import flop_subset
from regretless.cards.heads_up import equity, preflop_conflicts, preflop_equities
from regretless.cards.multiway import Equities, equities  # as an attribute, the function hides the module above
from regretless.cards.ranges import Range
from regretless.cards.strength import category, evaluate
from regretless.cards.symmetry import Symmetry

__all__ = [
    "CLASSES",
    "HANDS",
    "Equities",
    "Range",
    "Symmetry",
    "category",
    "equities",
    "equity",
    "evaluate",
    "flop_subset",
    "format_cards",
    "parse_cards",
    "preflop_conflicts",
    "preflop_equities",
]
