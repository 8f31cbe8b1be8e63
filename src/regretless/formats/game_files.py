"""Game files, by their suffix."""

from collections.abc import Callable
from typing import Any, TypeVar

from regretless.core.game import Game
from regretless.formats.efg import read_efg
from regretless.formats.file_layout import MATRIX_OPTIONS, TEXT_OPTIONS, stating
from regretless.formats.matrix_csv import read_matrix_csv
from regretless.formats.nfg import read_nfg
from regretless.formats.spot_toml import read_options
from regretless.formats.spots import checked_spot, with_ranges_read
from regretless.formats.text import read_text
from regretless.support.errors import Error, FormatError, InputError, TooLargeError
from regretless.support.files import PathLike, as_path
from regretless.support.memory import collector_paused

Parsed = TypeVar("Parsed")
MATRIX_SUFFIXES = (".csv", ".tsv")
READERS = {".efg": read_efg, ".nfg": read_nfg, **dict.fromkeys(MATRIX_SUFFIXES, read_matrix_csv)}
SUFFIXES = (*READERS, ".toml")


def read_game(path: PathLike, /, **layout: Any) -> Game:
    file = as_path(path)
    if (suffix := file.suffix.lower()) not in SUFFIXES:
        raise InputError(
            f"Cannot tell what {path} holds. A game's file ends in .csv or .tsv (a payoff matrix), .efg or .nfg "
            "(Gambit), .toml (a postflop spot) or .py. Save a spreadsheet or any other table as .csv."
        )
    known = MATRIX_OPTIONS if suffix in MATRIX_SUFFIXES else TEXT_OPTIONS
    if stray := [name for name in layout if name not in known]:
        raise InputError(f"A {suffix} file takes no options but {', '.join(known)}, so not {stray[0]!r}.")
    with stating(**layout):
        if suffix == ".toml":
            return _parsed(path, lambda source: checked_spot(with_ranges_read(read_options(source, file.parent))))
        return _parsed(path, lambda source: READERS[suffix](source, file.name))


def is_spot_file(path: PathLike) -> bool:
    return str(path).strip().lower().endswith(".toml")


def read_spot_options(path: PathLike) -> dict[str, Any]:
    return _parsed(path, lambda source: read_options(source, as_path(path).parent))


def _parsed(path: PathLike, parse: Callable[[str], Parsed]) -> Parsed:
    source = read_text(path)
    try:
        with collector_paused():
            return parse(source)
    except TooLargeError:
        raise
    except Error as error:
        raise FormatError(f"Cannot read {path}: {str(error).removesuffix('.')}.") from None
