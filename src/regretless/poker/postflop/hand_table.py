"""One player's range at one point of a hand, as rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regretless.cards.categories import DRAWS, MADE_HANDS, categories
from regretless.cards.deck import CHART_ORDER, CLASS_OF_HAND, CLASSES, HANDS
from regretless.games.holdem.real_cards import hand_texts
from regretless.poker.postflop.named_rows import NamedRows, figure_text
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import unknown
from regretless.support.grids import columns

_BY_CATEGORY = ("category", "made hand", "draw")
GROUPINGS = ("combination", "class", *_BY_CATEGORY, "range")
_SPELLINGS = {"combo": "combination", "made": "made hand", "categories": "category"} | {one: one for one in GROUPINGS}
_SPELLINGS = {spelling + plural: name for spelling, name in _SPELLINGS.items() for plural in ("", "s", "es")}
_HEADINGS = {
    "hand": "Hand",
    "combinations": "Combos",
    "weight": "Weight",
    "share": "Share",
    "equity": "Equity",
    "ev": "EV",
}


@dataclass(frozen=True, eq=False, repr=False)
class HandTable(NamedRows):
    """One player's range at a node, with a row for each combination, class, category or whole range there.

    Attributes
    ----------
    hands
        The rows' names.
    columns
        Arrays by name: `combinations`, `weight`, `equity` and `ev`; for the player to act, also each action and `ev
        ACTION`; for categories, also their `share` of the range. NaN marks what has no meaning.
    losses
        The rows with hands that lose over 1% of the pot against their best action, worst first, and the chips that
        each such row loses on average.
    notes
        In sentences: how often the node is reached and its error, and then any warnings.
    """

    hands: tuple[str, ...]
    columns: dict[str, Floats]
    losses: dict[str, float] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"losses": {}} | state)  # which a pickle from 0.1.0 lacks

    def _names(self) -> tuple[str, tuple[str, ...]]:
        return "hand", self.hands

    def __repr__(self) -> str:
        return f"<HandTable with {len(self.hands):,} rows>"

    def __str__(self) -> str:
        names = ["hand", *(name for name in self.columns if not name.startswith("ev "))]
        lines = [[_HEADINGS.get(name, name) for name in names]]
        lines += [[_cell(name, row[name]) for name in names] for row in self.rows()]
        if self.losses:
            marks = ["Loses", *(f"{self.losses[hand]:.2f} !" if hand in self.losses else "" for hand in self.hands)]
            lines = [[*line, mark] for line, mark in zip(lines, marks, strict=True)]
        text = columns(lines, "<" + ">" * (len(lines[0]) - 1))
        return "\n".join([text, "", *self.notes]) if self.notes else text


def _cell(name: str, value: Any) -> str:
    style = {"hand": "", "combinations": "d", "weight": ".4g"}.get(name)
    return figure_text(name, value) if style is None else format(value, style)


def hand_table(
    by: str, board: Sequence[int], weights: Floats, matchups: Floats, figures: dict[str, Floats]
) -> HandTable:
    """All arrays are over the 1,326 hands. Figures are averaged by `matchups`, or by `weights` where there is none."""
    hands, groups, names = _grouping(grouping := grouping_named(by), board)
    held = hands[weights[hands] > 0]
    kept, groups = np.unique(groups[weights[hands] > 0], return_inverse=True)
    has_matchups = np.bincount(groups, matchups[held], len(kept)) > 0
    shares = np.where(has_matchups[groups], matchups[held], weights[held])
    shares /= np.bincount(groups, shares, len(kept))[groups]
    table: dict[str, Any] = {"combinations": np.bincount(groups), "weight": np.bincount(groups, weights[held])}
    if grouping in _BY_CATEGORY:
        whole = matchups if matchups.any() else weights
        table["share"] = np.bincount(groups, whole[held]) / (whole.sum() or 1)
    for name, values in figures.items():
        table[name] = np.bincount(groups, np.where(shares > 0, shares * values[held], 0), len(kept))
    return HandTable(tuple(names[group] for group in kept), table)


def is_grouping(by: object) -> bool:
    return _spelled(by) in _SPELLINGS


def grouping_named(by: object) -> str:
    if not is_grouping(by):
        raise unknown("grouping", by, GROUPINGS)
    return _SPELLINGS[_spelled(by)]


def _spelled(by: object) -> str:
    return " ".join(re.split(r"[\s_-]+", str(by).strip().lower()))


def _grouping(grouping: str, board: Sequence[int]) -> tuple[Ints, Ints, Sequence[str]]:
    """Some hands, the group of each, and the groups' names. By category, a hand with a draw is there twice."""
    hands = np.arange(len(HANDS))
    if grouping == "range":
        return hands, np.zeros(len(HANDS), np.intp), ["range"]
    if grouping == "class":
        return hands, CLASS_OF_HAND, CLASSES
    if grouping == "combination":
        return hands, np.argsort(CHART_ORDER), [hand_texts()[hand] for hand in CHART_ORDER]
    made, draw = categories(board)
    if grouping != "category":
        return (hands, draw, DRAWS) if grouping == "draw" else (hands, made, MADE_HANDS)
    drawing = np.flatnonzero(draw != DRAWS.index("no draw"))
    return np.append(hands, drawing), np.append(made, len(MADE_HANDS) + draw[drawing]), MADE_HANDS + DRAWS
