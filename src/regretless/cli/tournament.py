"""The half of `pushfold` that is for a tournament's table, and its options."""

import shlex
from functools import partial
from typing import Annotated, Any

from regretless.api.exporting import check_strategy_path, save_strategy
from regretless.cli.agent_arguments import agent_argument
from regretless.cli.arguments import given, print_json
from regretless.cli.outputs import outputs
from regretless.cli.spot_options import text_option
from regretless.formats.amounts import TABLE_FIELDS, table_options
from regretless.games.registry import built_in
from regretless.games.tournament.machine import setup_of
from regretless.poker.tournament import text
from regretless.poker.tournament.selection import charted
from regretless.poker.tournament.solving import solved
from regretless.support.run_loop import Limits

Stacks = Annotated[str | None, text_option("LIST", "2 to 9 stacks, such as 12,8,20. The big blind's is last.")]
Prizes = Annotated[str | None, text_option("LIST", "From first place down, such as 50,30,20. By default, chips count.")]
BigBlindAnte = Annotated[str | None, text_option("A", "The ante that the big blind posts for the table.")]
Blinds = Annotated[str | None, text_option("SB/BB", "Such as 100/200. Stacks and antes are then in chips.")]
Field = Annotated[str | None, text_option("LIST", "The stacks at other tables. 40@25 is forty of 25.")]
Bounties = Annotated[str | None, text_option("LIST", "Paid for a knockout: one amount for all, or each seat's.")]
Locks = Annotated[list[str] | None, text_option("'DECISION | RANGE'", "Fix a range, as in 'BB | 15%'. Repeatable.")]
Show = Annotated[
    list[str] | None, text_option("DECISION", "Chart it: BB, 'BB vs BTN', 'first in', all, none. Repeatable.")
]
Measured = Annotated[str | None, text_option("FILE", "Measure this strategy instead of solving.")]
Out = Annotated[str | None, text_option("FILE", "Save the strategy, as .json or .csv.")]

_LONGEST_NAME = 1000  # characters of a game's, for a command that is to be pasted
OWN_OPTIONS = ["prizes", "big_blind_ante", "blinds", "field", "bounties", "progressive", "lock", "show", "strategy"]
OWN_OPTIONS += ["out", "threads"]


def solve_table(arguments: dict[str, Any]) -> None:
    """Given those of the command."""
    typed = given(**{name: arguments[name] for name in TABLE_FIELDS})
    options = table_options(typed, lambda name: f"--{name.replace('_', '-')}")
    game = built_in("tournament", **options, progressive=arguments["progressive"])
    show, out, strategy = arguments["show"], arguments["out"], arguments["strategy"]
    charted(setup_of(game), show)  # which refuses a wrong name, before anything is solved
    if out is not None:
        check_strategy_path(out)
    limits = Limits.checked(arguments["iterations"], arguments["seconds"], arguments["target"])
    running = given(seed=arguments["seed"], threads=arguments["threads"])
    with outputs(arguments["chart"], out, announce=not arguments["json"]) as (chart_file, strategy_file):
        bot = None if strategy is None else agent_argument(strategy, game)
        result = solved(game, arguments["lock"], bot, limits, progress=True, **running)
        if chart_file:
            chart_file.last_save = partial(result.save_chart, show=show)
        if strategy_file:
            strategy_file.last_save = partial(save_strategy, result.strategy)
        if arguments["json"]:
            print_json(text.as_json(result, show))
        else:
            print(text.report(result, show))
            if len(game.name) < _LONGEST_NAME and out:
                print(f"To drill these ranges: {shlex.join(['regretless', 'play', game.name, '--strategy', out])}")
