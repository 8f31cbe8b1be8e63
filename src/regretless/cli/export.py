from dataclasses import asdict
from typing import Annotated

import typer

from regretless.api.exporting import save_game
from regretless.api.games import game as make_game
from regretless.api.shipping import save_bot
from regretless.api.solving import load_strategy
from regretless.cli.agent_arguments import agent_argument
from regretless.cli.arguments import Json, Remember, given, is_saved_run, number_option, print_json, with_recall
from regretless.formats.bot.writing import PROGRAMS
from regretless.support.errors import InputError
from regretless.support.files import as_path, checked_suffix, inputs_other_than, is_same_file


def command(
    game: Annotated[str, typer.Argument(metavar="GAME", help="As for `solve`. For a bot, a saved run will do.")],
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="For a game .efg, .mat or a matrix's .nfg. For a bot .py, .js or .mjs."),
    ],
    strategy: Annotated[str | None, typer.Option(metavar="FILE", help="The strategy that a bot is to play.")] = None,
    digits: Annotated[float | None, number_option("N", "The decimals of a bot's probabilities (default 4).")] = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Write a game as a Gambit file or as matrices, or a strategy as a bot that needs nothing else."""
    if given(strategy=strategy, digits=digits) or json:
        checked_suffix(file, PROGRAMS, "a bot")
    elif as_path(file).suffix.lower() not in PROGRAMS:
        save_game(with_recall(game, remember), file)
        print(f"Wrote {file}.")
        return
    if any(
        is_same_file(name.partition(".py:")[0].removesuffix(".py") + ".py", file) for name in (game, strategy or "")
    ):
        raise InputError(f"{file} is an input of this command, so the bot needs another file.")
    with inputs_other_than(file):
        if strategy is not None:
            rules = make_game(with_recall(game, remember))
            source = agent_argument(strategy, rules)
        elif is_saved_run(game) and not remember:
            rules, source = None, load_strategy(game)
        else:
            raise InputError("A bot needs a strategy. Give one with --strategy, or a saved run in place of the game.")
    saved = save_bot(source, file, **given(game=rules, digits=digits))
    print_json(asdict(saved)) if json else print(f"{saved}\nWrote {file}.")
