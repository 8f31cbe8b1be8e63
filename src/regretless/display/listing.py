"""Picks the views of a strategy that are worth printing, and puts them in order."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from regretless.core.arrays import Floats
from regretless.core.labels import Label, text
from regretless.core.policy import Policy
from regretless.core.strategy import Rows, Strategy, require_listable


@dataclass(frozen=True)
class Listing:
    """A part of one player's table."""

    mixes: Rows
    left_out: int  # views that passed the filter, but not the limit
    rows: Sequence[int] = ()  # of the policy, where there is one
    visits: Sequence[float] | None = None


def view_filter(phrases: Iterable[str]) -> Callable[[Label], bool] | None:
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
    strategy: Strategy, most: int | None, wanted: Callable[[Label], bool] | None = None, visits: Floats | None = None
) -> list[Listing]:
    """One for each distinct table. With `visits`, by row of the strategy's policy, the most visited come first."""
    tables = strategy._distinct_tables()
    if strategy._policy is not None:
        return [_of_policy(strategy._policy, player, most, wanted, visits) for player in range(len(tables))]
    return [_of_labels(table, most, wanted) for table in tables]


def _of_labels(table: Rows, most: int | None, wanted: Callable[[Label], bool] | None) -> Listing:
    if wanted or most is None:
        require_listable(table)
    views = list(filter(wanted, table)) if wanted else table
    shown = {view: table[view] for view in islice(views, most)}
    return Listing(shown, len(views) - len(shown))


def _of_policy(
    policy: Policy, player: int, most: int | None, wanted: Callable[[Label], bool] | None, visits: Floats | None
) -> Listing:
    """Making labels is slow, so without a filter only those that are shown are made."""
    layout = policy.layout
    rows = layout.rows_of(player)
    if wanted:
        rows = rows[np.fromiter(map(wanted, layout.view_labels(rows)), bool, len(rows))]
    if visits is not None:
        rows = rows[np.argsort(-visits[rows], kind="stable")]
    shown = rows[:most]
    mixes = dict(zip(layout.view_labels(shown), map(policy.mix, shown.tolist()), strict=True))
    return Listing(mixes, len(rows) - len(shown), shown.tolist(), None if visits is None else visits[shown].tolist())
