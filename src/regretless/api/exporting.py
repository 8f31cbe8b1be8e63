"""Games and strategies, in the forms that other programs take."""

from typing import Any

from regretless.api.games import GameLike, played_game
from regretless.api.sequences import sequence_form
from regretless.core.alignment import StrategyLike, tables_of
from regretless.core.strategy import Strategy
from regretless.formats.efg import efg_lines
from regretless.formats.mat import write_matrices
from regretless.formats.nfg import nfg_lines
from regretless.formats.strategy_writing import to_csv, to_json
from regretless.support.errors import InputError, KindError
from regretless.support.files import PathLike, as_path, checked_suffix
from regretless.support.output import check_writable, replacing, write_text
from regretless.training.forms import Forms

_MOST_NODES_WRITTEN = 10_000_000


def save_game(game: GameLike, path: PathLike) -> None:
    """Write a game as a Gambit file, or its sequence form for MATLAB, Julia or SciPy.

    Parameters
    ----------
    game
        An `rl.Game` of at most ten million nodes, or any name that `rl.game` takes.
    path
        Ending in .efg, or for a matrix game also .nfg. With .mat, it gets what `rl.sequence_form` gives.
    """
    played, suffix = played_game(game), as_path(path).suffix.lower()
    check_writable(path)
    if suffix == ".mat":
        Forms(played).tree(_MOST_NODES_WRITTEN)
        matrices = sequence_form(played.game)
        return write_matrices(path, matrices.payoffs, matrices.constraints, matrices.sequences)
    if suffix == ".efg":
        # This checks the rules, and refuses a tree that would fill the disk.
        layout = Forms(played).tree(_MOST_NODES_WRITTEN).layout
        views = [layout.view_labels(layout.rows_of(player)) for player in range(played.players)]
        lines = efg_lines(played.game, played.name, views)
    elif suffix == ".nfg" and played.traits.matrix:
        lines = nfg_lines(played.traits.matrix, played.name)
    else:
        raise InputError(f"Cannot write {path}: a game is written as .efg or .mat, and a matrix game also as .nfg.")
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode() for line in lines)


def save_strategy(strategy: Strategy, path: PathLike) -> None:
    """Write a strategy as text, labels included. `rl.load_strategy` reads it back.

    Parameters
    ----------
    strategy
        Such as `solution.strategy`.
    path
        Ending in .json or .csv.
    """
    if not isinstance(strategy, Strategy):
        raise KindError(f"Expected an rl.Strategy, such as solution.strategy, not {type(strategy).__name__}.")
    write_text(path, to_csv(strategy) if check_strategy_path(path) == ".csv" else to_json(strategy))


def check_strategy_path(path: PathLike) -> str:
    """It gives the suffix."""
    return checked_suffix(path, (".json", ".csv"), "a strategy")


def to_openspiel(game: GameLike, strategy: StrategyLike) -> Any:
    """Turn a strategy into an OpenSpiel policy.

    Parameters
    ----------
    game
        One named "openspiel:NAME", or a `pyspiel.Game`.
    strategy
        As for `rl.value`.

    Returns
    -------
    open_spiel.python.policy.Policy
        Its `game` is the turn-based game that it plays, and its `table()` is the dictionary that OpenSpiel's C++
        functions take.
    """
    played = played_game(game)
    if (as_policy := played.traits.as_openspiel_policy) is None:
        raise InputError(f"Only a game named openspiel:NAME has OpenSpiel policies, and {played.name} is not one.")
    return as_policy(tables_of(strategy, played.players))
