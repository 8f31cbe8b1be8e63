from dataclasses import asdict
from typing import Annotated

import typer

from regretless.api.matches import match, match_pettingzoo
from regretless.cli.arguments import (
    Cluster,
    Game,
    Greedy,
    Json,
    Remember,
    Seed,
    bot_argument,
    given,
    number_option,
    print_json,
    strategy_argument,
    with_recall,
)
from regretless.display.payoffs import estimate_texts
from regretless.display.text import columns
from regretless.interop.pettingzoo import PREFIX
from regretless.support.errors import InputError


def command(
    game: Game,
    strategies: Annotated[
        list[str],
        typer.Argument(
            metavar="STRATEGY...", help="Files, `uniform`, `rules` or file.py:function. The last fills spare seats."
        ),
    ],
    games: Annotated[float | None, number_option("N", "Games to play (default 100,000; in PettingZoo, 1,000).")] = None,
    seed: Seed = None,
    greedy: Greedy = False,
    cluster: Cluster = None,
    remember: Remember = False,
    json: Json = False,
) -> None:
    """Play strategies against each other, rotating the seats."""
    terms = given(games=games, seed=seed, cluster=cluster, greedy=greedy)
    if not game.startswith(PREFIX):
        result = match(with_recall(game, remember), list(map(bot_argument, strategies)), **terms)
    elif cluster is not None or remember:
        raise InputError("An environment can only be played here as it is, so --cluster and --remember do not apply.")
    else:
        result = match_pettingzoo(game, list(map(strategy_argument, strategies)), **terms)
    if json:
        print_json({"strategies": strategies, **asdict(result)})
        return
    rows = [
        [name, *estimate_texts(mean, interval), f"{unseen:.1%}"]
        for name, mean, interval, unseen in zip(strategies, result.mean, result.interval, result.unseen, strict=True)
    ]
    print(columns([["Strategy", "Mean", "95% interval", "Unseen views"], *rows], "<>>>"))
    print(f"{result.games:,} games", *result.notes, sep="\n")
