"""Strategies read from JSON and CSV."""

import json
from collections import Counter
from typing import Any

from regretless.core.machine import MAX_PLAYERS
from regretless.core.strategy import Strategy, from_text
from regretless.formats.sheets import HeadedSheet, from_cell
from regretless.formats.strategy_writing import COLUMNS
from regretless.formats.text import read_text
from regretless.support.errors import Error, FormatError, unreadable
from regretless.support.files import PathLike, as_path


def read_strategy(path: PathLike) -> Strategy:
    """From JSON or CSV, told apart by their contents."""
    source = read_text(path)
    is_json = source.lstrip().startswith(("{", "[")) or as_path(path).suffix.lower() == ".json"
    try:
        return from_text(_from_json(source) if is_json else _from_csv(source, path))
    except Error as error:
        raise unreadable(path, error) from None


def _from_json(source: str) -> Strategy:
    """Reads `{"players": [table, ...]}`, a bare list of tables, or one table for all the players."""
    try:
        data = json.loads(source, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise FormatError(str(error)) from None
    if isinstance(data, dict):
        data = data["players"] if isinstance(data.get("players"), list) else [data]
    return Strategy(data)


def _from_csv(source: str, path: PathLike) -> Strategy:
    """The columns may come in any order. Without `player`, one table serves all the players."""
    sheet = HeadedSheet.find(source, lambda names: set(COLUMNS[1:]) <= set(names))
    if sheet is None or not sheet.body:
        raise FormatError(f"it is not a saved run, JSON, or CSV with the columns {', '.join(COLUMNS)} and some rows")
    has_players = "player" in sheet.names
    sheet.use_numbers("probability", *["player"] * has_players)
    sheet.doubt_comments(len(sheet.heading.filled))
    tables: dict[int, dict[str, dict[str, float]]] = {}
    for row in sheet.body:
        player = sheet.number(sheet.cell(row, "player"), row.line) if has_players else 0
        share = sheet.number(sheet.cell(row, "probability"), row.line)
        if player is None or player not in range(MAX_PLAYERS) or share is None:
            raise FormatError(f"line {row.line}: expected a player from 0 up and a probability, but found {row.cells}")
        view, action = from_cell(sheet.cell(row, "view")), from_cell(sheet.cell(row, "action"))
        mix = tables.setdefault(int(player), {}).setdefault(view, {})
        if action in mix:
            raise FormatError(f"line {row.line}: view {view!r} has the action {action!r} twice")
        mix[action] = share
    strategy = Strategy([tables.get(player, {}) for player in range(max(*tables, 1) + 1 if has_players else 1)])
    strategy._open_ended = True
    views = sum(map(len, tables.values()))
    whose = f"player{'s' * (len(tables) > 1)} {', '.join(map(str, sorted(tables)))}" if has_players else "any player"
    sheet.report(path, f"{views:,} view{'s' * (views > 1)} of {whose}")
    return strategy


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise FormatError(f"{repeated!r} is given twice.")
    return result
