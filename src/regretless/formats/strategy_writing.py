"""Strategies written as JSON and CSV."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from json.encoder import encode_basestring_ascii as json_string
from typing import TypeVar

import numpy as np

from regretless.core.labels import keyed_by_text
from regretless.core.strategy import Rows, Strategy, require_listable
from regretless.core.view_groups import GroupedRows, ViewGroup
from regretless.formats.sheets import as_cell

Pattern = TypeVar("Pattern")
COLUMNS = ("player", "view", "action", "probability")


def as_text_tables(strategy: Strategy) -> list[dict[str, dict[str, float]]]:
    """Each player's table, with every label as text."""
    return [_as_text(table) for table in _listable_tables(strategy)]


def to_json(strategy: Strategy) -> str:
    """As json.dumps would write `as_text_tables`, under "players"."""
    return f'{{"players": [{", ".join(map(_json_object, _listable_tables(strategy)))}]}}\n'


def to_csv(strategy: Strategy) -> str:
    """As csv.writer would with QUOTE_NONNUMERIC, which takes several times as long."""
    parts = [",".join(map(_quoted, COLUMNS)) + "\n"]
    for player, table in enumerate(_listable_tables(strategy)):
        if isinstance(table, GroupedRows):
            parts += [_group_lines(player, group) for group in table.groups()]
        else:
            parts += _lines(player, _as_text(table))
    return "".join(parts)


def _listable_tables(strategy: Strategy) -> tuple[Rows, ...]:
    for table in strategy._tables:
        require_listable(table)
    return strategy._tables


def _as_text(table: Rows) -> dict[str, dict[str, float]]:
    if isinstance(table, GroupedRows):
        return dict(table.items())  # type: ignore[arg-type]  # its labels are text already
    return {name: keyed_by_text(mix) for name, mix in keyed_by_text(table).items()}


def _quoted(label: str) -> str:
    return '"' + as_cell(label).replace('"', '""') + '"'


def _lines(player: int, table: dict[str, dict[str, float]]) -> Iterator[str]:
    for view, mix in table.items():
        for action, share in mix.items():
            yield f"{player},{_quoted(view)},{_quoted(action)},{share}\n"


def _json_object(table: Rows) -> str:
    if isinstance(table, GroupedRows):
        return f"{{{', '.join(map(_group_members, table.groups()))}}}"
    return json.dumps(_as_text(table))


# A group is written as one pattern, with %s for each probability.


def _group_lines(player: int, group: ViewGroup) -> str:
    ends = _by_view(group, lambda menu: ["", *(f"{_literal(_quoted(action))},%s\n" for action in menu)])
    starts = [f"{player},{_literal(_quoted(view))}," for view in group.views]
    return "".join(map(str.join, starts, ends)) % _shares(group)


def _group_members(group: ViewGroup) -> str:
    mixes = _by_view(group, lambda menu: ", ".join([f"{_literal(json_string(action))}: %s" for action in menu]))
    members = [f"{_literal(json_string(view))}: {{{mix}}}" for view, mix in zip(group.views, mixes, strict=True)]
    return ", ".join(members) % _shares(group)


def _by_view(group: ViewGroup, pattern: Callable[[tuple[str, ...]], Pattern]) -> Iterator[Pattern]:
    """The pattern of each view's menu. It is made once for all the views that have the same actions."""
    return map(cache(pattern), map(tuple, group.menus))


def _literal(text: str) -> str:
    return text.replace("%", "%%")


def _shares(group: ViewGroup) -> tuple[str, ...]:
    """Its probabilities as text. Finding a float's digits is slow, and many are alike."""
    distinct, places = np.unique(group.probabilities, return_inverse=True)
    return tuple(np.array(list(map(repr, distinct.tolist())), object)[places].tolist())
