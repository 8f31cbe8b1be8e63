"""Turns whatever names a game into one."""

from typing import Any, TypeAlias

from regretless.core.compiled import CompiledGame
from regretless.core.errors import InputError, KindError
from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.games.registry import built_in
from regretless.games.spec import parse_spec

GameLike: TypeAlias = Game | Machine | str


def game(name: GameLike, /, **options: Any) -> Game:
    """A game by name, such as `game("leduc")`, `game("kuhn", players=3)` or `game("kuhn(players=3)")`."""
    if isinstance(name, str):
        family, values, written = parse_spec(name)
        if repeated := written.keys() & options.keys():
            raise InputError(f"The option {min(repeated)!r} is given twice.")
        return built_in(family, *values, **written, **options)
    if options:
        raise InputError("Options go with a game's name, not with a game that is already made.")
    if isinstance(name, Machine):
        return CompiledGame(name)
    if isinstance(name, type) and issubclass(name, Game | Machine):
        raise KindError(f"Pass an instance of the game, {name.__name__}(), rather than its class.")
    if not isinstance(name, Game):
        raise KindError(f"Expected a game's name or an rl.Game, not {name!r}.")
    return name
