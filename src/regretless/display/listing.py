"""Picks the views of a strategy that are worth printing, and puts them in order."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from regretless.core.labels import Label, text
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Rows, Strategy, require_listable
from regretless.engines.vector.strategy import average_of
from regretless.support.arrays import Floats, Ints

Filter: TypeAlias = Callable[[Label], bool]


@dataclass(frozen=True)
class Listing:
    """A part of one player's table."""

    mixes: Rows
    left_out: int  # views that passed the filter, but not the limit
    visits: Sequence[float] | None = None


def view_filter(phrases: Iterable[str]) -> Filter | None:
    """Passes views that contain every comma-separated phrase. A phrase with no capital ignores case, and `pot 1`
    does not find `pot 12`."""
    parts = [" ".join(part.split()) for phrase in phrases for part in phrase.split(",") if part.strip()]
    patterns = [
        re.compile(
            r"(?<!\d)" * part[0].isdigit() + re.escape(part) + r"(?!\d)" * part[-1].isdigit(),
            re.IGNORECASE if part == part.lower() else 0,
        )
        for part in parts
    ]
    return (lambda view: all(pattern.search(text(view)) for pattern in patterns)) if patterns else None


def listings(
    strategy: Strategy, most: int | None, wanted: Filter | None = None, visits: Floats | None = None
) -> list[Listing]:
    """One for each distinct table. With `visits`, by row of the strategy's policy, the most visited come first."""
    if (policy := strategy._policy) is not None:
        return [_of_policy(policy, rows, most, visits) for rows in chosen_rows(policy.layout, wanted, visits)]
    return [_of_labels(table, most, wanted) for table in strategy._distinct_tables()]


def joined(parts: Sequence[Listing], players: int) -> Strategy:
    """The strategy of just the views that are listed."""
    return Strategy._of_tables([part.mixes for part in parts] * (players // len(parts)))


def looked_up(strategy: Strategy, views: Sequence[str]) -> Strategy | None:
    """Just these views, if they are whole names in a vector strategy, which may have too many to search."""
    if average_of(strategy) is None or not all(view in strategy for view in views):
        return None
    return Strategy([{view: table[view] for view in views if view in table} for table in strategy._tables])


def _of_labels(table: Rows, most: int | None, wanted: Filter | None) -> Listing:
    if wanted or most is None:
        require_listable(table)
    if not wanted:
        shown = table if most is None else dict(islice(table.items(), most))
        return Listing(shown, len(table) - len(shown))
    passed = (item for item in table.items() if wanted(item[0]))
    return Listing(dict(islice(passed, most)), sum(1 for _ in passed))


def _of_policy(policy: Policy, rows: Ints, most: int | None, visits: Floats | None) -> Listing:
    """Making labels is slow, so only those that are shown are made."""
    shown = rows[:most]
    mixes = dict(zip(policy.layout.view_labels(shown), map(policy.mix, shown.tolist()), strict=True))
    return Listing(mixes, len(rows) - len(shown), None if visits is None else visits[shown].tolist())


def chosen_rows(layout: Layout, wanted: Filter | None, visits: Floats | None) -> Iterator[Ints]:
    """Those of each distinct table."""
    for player in range(1 if layout.shared else layout.players):
        rows = layout.rows_of(player)
        if wanted:
            rows = rows[np.fromiter(map(wanted, layout.view_labels(rows)), bool, len(rows))]
        yield rows if visits is None else rows[np.argsort(-visits[rows], kind="stable")]
