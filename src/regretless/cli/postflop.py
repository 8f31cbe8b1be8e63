import os
import time
from dataclasses import replace
from itertools import islice
from typing import Annotated, Any

import typer

from regretless.api.saving import check_run_path
from regretless.cli import arguments
from regretless.cli.arguments import Algorithm, Json, Threads, given, number_option, print_json
from regretless.cli.show import Format
from regretless.core.errors import InputError
from regretless.core.game import Game
from regretless.core.memory import format_size
from regretless.display.text import STOPS, columns
from regretless.formats.archive import is_archive
from regretless.formats.files import read_text
from regretless.games.postflop.game import Postflop, spot_of
from regretless.games.postflop.lines import read_path
from regretless.games.postflop.locks import plain_locks
from regretless.games.postflop.sizes import PLAYERS
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop.hand_table import grouping_named
from regretless.poker.postflop.node import player_named
from regretless.poker.postflop.outline import size_of, tree_lines
from regretless.poker.postflop.report import check_report_path
from regretless.poker.postflop.solution import PostflopSolution, street_count
from regretless.poker.postflop.solving import load_postflop, postflop, spot_game

_MOST_TREE_LINES = 100_000


def _text(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def command(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="A spot in TOML, or a saved solution.")] = None,
    board: Annotated[str | None, _text("B", "Three to five cards, as in Td9d6h.")] = None,
    oop: Annotated[str | None, _text("RANGE", "The range out of position, or a .txt file that holds it.")] = None,
    ip: Annotated[str | None, _text("RANGE", "The range in position.")] = None,
    pot: Annotated[float | None, number_option("P", "Chips in the pot.")] = None,
    stack: Annotated[float | None, number_option("S", "Chips that each player has behind.")] = None,
    bets: Annotated[str | None, _text("SIZES", "Such as '33%, 75%; ip river: 75%, a' (default 66%).")] = None,
    raises: Annotated[str | None, _text("SIZES", "Such as '2.5x, a' (default 100%).")] = None,
    leads: Annotated[str | None, _text("SIZES", "Bets into the last aggressor (default: as --bets).")] = None,
    max_raises: Annotated[float | None, number_option("N", "The most raises on a street.")] = None,
    add_all_in: Annotated[str | None, _text("X", "Offer all in when the stack is at most X pots.")] = None,
    force_all_in: Annotated[str | None, _text("X", "Go all in when a call would leave at most X pots.")] = None,
    rake: Annotated[str | None, _text("X", "The house's share of the pot, as in 5%.")] = None,
    rake_cap: Annotated[float | None, number_option("C", "The most rake, in chips.")] = None,
    lock: Annotated[list[str] | None, _text("'LINE | HANDS | MIX'", "Fix how some hands play. Repeatable.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the betting tree and the memory needed.")] = False,
    target_pct: Annotated[float | None, number_option("X", "Stop at this % of the pot (default 0.1).")] = None,
    iterations: Annotated[float | None, number_option("N", "Stop after this many iterations.")] = None,
    seconds: Annotated[float | None, number_option("S", "Stop after this much training.")] = None,
    algorithm: Algorithm = None,
    bits: Annotated[float | None, number_option("N", "Of each number in the tables: 16, 32 (default) or 64.")] = None,
    threads: Threads = None,
    best_response: Annotated[str | None, _text("PLAYER", "Then let oop or ip play a best response.")] = None,
    out: Annotated[str | None, _text("FILE", "Save the solution.")] = None,
    streets: Annotated[str | None, _text("LAST", "Save only up to the flop or the turn.")] = None,
    report: Annotated[str | None, _text("FILE", "Write an HTML page to click through.")] = None,
    line: Annotated[str, typer.Option("--line", metavar="LINE", help="Such as 'check, bet 66, call, Kh'.")] = "",
    by: Annotated[str, typer.Option(metavar="ROWS", help="combination, class or range.")] = "class",
    player: Annotated[str | None, _text("PLAYER", "List oop or ip (default: the one to act).")] = None,
    format: Annotated[Format, typer.Option(case_sensitive=False, help="How to print it.")] = Format.table,
    json: Json = False,
) -> None:
    """Solve a no-limit hold'em spot from the flop, turn or river, or browse a solution."""
    began = time.perf_counter()
    options = given(board=board, oop=_range(oop), ip=_range(ip), pot=pot, stack=stack, rake=rake, rake_cap=rake_cap)
    options |= given(bets=bets, raises=raises, leads=leads, max_raises=max_raises)
    options |= given(add_all_in=add_all_in, force_all_in=force_all_in)
    run = given(target_pct=target_pct, iterations=iterations, seconds=seconds, algorithm=algorithm, bits=bits)
    opened = load_postflop(file) if file is not None and is_archive(file) else None
    game = _with_locks(spot_game(opened.game if opened else file, options), lock)
    spot, format = spot_of(game), Format.json if json else format
    if dry_run:
        return _print_outline(spot, format)

    # Whatever could fail after a long solve is tried first.
    _ = read_path(spot.root, spot.board, line), grouping_named(by)
    _ = [player_named(name) for name in (player, best_response) if name is not None]
    _check_outputs(spot, out, streets, report)

    resumable = out if not (streets or best_response) else None
    if opened and not (options or lock or run):
        solution, resumable = opened, None
    else:
        solution = postflop(game, **run, **given(threads=threads), out=resumable, progress=True)
        solution = replace(solution, seconds=time.perf_counter() - began)
    if best_response is not None:
        solution = solution.best_response(best_response)
    if out is not None and resumable is None:
        solution.save(out, streets)
    if report is not None:
        solution.save_report(report)
    _print_solution(solution, line, by, player, format)
    if format is Format.table:
        print("".join(f"Saved to {path}.\n" for path in (out, report) if path is not None), end="")
    if solution.stopped_by == "interrupt":
        raise typer.Exit(arguments.INTERRUPTED)


def _range(text: str | None) -> str | None:
    return read_text(text) if text and (text.lower().endswith(".txt") or os.path.isfile(text)) else text


def _with_locks(game: Game, locks: list[str] | None) -> Game:
    assert isinstance(game, BuiltInGame)
    return spot_game(game, {"locks": game.options["locks"] + plain_locks(locks)})


def _check_outputs(spot: Postflop, out: str | None, streets: str | None, report: str | None) -> None:
    if out is not None:
        check_run_path(out)
    if streets is not None:
        street_count(spot, streets)
        if out is None:
            raise InputError("--streets needs --out, the file to save to.")
    if report is not None:
        check_report_path(report)


def _print_outline(spot: Postflop, format: Format) -> None:
    size, tree = size_of(spot), list(islice(tree_lines(spot), _MOST_TREE_LINES))
    if format is Format.json:
        return print_json(size | {"tree": tree})
    memory = ", or ".join(f"{format_size(count)} at {bits} bits" for bits, count in size["bytes"].items())
    print("\n".join(tree) + "\n..." * (len(tree) == _MOST_TREE_LINES))
    print(f"\n{size['decisions']:,} decisions, {size['infosets']:,} information sets. The tables take {memory}.")


def _print_solution(solution: PostflopSolution, line: str, by: str, player: str | None, format: Format) -> None:
    node = solution.node(line)
    table = node.table(by, player)
    if format is Format.csv:
        return print(table.to_csv(), end="")
    ranges = [node.table("range", seat) for seat in (0, 1)]
    if format is Format.json:
        facts = ("ev", "equity", "exploitability_pct", "iterations", "seconds", "stopped_by", "notes")
        about = {name: getattr(node, name) for name in ("line", "board", "pot", "player", "actions")}
        about |= {"ranges": [next(iter(whole.rows()), None) for whole in ranges], "hands": table.rows()}
        return print_json({name: getattr(solution, name) for name in facts} | {"node": about})
    listed = (node.player or 0) if player is None else player_named(player)
    print(f"{node}. The range of {PLAYERS[listed]}:\n\n{table}\n")
    if grouping_named(by) != "range":
        print(f"{ranges[listed]}\n")
    stop = f": {STOPS[solution.stopped_by]}" if solution.stopped_by in STOPS else ""
    rows = [
        ["EV at the start", f"oop {solution.ev[0]:.6g}, ip {solution.ev[1]:.6g}"],
        ["Equity", f"oop {solution.equity[0]:.2%}, ip {solution.equity[1]:.2%}"],
        ["Exploitability", f"{solution.exploitability_pct:.3g}% of the pot"],
        ["Work", f"{solution.iterations:,} iterations in {solution.seconds:.3g} s{stop}"],
    ]
    print("\n".join([columns(rows, "<<"), *solution.notes]))
