from dataclasses import asdict
from typing import Annotated

import typer

from regretless.api.matches import match, match_pettingzoo
from regretless.cli.arguments import (
    Cluster,
    Game,
    Greedy,
    Json,
    Seed,
    given,
    number_option,
    print_json,
    strategy_argument,
)
from regretless.display.payoffs import estimate_texts
from regretless.display.text import columns
from regretless.interop.pettingzoo import PREFIX
from regretless.support.errors import InputError


def command(
    game: Game,
    strategies: Annotated[
        list[str],
        typer.Argument(metavar="STRATEGY...", help="Files, `uniform` or `rules`. The last fills spare seats."),
    ],
    games: Annotated[float | None, number_option("N", "Games to play (default 100,000; in PettingZoo, 1,000).")] = None,
    seed: Seed = None,
    greedy: Greedy = False,
    cluster: Cluster = None,
    json: Json = False,
) -> None:
    """Play strategies against each other, rotating the seats."""
    entrants = [strategy_argument(strategy) for strategy in strategies]
    if cluster is not None and game.startswith(PREFIX):
        raise InputError("An environment can only be played here, so --cluster does not apply.")
    play = match_pettingzoo if game.startswith(PREFIX) else match
    result = play(game, entrants, greedy=greedy, **given(games=games, seed=seed, cluster=cluster))
    if json:
        print_json({"strategies": strategies, **asdict(result)})
        return
    rows = [
        [name, *estimate_texts(mean, interval), f"{unseen:.1%}"]
        for name, mean, interval, unseen in zip(strategies, result.mean, result.interval, result.unseen, strict=True)
    ]
    print(columns([["Strategy", "Mean", "95% interval", "Unseen views"], *rows], "<>>>"))
    print(f"{result.games:,} games", *result.notes, sep="\n")
