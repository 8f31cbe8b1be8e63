from typing import Annotated

import typer

from regretless.api.exporting import save_game
from regretless.cli.arguments import Game


def command(
    game: Game, file: Annotated[str, typer.Argument(metavar="FILE", help="An .efg, or for a matrix game an .nfg.")]
) -> None:
    """Write a game as a Gambit file."""
    save_game(game, file)
    print(f"Wrote {file}.")
