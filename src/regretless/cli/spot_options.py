"""The options that describe a postflop spot and how far to solve it, for `postflop` and `batch`."""

from dataclasses import fields
from typing import Annotated, Any

import typer

from regretless.cli.arguments import given, number_option
from regretless.formats.text import read_text
from regretless.games.postflop.game import OPTIONS
from regretless.games.postflop.sizes import PLAYERS
from regretless.poker.postflop.solving import Effort
from regretless.support.files import names_a_file


def text_option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


Oop = Annotated[str | None, text_option("RANGE", "The range out of position, or a .txt file that holds it.")]
Ip = Annotated[str | None, text_option("RANGE", "The range in position.")]
Pot = Annotated[float | None, number_option("P", "Chips in the pot.")]
Stack = Annotated[float | None, number_option("S", "Chips that each player has behind.")]
Bets = Annotated[str | None, text_option("SIZES", "Such as '33%, 75%; ip river: 75%, a' (default 66%).")]
Raises = Annotated[str | None, text_option("SIZES", "Such as '2.5x, a' (default 100%).")]
Leads = Annotated[str | None, text_option("SIZES", "Bets into the last aggressor (default: as --bets).")]
MaxRaises = Annotated[float | None, number_option("N", "The most raises on a street.")]
AddAllIn = Annotated[str | None, text_option("X", "Offer all in when the stack is at most X pots.")]
ForceAllIn = Annotated[str | None, text_option("X", "Go all in when a call would leave at most X pots.")]
Rake = Annotated[str | None, text_option("X", "The house's share of the pot, as in 5%.")]
RakeCap = Annotated[float | None, number_option("C", "The most rake, in chips.")]

TargetPct = Annotated[float | None, number_option("X", "Stop at this % of the pot (default 0.1).")]
Iterations = Annotated[float | None, number_option("N", "Stop after this many iterations.")]
Seconds = Annotated[float | None, number_option("S", "Stop after this much training.")]
Bits = Annotated[float | None, number_option("N", "Of each number in the tables: 16, 32 (default) or 64.")]


def given_spot(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that are options of the game."""
    options = given(**{name: value for name, value in arguments.items() if name in OPTIONS})
    return options | {name: read_text(options[name]) for name in PLAYERS if names_a_file(options.get(name, ""))}


def given_effort(arguments: dict[str, Any]) -> dict[str, Any]:
    return given(**{field.name: arguments[field.name] for field in fields(Effort)})
