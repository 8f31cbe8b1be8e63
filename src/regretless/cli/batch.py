import os
from typing import Annotated

import typer

from regretless.cli import spot_options as shared
from regretless.cli.arguments import (
    Algorithm,
    Cluster,
    Format,
    Json,
    PrintAs,
    Threads,
    chosen_format,
    given,
    print_json,
)
from regretless.cli.outputs import outputs
from regretless.display.figures import check_plottable
from regretless.poker.postflop.batch import Batch, batch
from regretless.poker.postflop.board_table import FLOPS
from regretless.poker.postflop.flops import stands_for_all, weighted_flops
from regretless.poker.postflop.named_rows import figure_text
from regretless.support.errors import InputError
from regretless.support.grids import columns

_ROWS_SHOWN = 30
_HEADINGS = {"ev_oop": "EV oop", "ev_ip": "EV ip", "equity_oop": "Equity oop", "exploitability_pct": "Exploitability"}


def command(
    context: typer.Context,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A spot (TOML, PioSolver or TexasSolver), or a kept folder.")
    ] = None,
    flops: Annotated[
        str | None,
        typer.Option(
            "--flops",
            metavar="FLOPS",
            help="all (the default); a number, for a subset; 'AsKd7h, 9h8h2c:0.5'; or a file.",
        ),
    ] = None,
    out: Annotated[
        str | None, shared.text_option("FILE", "The CSV file to add rows to. What it has is skipped.")
    ] = None,
    line: Annotated[
        str | None, shared.text_option("LINE", "Report there, as in 'check' or 'check, bet, call, ?'.")
    ] = None,
    by: Annotated[
        str | None, shared.text_option("ROWS", "flop, texture, high-card, pairing, suits or connectedness.")
    ] = None,
    keep: Annotated[str | None, shared.text_option("FOLDER", "Keep each flop's solution, for other reports.")] = None,
    plot: shared.ReportPlot = None,
    oop: shared.Oop = None,
    ip: shared.Ip = None,
    pot: shared.Pot = None,
    stack: shared.Stack = None,
    bets: shared.Bets = None,
    raises: shared.Raises = None,
    leads: shared.Leads = None,
    max_raises: shared.MaxRaises = None,
    add_all_in: shared.AddAllIn = None,
    force_all_in: shared.ForceAllIn = None,
    add_line: shared.AddLine = None,
    remove_line: shared.RemoveLine = None,
    after: shared.After = None,
    lock: shared.Lock = None,
    rake: shared.Rake = None,
    rake_cap: shared.RakeCap = None,
    chip: shared.Chip = None,
    merge: shared.Merge = None,
    sizing: shared.Sizing = None,
    hand_order: shared.HandOrder = None,
    target_pct: shared.TargetPct = None,
    iterations: shared.Iterations = None,
    seconds: shared.Seconds = None,
    algorithm: Algorithm = None,
    bits: shared.Bits = None,
    threads: Threads = None,
    cluster: Cluster = None,
    format: PrintAs = Format.table,
    json: Json = False,
) -> None:
    """Solve one postflop spot on many flops, and write a row for each. The limits are for each flop."""
    format, is_report = chosen_format(format, json), any(one is not None for one in (line, by, plot))
    with outputs(out, plot, continues=out, announce=False) as (sheet, picture):
        options = shared.given_spot(context.params) | shared.given_effort(context.params) | given(threads=threads)
        options |= given(line=line, keep=keep)
        weights = weighted_flops("all" if flops is None else flops)
        is_no_spot = file is not None and "(" not in file and (not os.path.isfile(file) or file.endswith(".csv"))
        if not (out or keep or is_no_spot) and format is Format.table and len(weights) > _ROWS_SHOWN:
            raise InputError(f"More than {_ROWS_SHOWN} flops need --out, the CSV file to write their rows to.")
        FLOPS.groupings(by or "flop")  # whatever could fail after the solves is tried first
        if plot is not None:
            check_plottable(plot)
        options |= given(flops=flops if flops is None or stands_for_all(flops) else weights)
        result = batch(file, out=sheet, cluster=cluster, progress=True, **options)
        by = by or ("flop" if format is not Format.table or len(result.rows) <= _ROWS_SHOWN else "texture")
        table = result.table(by) if result.rows and (is_report or format is Format.csv) else None
        if format is Format.json:
            fields = {name: getattr(result, name) for name in ("rows", "mean", "solved", "left")}
            print_json(fields | ({"table": table.rows()} if table else {}))
        elif format is Format.csv:
            print(table.to_csv() if table else "", end="")
        else:
            report = f"{table.title}:\n\n{table}" if table else _rows_text(result)
            print(f"{report}\n{_counts_text(result)}".lstrip())
        if table and picture:
            picture.last_save = table.plot
    if format is Format.table and result.rows:
        places = {"rows are": out, "solutions are": keep, "plot is": plot}
        print(*(f"The {what} in {path}.\n" for what, path in places.items() if path is not None), sep="", end="")
    if result.left:
        raise KeyboardInterrupt


def _rows_text(result: Batch) -> str:
    names = [name for name in result.mean if name != "equity_ip"]
    shown = [*result.rows[:_ROWS_SHOWN], {"flop": f"Mean of {len(result.rows):,}", **result.mean}]
    table = [[row["flop"], *(figure_text(name, row[name]) for name in names)] for row in shown]
    headings = ["Flop", *(_HEADINGS.get(name, name) for name in names)]
    return columns([headings, *table], "<" + ">" * len(names)) if names else ""


def _counts_text(result: Batch) -> str:
    counts = {"Solved": result.solved, "already done": len(result.rows) - result.solved, "left": result.left}
    return ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count or what == "Solved") + "."
