from collections.abc import Callable
from enum import Enum
from typing import Annotated, Any

import typer

from regretless.agents.visits import has_rows, is_counted, visit_shares
from regretless.api.solving import load_strategy
from regretless.cli.arguments import Format, Json, PrintAs, chosen_format, number_option, print_json
from regretless.cli.reporting import print_csv
from regretless.core.labels import literal
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.display.counters import counters_text
from regretless.display.listing import joined, listings, looked_up, view_filter
from regretless.display.text import is_large, listings_text
from regretless.formats.archive import is_archive
from regretless.formats.strategy_writing import as_text_tables, to_csv
from regretless.support.arrays import Floats
from regretless.support.checks import whole_number
from regretless.support.errors import InputError
from regretless.support.grids import columns
from regretless.training.saved_run import SavedRun
from regretless.training.summary import figures

_WEIGHT = "Weight is a share of the learner's counters, not how often a view comes up: that needs the game's rules."
_VIEWS_SHOWN = 500
_VIEWS_OF_A_LARGE_TABLE = 40


class Order(str, Enum):
    visits = "visits"
    stored = "stored"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A saved run, or a strategy file.")],
    format: PrintAs = Format.table,
    view: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Only views with all of these phrases: 'two pair, pot 7'.")
    ] = None,
    order: Annotated[
        Order | None, typer.Option(case_sensitive=False, help="By default, visits for a large table.")
    ] = None,
    limit: Annotated[float | None, number_option("N", "Views of each player (500, or 40 of a large table).")] = None,
    counters: Annotated[bool, typer.Option("--counters", help="Print the learner's own numbers.")] = False,
    json: Json = False,
) -> None:
    """Print a saved strategy."""
    most = None if limit is None else whole_number("--limit", limit)
    format = chosen_format(format, json)
    saved = SavedRun(file) if is_archive(file) else None
    strategy, table = saved.contents() if saved else (load_strategy(file), None)
    if counters and (saved is None or format is not Format.table):
        raise InputError("--counters prints a saved run as a table, and goes with no other file or format.")
    large = is_large(strategy)
    if format is Format.table:
        most = most or (_VIEWS_OF_A_LARGE_TABLE if large else _VIEWS_SHOWN)
        order = order or (Order.visits if large and has_rows(strategy) else Order.stored)
    if view and not counters and (named := looked_up(strategy, view)) is not None:
        strategy, view = named, None
    wanted, visits = view_filter(view or []), _visits(strategy, table) if order is Order.visits else None
    parts = listings(strategy, most, wanted, visits)
    if wanted and not any(part.mixes for part in parts):
        example = next((f" One is {literal(one)}." for part in listings(strategy, 1) for one in part.mixes), "")
        raise InputError(f"No view has {', '.join(view or [])!r}.{example}")
    if counters and table and most:
        print(counters_text(table(), most, wanted, visits))
    elif format is Format.csv:
        print_csv(to_csv(joined(parts, strategy.players)))
    elif format is Format.json:
        print_json({**(_facts(saved) if saved else {}), "players": as_text_tables(joined(parts, strategy.players))})
    else:
        by_weight = visits is not None and not is_counted(strategy)
        print(listings_text(parts, "raise --limit, or choose some with --view", "Weight" if by_weight else "Visits"))
        if by_weight:
            print(f"\n{_WEIGHT}")
        if saved:
            work = f"{saved.settings.name}, {saved.iterations:,} iterations in {saved.seconds:.3g} s"
            work += ": the last iterate" * (saved.settings.iterate == "last")
            rows = [["Game", saved.name], ["Algorithm", work], *figures(saved.value, saved.exploitability)]
            print(f"\n{columns(rows, '<<')}")


def _visits(strategy: Strategy, table: Callable[[], Table] | None) -> Floats | None:
    if not has_rows(strategy):
        raise InputError("--order visits needs a saved run. A JSON or CSV file, or the vector engine, keeps no visits.")
    return visit_shares(strategy, table)


def _facts(saved: SavedRun) -> dict[str, Any]:
    return {
        "game": saved.name,
        "algorithm": saved.settings.name,
        **({"iterate": "last"} if saved.settings.iterate == "last" else {}),
        "iterations": saved.iterations,
        "value": saved.value,
        "exploitability": saved.exploitability,
    }
