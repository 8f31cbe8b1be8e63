"""Strategies written as JSON and CSV."""

from collections.abc import Iterator
from functools import cache

from regretless.core.labels import texts
from regretless.core.strategy import Rows, Strategy, require_listable
from regretless.core.view_groups import GroupedRows, ViewGroup
from regretless.formats.sheets import as_cell

COLUMNS = ("player", "view", "action", "probability")


def as_text_tables(strategy: Strategy) -> list[dict[str, dict[str, float]]]:
    """Each player's table, with every label as text."""
    return [_as_text(table) for table in _listable_tables(strategy)]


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
    return {
        name: dict(zip(texts(list(mix)), mix.values(), strict=True))
        for name, mix in zip(texts(list(table)), table.values(), strict=True)
    }


def _quoted(label: str) -> str:
    return '"' + as_cell(label).replace('"', '""') + '"'


def _lines(player: int, table: dict[str, dict[str, float]]) -> Iterator[str]:
    for view, mix in table.items():
        for action, share in mix.items():
            yield f"{player},{_quoted(view)},{_quoted(action)},{share}\n"


def _group_lines(player: int, group: ViewGroup) -> str:
    quoted = cache(_quoted)
    starts = [f"{player},{_quoted(view)}," for view in group.views]
    shares = iter(group.probabilities.tolist())
    menus = zip(starts, group.menus, strict=True)
    return "".join([f"{start}{quoted(action)},{next(shares)!r}\n" for start, menu in menus for action in menu])
