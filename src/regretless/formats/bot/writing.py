"""Puts a rounded strategy's table into a standalone program. Labels go only into one string, so they stay data."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

from regretless.core.labels import Label, Literal, parsed
from regretless.core.spelling import Written
from regretless.formats.bot.rounding import Rounded, Row
from regretless.formats.bot.standalone import key
from regretless.support.waiting import counting

PROGRAMS = {".py": "standalone.py", ".js": "standalone.js", ".mjs": "standalone.js"}
_EMPTY = """'{"remembers": false, "numbers": {}, "tables": [{}]}'"""


def program(rounded: Rounded, remembers: bool, suffix: str) -> tuple[str, int]:
    """The text of the file, and the rows that it holds."""
    numbers: dict[str, int] = {}
    tables: list[dict[str, str]] = [{} for _ in rounded.tables]

    @lru_cache(1 << 16)
    def number(label: Label) -> str:
        return str(numbers.setdefault(key(label), len(numbers)))

    def name(view: Any) -> str:
        return " ".join(map(number, view)) if remembers else key(view)

    rows = 0
    for table, view, weights in _reachable(rounded) if remembers else _counted(rounded):
        if weights is not None:
            source = rounded.tables[table]
            actions = _spelled_out(weights, source)
            row = " ".join(f"{number(action)}:{weight}" for action, weight in actions.items() if weight)
            rows += 1
            for label in _spelled_out({view: 0}, source):
                if (label == view or label not in source) and (isinstance(label, tuple) or not remembers):
                    tables[table][name(label)] = row
    data = {"remembers": remembers, "numbers": numbers, "tables": [dict(sorted(table.items())) for table in tables]}
    # As ASCII in single quotes, the same literal serves both languages. Without "<", it cannot end a <script>.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace("'", "\\u0027").replace("\\", "\\\\")
    template = files(__package__).joinpath(PROGRAMS[suffix]).read_text("utf-8")
    return template.replace(_EMPTY, f"'{text}'"), rows


def _counted(rounded: Rounded) -> Iterator[Row]:
    with counting("Writing the bot") as report:
        for done, row in enumerate(rounded):
            report(done, rounded.rows)
            yield row


def _reachable(rounded: Rounded) -> Iterable[Row]:
    """A bot never has a memory of a move that it never makes. An engine's table has each memory after its beginning."""
    is_in_order = not any(isinstance(table, dict) for table in rounded.tables)
    played: dict[tuple[int, Any], dict[Label, int] | None] = {}
    for row in _counted(rounded):
        memory: Any = row.view
        if is_in_order and len(memory) > 1:
            before = played.get((row.table, memory[:-2]), {})
            if before is not None and not before.get(memory[-2]):
                continue
        played[row.table, memory] = row.weights
        yield row


def _spelled_out(group: dict[Label, int], table: Mapping[Label, Any]) -> dict[Label, int]:
    """In a table that was read as text, `17` may stand for the number or the string, so it goes in as both."""
    if not isinstance(table, Written):
        return group
    meant = {label: value for text, value in group.items() for label in parsed(str(text))}
    return meant | {text: value for text, value in group.items() if type(text) is not Literal and text not in meant}
