"""What tables of hands and tables of boards share."""

import csv
import io
import json
import math
from typing import Any

from regretless.support.arrays import Floats


class NamedRows:
    columns: dict[str, Floats]

    def _names(self) -> tuple[str, tuple[str, ...]]:
        """The heading of the first column, and its cells."""
        raise NotImplementedError

    def rows(self) -> list[dict[str, Any]]:
        """Returns a dict for each row, of its name and its columns, with None for NaN."""
        heading, names = self._names()
        lists = {name: [None if math.isnan(x) else x for x in column.tolist()] for name, column in self.columns.items()}
        return [{heading: own} | {name: lists[name][row] for name in lists} for row, own in enumerate(names)]

    def to_json(self) -> str:
        """Returns the rows as JSON text."""
        return json.dumps(self.rows())

    def to_csv(self) -> str:
        """Returns the rows as CSV text, under a line of headings."""
        out = io.StringIO()
        headings = [self._names()[0], *self.columns]
        writer = csv.DictWriter(out, headings, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        writer.writerows(self.rows())
        return out.getvalue()


def figure_text(name: str, figure: float | None) -> str:
    """A column's figure, for a printed table: an EV in chips, an error, or else a share."""
    if figure is None:
        return ""
    if name.partition("_")[0] == "ev":
        return f"{round(figure, 2) + 0:.2f}"  # adding 0 turns -0.00 into 0.00
    return f"{figure:.3f}%" if name.endswith("_pct") else f"{figure:.1%}"
