"""Arguments and output that several commands share."""

import dataclasses
import json
import os
from contextlib import suppress
from enum import Enum
from typing import Annotated, Any, TypeVar

import typer

from regretless.api.games import GameLike, played_game, remembering
from regretless.core.strategy import Strategy
from regretless.formats.archive import is_archive
from regretless.formats.game_files import names_a_game_file
from regretless.formats.strategy_writing import as_text_tables
from regretless.games.spec import parse_value
from regretless.rules.played import PlayedGame
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError
from regretless.support.numerals import read_exact, read_number, readings
from regretless.training.saved_run import saved_game
from regretless.training.solution import Solution

AnyFormat = TypeVar("AnyFormat", bound=Enum)


class Format(str, Enum):
    table = "table"
    json = "json"
    csv = "csv"


def number(text: object) -> float:
    """Reads 1000000, 1e6, 1_000_000 and 1,000,000. Whole numbers stay exact."""
    written = str(text).strip()
    if (value := read_number(written, percent=False)) is None:
        with suppress(ValueError):  # such as inf, nan or 1e999999: the option's own check names its bounds
            return float(written)
        hint = " The decimal mark is a point." if "," in readings(written) and "," in written else ""
        hint += " Leave out the % sign." * written.endswith("%")
        raise typer.BadParameter(f"{text!r} is not a number such as 250, 0.5, 1e9 or 1_000_000.{hint}")
    exact = read_exact(written)
    return int(exact) if exact is not None and exact.denominator == 1 and abs(exact) < 10**30 else value


def number_option(metavar: str, help: str) -> Any:
    return typer.Option(parser=number, metavar=metavar, help=help, show_default=False)


Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="Such as leduc, 'kuhn(players=3)', mygame.py:Nim, model.efg, matrix.csv or openspiel:NAME."
    ),
]
Remember = Annotated[
    bool, typer.Option("--remember", help="Give players perfect recall of their own views and actions.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
PrintAs = Annotated[Format, typer.Option(case_sensitive=False, help="How to print it.")]
Algorithm = Annotated[
    str | None,
    typer.Option(metavar="A", help="See `regretless games`, or give file.py:Rule. By default, the game's best."),
]
Options = Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="An algorithm's option. Repeatable.")]
Greedy = Annotated[bool, typer.Option("--greedy", help="Bots play their most likely move.")]
Seed = Annotated[float | None, number_option("N", "Seed for random numbers (default 0).")]
Threads = Annotated[float | None, number_option("N", "Threads to train on (default 1).")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on Dask: a scheduler's address, `local` or `local:N`.")
]
Checkpoint = Annotated[float | None, number_option("S", "Seconds between saves to --out (default 60).")]
Plot = Annotated[
    str | None, typer.Option(metavar="FILE", help="Plot exploitability against time, as .png, .svg or .pdf.")
]


def given(**values: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in values.items() if value is not None}


def chosen_format(format: AnyFormat, json: bool) -> AnyFormat:
    """From `--format` and `--json`, which overrules it. Each command's formats begin with its default."""
    formats = type(format)
    if not json:
        return format
    if format not in (next(iter(formats)), formats("json")):
        warn_of_unused([f"--format {format.value}"], "--json is given too")
    return formats("json")


def check_checkpoint(checkpoint: float | None, out: str | None) -> None:
    if out is None and checkpoint is not None:
        raise InputError("--checkpoint needs --out, the file to save to.")


def algorithm_options(pairs: list[str] | None) -> dict[str, Any]:
    options = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not equals or name.strip() in options:
            raise InputError(f"Give each option once, as NAME=VALUE, unlike {pair!r}.")
        options[name.strip()] = parse_value(value)
    return options


def is_saved_run(name: str) -> bool:
    return os.path.isfile(name) and is_archive(name)


def with_recall(game: GameLike, remember: bool) -> GameLike:
    return remembering(game) if remember else game


def saved_spot(game: str, strategy: str | None) -> GameLike:
    """The bare name `postflop` stands for the spot that the strategy was saved from."""
    if game.strip().lower() == "postflop" and strategy and os.path.isfile(strategy):
        if (saved := saved_game(strategy)).family != "postflop":
            raise InputError(f"{strategy} holds a run of {saved.name}, not a postflop solution.")
        return saved
    return game


def game_and_bot(game: str, strategy: str | None, remember: bool) -> tuple[PlayedGame, str | None]:
    """A saved run names its own game, and is the bot unless another is given."""
    if is_saved_run(game) and (strategy is None or names_a_game_file(game)):
        return played_game(with_recall(saved_game(game), remember)), strategy or game
    return played_game(with_recall(saved_spot(game, strategy), remember)), strategy


def public_fields(result: Any) -> dict[str, Any]:
    return {name: value for name, value in dataclasses.asdict(result).items() if not name.startswith("_")}


def solution_json(solution: Solution) -> dict[str, Any]:
    shown = (field.name for field in dataclasses.fields(solution) if field.repr)
    fields = {name: getattr(solution, name) for name in shown} | solution.details
    if "current" in fields:
        fields["average"] = solution.strategy
    return {name: as_text_tables(value) if isinstance(value, Strategy) else value for name, value in fields.items()}


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, allow_nan=False))
