"""A drill's decisions, as CSV or JSON."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from regretless.support.files import PathLike, as_path, checked_suffix
from regretless.support.output import write_text


def check_log_path(path: PathLike | None) -> None:
    if path is not None:
        checked_suffix(path, (".csv", ".json"), "a drill's log")


def write_log(columns: Sequence[str], decisions: list[dict[str, Any]], path: PathLike) -> None:
    """In CSV, a figure for each action is one cell, as in `check=0.25 | bet 66=0.75`."""
    if as_path(path).suffix.lower() == ".json":
        return write_text(path, json.dumps(decisions))
    writer = csv.DictWriter(out := io.StringIO(), columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({name: _cell(value) for name, value in one.items()} for one in decisions)
    write_text(path, out.getvalue())


def _cell(value: Any) -> Any:
    return " | ".join(f"{key}={figure:.4g}" for key, figure in value.items()) if isinstance(value, dict) else value
