"""Puts a rounded strategy's table into a standalone program. Labels go only into one string, so they stay data."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.resources import files
from os.path import commonprefix
from typing import Any

from regretless.core.labels import Label, Literal, parsed
from regretless.core.spelling import Written
from regretless.formats.bot.rounding import Rounded, Row
from regretless.formats.bot.standalone import key
from regretless.support.waiting import counting

PROGRAMS = {".py": "standalone.py", ".js": "standalone.js", ".mjs": "standalone.js"}
_EMPTY = """'{"remembers": false}'"""
_BLOCK = 64  # rows


def program(rounded: Rounded, remembers: bool, suffix: str) -> tuple[str, int]:
    """The text of the file, and the rows that it holds. standalone.py describes its table."""
    numbers: dict[str, int] = {}
    tables: list[dict[str, str]] = [{} for _ in rounded.tables]
    rows = 0

    @lru_cache(1 << 16, typed=True)
    def number(label: Label, is_text: bool = False) -> str:
        """All its spellings have the same."""
        keys = list(map(key, _spellings(label, is_text)))
        own = next((numbers[one] for one in keys if one in numbers), len(numbers))
        numbers.update({one: own for one in keys if one not in numbers})
        return str(own)

    def name(view: Any) -> str:
        return " ".join(map(number, view)) if remembers else key(view)

    for table, view, weights in _reachable(rounded) if remembers else _counted(rounded):
        if weights is not None:
            is_text, rows = isinstance(rounded.tables[table], Written), rows + 1
            pairs = [f"{number(action, is_text)}:{weight}" for action, weight in weights.items() if weight]
            mix = " ".join(pairs).rpartition(":")[0]  # the last weight is what the others leave
            for spelling in _spellings(view, is_text):
                if isinstance(spelling, tuple) or not remembers:
                    tables[table][name(spelling)] = mix
    data = {"remembers": remembers, "total": rounded.total, "numbers": numbers, "tables": list(map(_in_blocks, tables))}
    # As ASCII in single quotes, the same literal serves both languages. Without "<", it cannot end a <script>.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace("'", "\\u0027").replace("\\", "\\\\")
    template = files(__package__).joinpath(PROGRAMS[suffix]).read_text("utf-8")
    return template.replace(_EMPTY, f"'{text}'"), rows


def _in_blocks(table: dict[str, str]) -> dict[str, list[str]]:
    names = sorted(table)
    blocks = [names[first : first + _BLOCK] for first in range(0, len(names), _BLOCK)]

    def shortened(before: str, name: str) -> str:
        shared = len(commonprefix([before, name]))  # noqa: RUF071
        return f"{shared} {name[shared:]}"

    return {
        "firsts": [block[0] for block in blocks],
        "names": ["\n".join(map(shortened, ["", *block], block)) for block in blocks],
        "mixes": ["\n".join(map(table.__getitem__, block)) for block in blocks],
    }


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


def _spellings(label: Label, is_text: bool) -> tuple[Label, ...]:
    """In a table that was read as text, `17` may stand for the number or the string, so it goes in as both."""
    if not is_text:
        return (label,)
    return parsed(str(label)) if type(label) is Literal else (label, *parsed(str(label)))
