from dataclasses import asdict

from regretless.api.checking import check
from regretless.cli.arguments import Game, Json, Remember, print_json, with_recall


def command(game: Game, remember: Remember = False, json: Json = False) -> None:
    """Look for mistakes in a game's rules."""
    report = check(with_recall(game, remember))
    if json:
        print_json(asdict(report))
    else:
        print(report)
