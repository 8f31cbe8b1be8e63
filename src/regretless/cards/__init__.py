"""Playing cards: hand strength, suit symmetry, ranges and equity. docs/poker.md describes these names."""

from regretless.cards.deck import CLASSES, HANDS, format_cards, parse_cards
from regretless.cards.equities import equity, preflop_conflicts, preflop_equities
from regretless.cards.ranges import Range
from regretless.cards.strength import category, evaluate
from regretless.cards.symmetry import Symmetry

__all__ = [
    "CLASSES",
    "HANDS",
    "Range",
    "Symmetry",
    "category",
    "equity",
    "evaluate",
    "format_cards",
    "parse_cards",
    "preflop_conflicts",
    "preflop_equities",
]
