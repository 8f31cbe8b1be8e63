"""What a request says, checked. Only text gets through, and none of it is ever taken for a file's name."""

from collections.abc import Iterable
from typing import Any

from regretless.support.errors import InputError, TooLargeError
from regretless.support.numerals import read_number

LONGEST_TEXT = 40_000  # characters: a range with a weight for each combination has about half as many
_MOST_STEPS = 200


class Fields:
    def __init__(self, values: object) -> None:
        if not isinstance(values, dict):
            raise InputError("The fields must be an object.")
        self.values: dict[str, Any] = values

    def text(self, name: str) -> str:
        """Empty if it was left out."""
        return _text(name, self.values.get(name, ""))

    def filled_in(self, names: Iterable[str]) -> dict[str, str]:
        return {name: text for name in names if (text := self.text(name))}

    def number(self, name: str) -> float | None:
        """As a person types it. None if it was left empty."""
        if not (text := self.text(name)):
            return None
        if (value := read_number(text.removesuffix("%"))) is None:
            raise InputError(f"{name} must be a number, with a point as its decimal mark, not {text[:100]!r}.")
        return value

    def index(self, name: str) -> int:
        """A number that the app itself has given out."""
        if not ((text := self.text(name)).isascii() and text.isdigit() and len(text) < 10):
            raise InputError(f"{name} must be a whole number.")
        return int(text)

    def flag(self, name: str) -> bool:
        return self.values.get(name) is True

    def steps(self) -> list[str]:
        """A line's actions and cards."""
        steps = self.values.get("steps", [])
        if not isinstance(steps, list) or len(steps) > _MOST_STEPS:
            raise InputError(f"A line is a list of at most {_MOST_STEPS} steps.")
        return [_text("A step", step) for step in steps]


def _text(name: str, value: object) -> str:
    if type(value) not in (str, int):
        raise InputError(f"{name} must be text.")
    if len(text := str(value).strip()) > LONGEST_TEXT:
        raise TooLargeError(f"{name} may have at most {LONGEST_TEXT:,} characters.")
    return text
