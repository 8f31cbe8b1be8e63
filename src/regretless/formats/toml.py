"""TOML as people write it."""

import sys
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def parse_toml(source: str) -> dict[str, Any]:
    """Pasted text may have no-break spaces. A fault is a ValueError, or a RecursionError if it is nested too deep."""
    return tomllib.loads(source.replace("\xa0", " "))
