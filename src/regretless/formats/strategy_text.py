"""Strategies as JSON and CSV."""

import csv
import io
import json
from collections import Counter
from typing import Any

from regretless.core.errors import Error, FormatError
from regretless.core.labels import texts
from regretless.core.strategy import Strategy
from regretless.formats.files import PathLike, read_text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def as_text_tables(strategy: Strategy) -> list[dict[str, dict[str, float]]]:
    """Each player's table, with every label as text."""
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
    writer.writerow(["player", "view", "action", "probability"])
    for player, table in enumerate(as_text_tables(strategy)):
        for view, mix in table.items():
            writer.writerows([player, as_cell(view), as_cell(action), share] for action, share in mix.items())
    return out.getvalue()


def as_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def read_json(path: PathLike) -> Strategy:
    """Reads `{"players": [table, ...]}`, a bare list of tables, or one table for all the players."""
    source = read_text(path)
    try:
        data = json.loads(source, object_pairs_hook=_without_repeats)
        if isinstance(data, dict):
            data = data["players"] if isinstance(data.get("players"), list) else [data]
        return Strategy(data)
    except Error as error:
        raise FormatError(f"Cannot read {path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise FormatError(f"Cannot read {path}: it is neither a saved run nor JSON ({error}).") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise FormatError(f"{repeated!r} is given twice.")
    return result
