import time
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import typer

from regretless.cli import arguments
from regretless.cli import spot_options as shared
from regretless.cli.arguments import Algorithm, Checkpoint, Json, Threads, chosen_format, given
from regretless.cli.outputs import outputs
from regretless.cli.postflop_browsing import Format, print_cards, print_node
from regretless.cli.postflop_listing import Listing
from regretless.cli.postflop_outline import print_outline
from regretless.cli.spot_options import text_option
from regretless.formats.archive import is_archive
from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.subgames import split_line
from regretless.poker.postflop.early_streets import street_count
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.locked_runs import solved
from regretless.poker.postflop.node import player_named
from regretless.poker.postflop.refining import refined
from regretless.poker.postflop.report import check_report_path
from regretless.poker.postflop.simplifying import Simplification
from regretless.poker.postflop.solving import load_postflop, spot_and_tendencies
from regretless.poker.postflop.tendencies import totals_of
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError
from regretless.support.files import is_same_file
from regretless.support.warning import notices
from regretless.training.saving import check_run_path
from regretless.training.trainer import check_run_arguments

_OF_THE_RESULT = ["best_response", "out", "checkpoint", "streets", "report", "line", "refine", "safe", "by", "player"]
_OF_THE_RESULT += ["plot", "round_to", "drop_under", "simplify"]


def command(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="A spot (TOML, PioSolver or TexasSolver), or a saved solution."),
    ] = None,
    board: Annotated[str | None, text_option("B", "Three to five cards, as in Td9d6h.")] = None,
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
    rake: shared.Rake = None,
    rake_cap: shared.RakeCap = None,
    chip: shared.Chip = None,
    merge: shared.Merge = None,
    sizing: shared.Sizing = None,
    hand_order: shared.HandOrder = None,
    lock: shared.Lock = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the memory, the time and the tree.")] = False,
    whole_tree: Annotated[bool, typer.Option("--whole-tree", help="A dry run that prints every line.")] = False,
    target_pct: shared.TargetPct = None,
    iterations: shared.Iterations = None,
    seconds: shared.Seconds = None,
    algorithm: Algorithm = None,
    bits: shared.Bits = None,
    threads: Threads = None,
    best_response: Annotated[str | None, text_option("PLAYER", "Then let oop or ip play a best response.")] = None,
    round_to: Annotated[str | None, text_option("STEP", "Then round each mix to steps such as 25%.")] = None,
    drop_under: Annotated[str | None, text_option("SHARE", "Then drop the sizes used less, such as 5%.")] = None,
    simplify: Annotated[str | None, text_option("PLAYER", "Round or drop for oop or ip alone.")] = None,
    out: Annotated[str | None, text_option("FILE", "Save the solution.")] = None,
    checkpoint: Checkpoint = None,
    streets: Annotated[str | None, text_option("LAST", "Save only up to the flop or the turn.")] = None,
    report: Annotated[str | None, text_option("FILE", "Write an HTML page to click through.")] = None,
    line: Annotated[
        str, typer.Option("--line", metavar="LINE", help="Such as 'x, bet 66, call, Kh'. ? is any card.")
    ] = "",
    refine: Annotated[bool, typer.Option("--refine", help="Solve again from --line, with its ranges.")] = False,
    safe: Annotated[bool, typer.Option("--safe", help="Refine, and bound what the rival gains by it.")] = False,
    by: Annotated[
        str | None,
        text_option("ROWS", "class, combination, category or range; or over the next card, card or texture."),
    ] = None,
    plot: shared.ReportPlot = None,
    player: Annotated[str | None, text_option("PLAYER", "List oop or ip (default: the one to act).")] = None,
    format: Annotated[Format, typer.Option(case_sensitive=False, help="How to print it.")] = Format.table,
    json: Json = False,
) -> None:
    """Solve a no-limit hold'em spot from the flop, turn or river, or browse a solution."""
    began = time.perf_counter()
    format, saved = chosen_format(format, json), file if file is not None and is_archive(file) else None
    dry_run, refine = dry_run or whole_tree, refine or safe
    written = (None, None, None) if dry_run else (out, report, plot)
    with outputs(*written, continues=saved, announce=format is Format.table) as (run_file, page, picture):
        options, limits = shared.given_spot(context.params), shared.given_effort(context.params)
        effort, changes = Effort.checked(**limits), {}
        if saved and refine and not dry_run:  # the whole is only opened, and the flags are the refinement's
            options, changes = {}, options
        game, tendencies = spot_and_tendencies(file, options)
        spot = spot_of(game)
        if dry_run:
            if [totals_of(spot, tendency) for tendency in tendencies]:
                notices.warning("This is the spot without its totals, which take a second solve and more memory.")
            unused = _typed(context, *_OF_THE_RESULT) + [f"--format {format.value}"] * (
                format in (Format.csv, Format.pio)
            )
            warn_of_unused(unused, "--dry-run only describes the whole spot")
            return print_outline(game, effort, 1 if threads is None else threads, whole_tree, format is Format.json)

        # Whatever could fail after a long solve is tried first.
        listing = Listing.checked(spot, line, by, player, plot, format, refine)
        line, simplifies = listing.line, any(one is not None for one in (round_to, drop_under, simplify))
        if simplifies:
            Simplification.checked(round_to, drop_under, simplify)
        _ = [player_named(name) for name in (player, best_response) if name is not None]
        arguments.check_checkpoint(checkpoint, out)
        _check_outputs(spot, out, streets, report, listing.street if refine else 0)
        run: dict[str, Any] = {"out": run_file, "progress": True, **given(checkpoint=checkpoint)}
        check_run_arguments(**run)

        is_derived = bool(streets or best_response or refine or simplifies)  # then the whole run is only a checkpoint
        trains = not saved or bool(options or (limits and not refine))
        if saved and not trains:
            solution = load_postflop(saved)
            unused = _typed(context, "checkpoint", *["threads"] * (not refine))
            warn_of_unused(unused, "a saved solution is only opened, not trained")
        else:
            solution = solved(game, tendencies, saved, effort, threads, run, replaces=not is_derived)
            solution = replace(solution, seconds=time.perf_counter() - began)
        is_cut_short = solution.stopped_by == "interrupt"
        if is_cut_short and is_derived and run_file:
            notices.warning("It was stopped early, so %s gets the whole run, which can go on.", run_file)
        if refine and is_cut_short:
            line = str(split_line(spot, line)[0])
        elif refine:
            solution, line = refined(solution, line, safe, progress=True, **limits, **given(threads=threads), **changes)
        if simplifies:
            solution = solution.simplified(round_to, drop_under, simplify)
        if best_response is not None:
            solution = solution.best_response(best_response)
        if run_file and not is_cut_short and (is_derived or not (trains or is_same_file(saved, out))):
            run_file.last_save = partial(solution.save, streets=streets)
        if page:
            page.last_save = solution.save_report
        if not listing.is_of_cards:
            return print_node(solution, line, listing.by, player, format)
        table = solution.card_table(f"{line}, {listing.rest}", listing.by)
        if picture:
            picture.last_save = table.plot
        print_cards(solution, table, format)


def _typed(context: typer.Context, *names: str) -> list[str]:
    """Those of the flags that are not at their defaults."""
    flags = [flag for flag in context.command.params if flag.name in names]
    return [flag.opts[0] for flag in flags if context.params[str(flag.name)] != flag.default]


def _check_outputs(spot: Postflop, out: str | None, streets: str | None, report: str | None, first_street: int) -> None:
    if out is not None:
        check_run_path(out)
    if streets is not None:
        if street_count(spot, streets) <= first_street:
            raise InputError(f"The refinement starts after the {streets}, so --streets would leave nothing to save.")
        if out is None:
            raise InputError("--streets needs --out, the file to save to.")
    if report is not None:
        check_report_path(report)
