"""Strategies written as JSON and CSV."""

import csv
import io

from regretless.core.labels import texts
from regretless.core.strategy import Strategy, require_listable
from regretless.formats.sheets import as_cell

COLUMNS = ("player", "view", "action", "probability")


def as_text_tables(strategy: Strategy) -> list[dict[str, dict[str, float]]]:
    """Each player's table, with every label as text."""
    for table in strategy._tables:
        require_listable(table)
    return [
        {
            name: dict(zip(texts(list(mix)), mix.values(), strict=True))
            for name, mix in zip(texts(list(table)), table.values(), strict=True)
        }
        for table in strategy._tables
    ]


def to_csv(strategy: Strategy) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for player, table in enumerate(as_text_tables(strategy)):
        for view, mix in table.items():
            writer.writerows([player, as_cell(view), as_cell(action), share] for action, share in mix.items())
    return out.getvalue()
