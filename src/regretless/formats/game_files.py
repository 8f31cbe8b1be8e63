"""Game files, by their suffix."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar

from regretless.core.game import Game
from regretless.formats.efg import read_efg
from regretless.formats.matrix_csv import read_matrix_csv
from regretless.formats.nfg import read_nfg
from regretless.formats.spot_toml import read_options
from regretless.formats.spots import checked_spot, with_ranges_read
from regretless.formats.text import read_text
from regretless.support.errors import Error, FormatError, TooLargeError
from regretless.support.files import PathLike, as_path

Parsed = TypeVar("Parsed")
READERS = {".efg": read_efg, ".nfg": read_nfg, ".csv": read_matrix_csv, ".tsv": read_matrix_csv}
SUFFIXES = (*READERS, ".toml")


def read_game(path: PathLike) -> Game:
    file = as_path(path)
    if file.suffix.lower() == ".toml":
        return _parsed(path, lambda source: checked_spot(with_ranges_read(read_options(source, file.parent))))
    return _parsed(path, lambda source: READERS[file.suffix.lower()](source, file.name))


def read_spot_options(path: PathLike) -> dict[str, Any]:
    return _parsed(path, lambda source: read_options(source, as_path(path).parent))


def _parsed(path: PathLike, parse: Callable[[str], Parsed]) -> Parsed:
    source = read_text(path)
    collecting = gc.isenabled()
    gc.disable()  # it would scan the growing tree again and again, and find nothing
    try:
        return parse(source)
    except TooLargeError:
        raise
    except Error as error:
        raise FormatError(f"Cannot read {path}: {str(error).removesuffix('.')}.") from None
    finally:
        if collecting:
            gc.enable()
