"""A postflop spot as a TOML file, whose keys are the game's options."""

import re
from pathlib import Path
from typing import Any

from regretless.formats.range_file import range_path
from regretless.formats.toml import parse_toml
from regretless.games.postflop.scopes import PLAYERS
from regretless.support.errors import FormatError

_HINTS = {  # by what the line that is no TOML looks like
    r"[\u201c\u201d\u201e\u2018\u2019]": "Its quotes are curly, as word processors make them. Use straight ones",
    r"=\s*[\d.]+[, ]\d[\d,. ]*(?:#|$)": "A number has a decimal point, and no mark for thousands",
    r"\\": "Write a file's path with / or in single quotes, since \\ starts an escape",
    r"": 'A line has an option and a value, with text quoted: board = "Td9d6h". A note starts with #',
}


def read_options(source: str, folder: Path) -> dict[str, Any]:
    """A range that names a file comes as its path, from the `folder` of the spot's own file."""
    try:
        table = parse_toml(source)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{error}. {_hint(source, error)}") from None
    options = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len(options) < len(table):
        raise FormatError("an option is given twice")
    for name in PLAYERS:
        if path := range_path(options.get(name), folder):
            if re.search(r"[\0-\x1f]", str(path)):
                raise FormatError(f"{name} has an escape in {options[name]!r}. Write a path with / or in single quotes")
            options[name] = path
    return options


def _hint(source: str, error: Exception) -> str:
    number = re.search(r"at line (\d+)", str(error))
    line = source.split("\n")[int(number[1]) - 1 if number else -1][:1000]
    return next(hint for form, hint in _HINTS.items() if re.search(form, line))
