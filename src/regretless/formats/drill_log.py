"""A drill's decisions, as CSV or JSON."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from regretless.support.errors import InputError
from regretless.support.files import PathLike, as_path
from regretless.support.output import write_text


def check_log_path(path: PathLike | None) -> None:
    if path is not None and as_path(path).suffix.lower() not in (".csv", ".json"):
        raise InputError(f"A drill's log must end in .csv or .json, unlike {path}.")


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
