"""The options that describe a postflop spot and how far to solve it, for `postflop` and `batch`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.cli.arguments import given, number_option
from regretless.formats.spots import SPOT_KEYWORDS, FurtherLines
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.effort import Effort


def text_option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


Oop = Annotated[str | None, text_option("RANGE", "The range out of position, or a file that holds it.")]
Ip = Annotated[str | None, text_option("RANGE", "The range in position.")]
Pot = Annotated[float | None, number_option("P", "Chips in the pot.")]
Stack = Annotated[float | None, number_option("S", "Chips that each player has behind.")]
Bets = Annotated[str | None, text_option("SIZES", "Such as '33%, 75%; ip river: 75%, a' (default 66%).")]
Raises = Annotated[str | None, text_option("SIZES", "Such as '3x, a; 2nd: 2.2x; 3rd+: a' (default 100%).")]
Leads = Annotated[str | None, text_option("SIZES", "Bets into the last aggressor (default: as --bets).")]
MaxRaises = Annotated[str | None, text_option("N", "The most raises on a street, such as 2 or '3; ip river: 1'.")]
AddAllIn = Annotated[str | None, text_option("X", "Offer all in when the stack is at most X pots.")]
ForceAllIn = Annotated[str | None, text_option("X", "Go all in when a call would leave at most X pots.")]
AddLine = Annotated[list[str] | None, text_option("LINE", "Add a line, such as 'check, bet 40'. Repeatable.")]
RemoveLine = Annotated[list[str] | None, text_option("LINE", "Remove a line's last action. Repeatable.")]
After = Annotated[str | None, text_option("LINE", "Start after this betting, such as 'check, bet 66'.")]
Rake = Annotated[str | None, text_option("X", "The house's share of the pot, as in 5%.")]
RakeCap = Annotated[float | None, number_option("C", "The most rake, in chips.")]
Chip = Annotated[float | None, number_option("C", "Round sizes to multiples of this smallest chip, such as 0.01.")]
Merge = Annotated[str | None, text_option("SHARE", "Drop a size this near a larger one, as in 12%.")]
Sizing = Annotated[str | None, text_option("SOLVER", "Work sizes out as pio or texassolver does.")]
HandOrder = Annotated[str | None, text_option("ORDER", "Of a range's 1,326 bare weights: pio (default) or openspiel.")]
Lock = Annotated[
    list[str] | None,
    text_option("'LINE | HANDS | MIX'", "Fix play, as by 'call', 'total fold=60%' or 'never raise'. Repeatable."),
]
ReportPlot = Annotated[str | None, text_option("FILE", "Draw the report over boards, as .png, .svg or .pdf.")]

TargetPct = Annotated[float | None, number_option("X", "Stop at this % of the pot (default 0.1).")]
Iterations = Annotated[float | None, number_option("N", "Stop after this many iterations.")]
Seconds = Annotated[float | None, number_option("S", "Stop after this much training.")]
Bits = Annotated[float | None, number_option("N", "Of each number in the tables: 16, 32 (default, if it fits) or 64.")]


def given_spot(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a command's arguments that are options of the game."""
    options = given(**{name: value for name, value in arguments.items() if name in SPOT_KEYWORDS})
    lines = {
        "add_lines": arguments["add_line"],
        "remove_lines": arguments["remove_line"],
        "locks": arguments["lock"],
    }
    options |= {name: FurtherLines(listed) for name, listed in lines.items() if listed}
    return options | {name: Path(options[name]) for name in PLAYERS if os.path.isfile(options.get(name, ""))}


def given_effort(arguments: dict[str, Any]) -> dict[str, Any]:
    return given(**{field.name: arguments[field.name] for field in fields(Effort)})
