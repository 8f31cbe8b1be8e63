"""Game files, by their suffix. Other solvers' spots have none of their own, and are told by what they hold."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from regretless.core.game import Game
from regretless.formats.archive import read_header
from regretless.formats.efg import read_efg
from regretless.formats.file_layout import MATRIX_OPTIONS, TEXT_OPTIONS, stating
from regretless.formats.matrix.reading import read_matrix_csv
from regretless.formats.nfg import read_nfg
from regretless.formats.other_solvers import pio, texas_solver
from regretless.formats.other_solvers.settings import Remarks
from regretless.formats.spot_toml import read_options
from regretless.formats.spots import checked_spot, with_ranges_read
from regretless.formats.text import read_text
from regretless.games.registry import GAMES, family_of
from regretless.support.collector import collector_paused
from regretless.support.errors import Error, FormatError, InputError, TooLargeError, unreadable
from regretless.support.files import PathLike, as_path
from regretless.support.warning import warn_caller

Source = TypeVar("Source")
Parsed = TypeVar("Parsed")
MATRIX_SUFFIXES = (".csv", ".tsv")
READERS = {".efg": read_efg, ".nfg": read_nfg, **dict.fromkeys(MATRIX_SUFFIXES, read_matrix_csv)}
SUFFIXES = (*READERS, ".toml", ".txt")
_LARGEST_SPOT = 5 * 10**6  # bytes


def names_a_game_file(spec: str) -> bool:
    """A built-in game's name wins over a file of that name, such as a run that was saved as `kuhn`."""
    if spec.lower().endswith(SUFFIXES):
        return True
    is_built_in = family_of(re.sub(r"\(.*\)$", "", spec)) in GAMES
    return not is_built_in and not spec.endswith(".py") and os.path.isfile(os.path.expanduser(spec))


def is_spot_file(path: PathLike) -> bool:
    """Other solvers' files may have any suffix, so any game's file is taken for a spot unless its suffix says not."""
    name = str(os.fspath(path)).strip()
    return names_a_game_file(name) and not name.lower().endswith(tuple(READERS))


def read_game(path: PathLike, /, **layout: Any) -> Game:
    file = as_path(path)
    known = MATRIX_OPTIONS if (suffix := file.suffix.lower()) in MATRIX_SUFFIXES else TEXT_OPTIONS
    if stray := [name for name in layout if name not in known]:
        raise InputError(f"A {suffix or 'spot'} file takes no options but {', '.join(known)}, so not {stray[0]!r}.")
    with stating(**layout):
        if suffix in READERS:
            return _parsed(path, read_text(path), lambda source: READERS[suffix](source, file.name))
        options = read_spot_options(path)
        return _parsed(path, options, lambda options: checked_spot(with_ranges_read(options)))


def read_spot_options(path: PathLike) -> dict[str, Any]:
    file = as_path(path)
    if file.suffix.lower() == ".toml":
        return _parsed(path, read_text(path), lambda source: read_options(source, file.parent))
    source, remarks = _solvers_text(path), Remarks()
    if not (solver := next((solver for solver in (texas_solver, pio) if solver.SIGN.search(source)), None)):
        raise _of_unknown_kind(path) if source.strip() else unreadable(path, "it is empty")
    options: dict[str, Any] = _parsed(path, source, lambda source: solver.read_options(source, remarks))
    for sentence in remarks.sentences():
        warn_caller(f"In {path}, {sentence}")
    return options


def _solvers_text(path: PathLike) -> str:
    file = as_path(path)
    if file.suffix.lower() == ".cfr":
        raise InputError(f"{path} is a solved PioSolver tree, which is not read. Save its tree's settings as text.")
    is_text = file.suffix.lower() == ".txt"
    if os.path.isfile(file) and os.path.getsize(file) > _LARGEST_SPOT:
        too_large = TooLargeError(f"Cannot read {path}: a solver's file may be at most {_LARGEST_SPOT // 10**6} MB.")
        raise too_large if is_text else _of_unknown_kind(path)
    try:
        return read_text(path)
    except FormatError as error:
        raise error if is_text else _of_unknown_kind(path) from None


def _of_unknown_kind(path: PathLike) -> InputError:
    with suppress(Error):
        read_header(path)
        return InputError(
            f"{path} is a saved run, not a game's file. Name the game here, and give the run as its strategy. "
            "The name `postflop` stands for a saved solution's spot."
        )
    return InputError(
        f"Cannot tell what {path} holds. A game's file ends in .csv or .tsv (a payoff matrix), .efg or .nfg "
        "(Gambit), .toml (a postflop spot) or .py, or is a PioSolver tree or TexasSolver commands. Save a spreadsheet "
        "or any other table as .csv."
    )


def _parsed(path: PathLike, source: Source, parse: Callable[[Source], Parsed]) -> Parsed:
    try:
        with collector_paused():
            return parse(source)
    except TooLargeError:
        raise
    except Error as error:
        raise unreadable(path, error) from None
