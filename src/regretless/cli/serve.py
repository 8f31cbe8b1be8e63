from typing import Annotated

import typer

from regretless.cli.agent_arguments import AGENTS, agent_argument
from regretless.cli.arguments import Remember, game_and_bot, given, number_option
from regretless.cli.spot_options import text_option
from regretless.support.errors import InputError

_FILE = "A postflop spot, a saved run, or any game, such as mygame.py:Nim. By default, an example of a spot."


def command(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help=_FILE, show_default=False)] = None,
    port: Annotated[float | None, number_option("N", "The port to listen on. By default, any free one.")] = None,
    strategy: Annotated[str | None, text_option("FILE", f"{AGENTS} By default it trains a bot.")] = None,
    remember: Remember = False,
    out: Annotated[str | None, text_option("FOLDER", "Save whatever is solved there, as it goes.")] = None,
    threads: Annotated[float | None, number_option("N", "For poker's solves (default: the cores, up to 8).")] = None,
) -> None:
    """Solve and study poker, or play any game against a bot, in a browser. It prints the address to open."""
    from regretless.web.serving import serve  # which the other commands need not wait for

    options = given(port=port, out=out, threads=threads)
    if not (strategy or remember):
        return serve(file, **options)
    if file is None:
        raise InputError("--strategy and --remember go with a game, as in: regretless serve mygame.py --remember")
    played, strategy = game_and_bot(file, strategy, remember)
    serve(played.game, agent_argument(strategy, played.game) if strategy else None, **options)
