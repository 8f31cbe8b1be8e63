"""From a name and parameters to one of OpenSpiel's game objects."""

import re
from typing import Any, TypeAlias

from regretless.support.errors import InputError, import_extra, unknown

Parameters: TypeAlias = dict[str, Any]  # as OpenSpiel has them: the game's own under "name", and an inner game's nested

_PYTHON_GAMES = ("open_spiel.python.games", "open_spiel.python.mfg.games")  # importing them registers them


def spiel() -> Any:
    return import_extra("pyspiel", "openspiel")


def read_parameters(spec: str, options: dict[str, Any]) -> Parameters:
    """From text such as `nim(pile_sizes=5)`, and keywords."""
    spec = re.sub(r"\s*([(),=])\s*", r"\1", spec.strip())
    _kind(spec.partition("(")[0])
    if spec.count("(") != spec.count(")"):
        raise InputError(f"The brackets in {spec!r} do not match.")
    try:
        return _typed(spiel().game_parameters_from_string(spec) | options)
    except InputError:
        raise
    except (spiel().SpielError, TypeError, ValueError, IndexError) as error:
        raise _cannot_load(spec, error) from None


def load(parameters: Parameters) -> Any:
    own = {name: value for name, value in _typed(parameters).items() if name != "name"}
    try:
        return spiel().load_game(parameters["name"], own)
    except Exception as error:  # a game in Python may raise anything
        raise _cannot_load(parameters["name"] + (f" with {own}" if own else ""), error) from error


def parameters_of(game: Any) -> Parameters:
    return {**game.get_parameters(), "name": game.get_type().short_name}


def _kind(name: str) -> Any:
    """The game's `GameType`. Those in Python are slow to import, so that waits until a name is not found."""
    for module in ("pyspiel", *_PYTHON_GAMES):
        import_extra(module, "openspiel")
        kinds = {kind.short_name: kind for kind in spiel().registered_games()}
        if name in kinds:
            return kinds[name]
    raise unknown("OpenSpiel game", name, sorted(kinds))


def _typed(parameters: Parameters) -> Parameters:
    """Each with the type that its game declares. OpenSpiel takes it from the spelling, and then refuses a wrong one."""
    game = parameters["name"]
    defaults = _kind(game).parameter_specification
    for name in parameters.keys() - {"name", *defaults}:
        raise unknown(f"{game} parameter", name, defaults)
    return {name: _like(defaults.get(name, ""), value) for name, value in parameters.items()}


def _like(default: Any, value: Any) -> Any:
    if isinstance(default, str):
        return re.sub(r"""^(['"])(.*)\1$""", r"\2", str(value)) if isinstance(value, str | int | float) else value
    if isinstance(default, dict):  # an inner game
        return _typed(value) if isinstance(value, dict) else read_parameters(str(value), {})
    if isinstance(value, str):
        value = spiel().game_parameters_from_string(f"game(value={value})")["value"]
    return float(value) if isinstance(default, float) and type(value) is int else value


def _cannot_load(game: str, error: Exception) -> InputError:
    return InputError(f"OpenSpiel cannot load {game}: {(str(error).strip() or repr(error)).splitlines()[0]}")
