from enum import Enum
from typing import Annotated, Any

import typer

from regretless.api.saving import SavedRun, load_strategy
from regretless.cli.arguments import Json, number_option, print_json
from regretless.core.checks import whole
from regretless.core.errors import InputError
from regretless.display.text import columns, figures, strategy_text
from regretless.formats.archive import is_archive
from regretless.formats.strategy_text import as_text_tables, to_csv

_VIEWS_SHOWN = 500


class Format(str, Enum):
    table = "table"
    json = "json"
    csv = "csv"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A saved run, or a strategy file.")],
    format: Annotated[Format, typer.Option(case_sensitive=False, help="How to print it.")] = Format.table,
    limit: Annotated[float | None, number_option("N", "Views of each player in a table (default 500).")] = None,
    counters: Annotated[bool, typer.Option("--counters", help="Print the learner's own numbers.")] = False,
    json: Json = False,
) -> None:
    """Print a saved strategy."""
    most = _VIEWS_SHOWN if limit is None else whole("--limit", limit)
    format = Format.json if json else format
    saved = SavedRun(file) if is_archive(file) else None
    strategy, table = saved.contents() if saved else (load_strategy(file), None)
    if counters:
        if table is None or format is not Format.table:
            raise InputError("--counters prints a saved run as a table, and goes with no other file or format.")
        print(table._text(most))
    elif format is Format.csv:
        print(to_csv(strategy), end="")
    elif format is Format.json:
        print_json({**(_facts(saved) if saved else {}), "players": as_text_tables(strategy)})
    else:
        print(strategy_text(strategy, most, "raise --limit to see them"))
        if saved:
            work = f"{saved.settings.algorithm}, {saved.iterations:,} iterations in {saved.seconds:.3g} s"
            rows = [["Game", saved.name], ["Algorithm", work], *figures(saved.value, saved.exploitability)]
            print(f"\n{columns(rows, '<<')}")


def _facts(saved: SavedRun) -> dict[str, Any]:
    return {
        "game": saved.name,
        "algorithm": saved.settings.algorithm,
        "iterations": saved.iterations,
        "value": saved.value,
        "exploitability": saved.exploitability,
    }
