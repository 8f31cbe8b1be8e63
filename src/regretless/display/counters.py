"""Parts of a learner's table of counters, as text."""

from collections.abc import Iterable
from typing import Any

from regretless.core.labels import canonical, texts
from regretless.core.table import Table
from regretless.display.listing import Filter, chosen_rows
from regretless.support.arrays import Floats
from regretless.support.printing import printable


def counters_text(table: Table, most: int, wanted: Filter | None, visits: Floats | None) -> str:
    """At most `most` of each player's views, chosen and ordered as a strategy's listings are."""
    return table._text(list(chosen_rows(table._layout, wanted, visits)), most)


def counters_at(table: Table, views: Iterable[tuple[int, Any]]) -> str:
    """The rows of these players' views."""
    layout = table._layout
    rows = {seated: row for row, seated in enumerate(layout.seated_views())}
    wanted = dict.fromkeys((0 if layout.shared else seat, canonical(view)) for seat, view in views)
    labels = list(dict.fromkeys(view for _, view in (*wanted, *rows)))
    names = dict(zip(labels, texts(labels), strict=True))
    return "\n".join(
        f"{printable(names[key[1]])} | {table._row_text(rows[key]) if key in rows else 'new'}" for key in wanted
    )
