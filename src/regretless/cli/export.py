from typing import Annotated

import typer

from regretless.api.exporting import save_game
from regretless.cli.arguments import Game, Remember, with_recall


def command(
    game: Game,
    file: Annotated[str, typer.Argument(metavar="FILE", help="An .efg, or for a matrix game an .nfg.")],
    remember: Remember = False,
) -> None:
    """Write a game as a Gambit file."""
    save_game(with_recall(game, remember), file)
    print(f"Wrote {file}.")
