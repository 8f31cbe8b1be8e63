from dataclasses import replace
from typing import Annotated

import typer

from regretless.cli import spot_options as shared
from regretless.cli.arguments import Format, Json, PrintAs, Threads, chosen_format, given, number_option
from regretless.cli.outputs import outputs
from regretless.cli.reporting import print_csv, tell
from regretless.poker.review.result import Review, decision_grids, explanations, left_grid, summary
from regretless.poker.review.reviewing import review
from regretless.support.checks import whole_number
from regretless.support.grids import columns
from regretless.support.printing import printable


def command(
    histories: Annotated[
        list[str], typer.Argument(metavar="HISTORY...", help="Files or folders of PokerStars text or PHH.")
    ],
    ranges: Annotated[str | None, shared.text_option("FILE", "Preflop ranges by position and action, in TOML.")] = None,
    raiser: Annotated[str | None, shared.text_option("RANGE", "The range of whoever raised last preflop.")] = None,
    caller: Annotated[str | None, shared.text_option("RANGE", "The range of anyone else.")] = None,
    oop: shared.Oop = None,
    ip: shared.Ip = None,
    hero: Annotated[str | None, shared.text_option("NAME", "Review only this player.")] = None,
    out: Annotated[
        str | None, shared.text_option("FILE", "The CSV file to add rows to. What it has is skipped.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be solved and skipped.")] = False,
    bets: Annotated[str | None, shared.text_option("SIZES", "In place of the usual sizes, such as '33%, 75%'.")] = None,
    raises: Annotated[str | None, shared.text_option("SIZES", "The same for raises, such as '3x, a'.")] = None,
    max_raises: shared.MaxRaises = None,
    target_pct: Annotated[
        float | None, number_option("X", "Solve a flop to this % of the pot (default 0.5), and the rest to a fifth.")
    ] = None,
    iterations: Annotated[float | None, number_option("N", "Stop each solve after this many iterations.")] = None,
    seconds: Annotated[float | None, number_option("S", "Stop each solve after this much training.")] = None,
    threads: Threads = None,
    top: Annotated[float | None, number_option("N", "Show only this many of the worst decisions.")] = None,
    skipped: Annotated[bool, typer.Option("--skipped", help="List every hand that is skipped.")] = False,
    format: PrintAs = Format.table,
    json: Json = False,
) -> None:
    """Solve real hands that went heads-up to a flop, and list what each decision lost, worst first."""
    format = chosen_format(format, json)
    shown = None if top is None else whole_number("--top", top)
    options = given(raiser=raiser, caller=caller, oop=oop, ip=ip, bets=bets, raises=raises, max_raises=max_raises)
    options |= given(hero=hero, target_pct=target_pct, iterations=iterations, seconds=seconds, threads=threads)
    with outputs(out, continues=out, announce=False) as (sheet,):
        result = review(histories, ranges, out=sheet, dry_run=dry_run, progress=True, **options)
        result = replace(result, rows=result.rows[:shown])
        if format is Format.json:
            print(result.to_json())
        elif format is Format.csv:
            print_csv(result.to_csv())
            tell("\n".join(map(printable, summary(result, skipped or dry_run))))
        else:
            _print_review(result, dry_run, skipped)
    if out is not None and result.rows and format is Format.table and not dry_run:
        print(f"The rows are in {out}.")
    if result.left and not dry_run:
        raise KeyboardInterrupt


def _print_review(result: Review, is_dry: bool, lists_skipped: bool) -> None:
    grids = [left_grid(result)] * bool(result.left) if is_dry else decision_grids(result.rows)
    for grid in grids:
        print(columns(grid.rows, grid.align), end="\n\n")
    for line in [*explanations([] if is_dry else result.rows), *summary(result, lists_skipped or is_dry)]:
        print(printable(line))
