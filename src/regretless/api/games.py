"""Turns whatever names a game into one."""

import os
from typing import Any, TypeAlias

from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.formats.game_files import names_a_game_file, read_game
from regretless.formats.spots import checked_spot, with_ranges_read
from regretless.games.registry import any_built_in, by_name, with_own_view
from regretless.games.spec import parse_placed
from regretless.games.user import user_game
from regretless.interop.openspiel import OpenSpielGame, is_openspiel_game
from regretless.rules.compiled import CompiledGame
from regretless.rules.played import PlayedGame
from regretless.rules.played_python import played_as
from regretless.rules.remembering import Remembering
from regretless.support.errors import InputError, KindError

GameLike: TypeAlias = Game | Machine | str | os.PathLike[str]


def game(name: GameLike, /, **options: Any) -> Game:
    """Make a game from its name. It keeps its tree or its graph, so make it once if you use it often.

    Parameters
    ----------
    name
        A built-in game, such as "leduc" or "kuhn(players=3)"; a file (.efg, .nfg, .csv, .toml, a PioSolver tree or
        TexasSolver commands); "mygame.py:Nim"; "openspiel:NAME"; or a `pyspiel.Game`. A game that is already made is
        given back.
    **options
        The game's own, as in `rl.game("kuhn", players=3)`. `regretless games` lists them. A file takes `encoding`,
        and a matrix also `delimiter`, `decimal`, `comments`, `header`, `row_labels`, `pairs`, `summaries` and `fill`.

    Returns
    -------
    Game
        It has the methods of `rl.Game`.
    """
    if isinstance(name, Game) and not options:
        return name
    if isinstance(name, os.PathLike):
        name = os.fspath(name)
    if isinstance(name, str):
        return game(_named(name.strip(), options))
    if options:
        raise InputError("Options go with a game's name, not with a game that is already made.")
    if isinstance(name, Machine):
        return CompiledGame(name)
    if is_openspiel_game(name):
        return OpenSpielGame(name, {})
    if isinstance(name, type) and issubclass(name, Game | Machine):
        raise KindError(f"Pass an instance of the game, {name.__name__}(), rather than its class.")
    raise KindError(f"Expected a game's name or an rl.Game, not {name!r}.")


def remembering(game: GameLike) -> Game:
    """The same game with perfect recall, so that its `view` need only say what a player sees now.

    A strategy for the plain game is one for this game too, where it plays by the last view.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.

    Returns
    -------
    Game
        Its view is the tuple `(view, action, view, action, ..., view)` over the player's own turns.
    """
    plain = _made(game)
    return plain if plain._rl_traits.remembers else Remembering(plain)


_made = game  # for the function above, whose argument hides the name


def played_game(source: GameLike) -> PlayedGame:
    return played_as(game(source))


def _named(spec: str, options: dict[str, Any]) -> Game | Machine:
    if spec.startswith("openspiel:"):
        return OpenSpielGame(spec.removeprefix("openspiel:"), options)
    if spec.startswith("pettingzoo:"):
        raise InputError(
            "A PettingZoo environment has no rules to look into. Use the commands solve and match, or "
            "rl.train_pettingzoo and rl.match_pettingzoo."
        )
    if names_a_game_file(spec):
        return read_game(spec, **options)
    place, name, values, written = parse_placed(spec)
    if repeated := written.keys() & options.keys():
        raise InputError(f"The option {min(repeated)!r} is given twice.")
    if place:
        return user_game(place, name, values, written | options)
    if callable(options.get("view")):
        return with_own_view(name, values, written | options)
    if name.strip().lower() == "postflop":
        return checked_spot(with_ranges_read(by_name("postflop", values, written | options)))
    return any_built_in(name, *values, **written, **options)
