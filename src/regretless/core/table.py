"""A learner's raw numbers, for users to read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from regretless.core.labels import Label, texts
from regretless.core.policy import Layout
from regretless.support.abbreviation import abbreviate
from regretless.support.arrays import Arrays, Ints
from regretless.support.printing import printable

_ROWS_PRINTED = 200


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A copy of a learner's counters. Print it to read them by view.

    Attributes
    ----------
    columns
        Arrays by name, each with an entry for every player, view and action: `gains` and `games`; `balls`; or `regrets`
        and `strategy_sums`. They are attributes too: `table.gains` is `table.columns["gains"]`.
    """

    columns: Arrays
    _layout: Layout
    _describe: Callable[[Mapping[Label, tuple[Any, ...]]], str]  # a row, given the cells by their action's text

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name not in vars(self).get("columns", ()):
            raise AttributeError(name)
        return self.columns[name]

    def entries(self) -> list[tuple[int, Label, Label]]:
        """Returns the player, view and action of each entry. A shared table files all under player 0."""
        rows = enumerate(self._layout.seated_views())
        return [(player, view, action) for row, (player, view) in rows for action in self._layout.action_labels(row)]

    def __repr__(self) -> str:
        return f"<Table of {' and '.join(self.columns)} for {self._layout.views.rows:,} views>"

    def __str__(self) -> str:
        layout = self._layout
        return self._text([layout.rows_of(player) for player in range(1 if layout.shared else layout.players)])

    def _text(self, rows_by_player: Sequence[Ints], most: int = _ROWS_PRINTED) -> str:
        lines = []
        for player, rows in enumerate(rows_by_player):
            if len(rows_by_player) > 1:
                lines.append(f"Player {player}")
            views = list(map(printable, texts(self._layout.view_labels(rows[:most]))))
            width = max(map(len, views), default=0)
            lines += [f"{view:<{width}} | {self._row_text(row)}" for view, row in zip(views, rows, strict=False)]
            if len(rows) > most:
                lines.append(f"... and {len(rows) - most:,} more")
        return "\n".join(lines)

    def _row_text(self, row: int) -> str:
        slots = self._layout.slots(row)
        cells = zip(*(column[slots].tolist() for column in self.columns.values()), strict=True)
        return printable(self._describe(dict(zip(texts(self._layout.action_labels(row)), cells, strict=True))))


def as_ratios(cells: Mapping[Label, tuple[Any, ...]]) -> str:
    """A row such as `c: 699M/3.2B  r: -12/40`."""
    return "  ".join(f"{action}: {'/'.join(map(abbreviate, pair))}" for action, pair in cells.items())
