from dataclasses import replace
from typing import Annotated

import typer

from regretless.api.games import game as make_game
from regretless.api.matches import match, match_pettingzoo
from regretless.cli.agent_arguments import AGENTS, agent_argument
from regretless.cli.arguments import (
    Cluster,
    Game,
    Greedy,
    Json,
    Remember,
    Seed,
    given,
    number_option,
    print_json,
    public_fields,
    with_recall,
)
from regretless.interop.pettingzoo import PREFIX
from regretless.support.errors import InputError


def command(
    game: Game,
    strategies: Annotated[
        list[str],
        typer.Argument(metavar="STRATEGY...", help=f"{AGENTS} The last fills spare seats."),
    ],
    games: Annotated[float | None, number_option("N", "Games to play (default 100,000; fewer with a search).")] = None,
    seed: Seed = None,
    greedy: Greedy = False,
    cluster: Cluster = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Play strategies against each other, rotating the seats."""
    terms = given(games=games, seed=seed, cluster=cluster, greedy=greedy)
    if not game.startswith(PREFIX):
        rules = make_game(with_recall(game, remember))
        result = match(rules, [agent_argument(name, rules) for name in strategies], **terms)
    elif cluster is not None or remember:
        raise InputError("An environment can only be played here as it is, so --cluster and --remember do not apply.")
    else:
        result = match_pettingzoo(game, [agent_argument(name, game) for name in strategies], **terms)
    result = replace(result, names=tuple(strategies))
    print_json({"strategies": strategies, **public_fields(result)}) if json else print(result)
