"""The tokens of Gambit's files, and the numbers and labels that both kinds share."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from regretless.core.errors import FormatError
from regretless.core.machine import MAX_PLAYERS

Item = TypeVar("Item")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}"]|[^\s{}",]+', re.DOTALL)
_NUMBER = re.compile(r"[+-]?(\d{1,400}/\d{1,400}|(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][+-]?\d{1,3})?)", re.ASCII)


class Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._matches = _TOKEN.finditer(text)
        self._position = self._last = 0
        self.next = ""  # empty at the end of the file
        self._advance()

    def _advance(self) -> str:
        taken, match = self.next, next(self._matches, None)
        self._last = self._position
        self.next, self._position = (match[0], match.start()) if match else ("", self._position)
        return taken

    def error(self, problem: str) -> FormatError:
        """About the token just read."""
        return FormatError(f"line {self._text.count(chr(10), 0, self._last) + 1}: {problem}")

    def unexpected(self, wanted: str) -> FormatError:
        found = {"": "the end of the file", '"': "a quote that is never closed"}.get(self.next, repr(self.next[:40]))
        self._last = self._position
        return self.error(f"expected {wanted}, but found {found}")

    def word(self, *allowed: str) -> str:
        if self.next.upper() not in map(str.upper, allowed):
            raise self.unexpected(" or ".join(allowed))
        return self._advance().lower()

    def at_label(self) -> bool:
        return len(self.next) > 1 and self.next[0] == '"'

    def label(self) -> str:
        if not self.at_label():
            raise self.unexpected("a label in quotes")
        return re.sub(r'\\(["\\])', r"\1", self._advance()[1:-1]).strip()

    def optional_label(self) -> str | None:
        return self.label() if self.at_label() else None

    def number(self) -> Fraction:
        if not _NUMBER.fullmatch(self.next) or re.search("/0+$", self.next):
            raise self.unexpected("a number such as 2, -0.5 or 1/3")
        if abs(value := Fraction(self._advance())) > 10**100:
            raise self.error("a number is larger than 1e100")
        return value

    def whole(self, what: str) -> int:
        if not re.fullmatch(r"\+?\d{1,18}", self.next, re.ASCII):
            raise self.unexpected(what)
        return int(self._advance())

    def braced(self, read: Callable[[], Item]) -> list[Item]:
        self.word("{")
        items = []
        while self.next != "}":
            items.append(read())
        self._advance()
        return items

    def header(self, kind: str, version: str) -> list[str]:
        """Reads the first line, and gives the players' names."""
        self.word(kind)
        self.word(version)
        self.word("R", "D")
        self.label()
        players = self.braced(self.label)
        if not 0 < len(players) <= MAX_PLAYERS:
            raise self.error(f"a game has 1 to {MAX_PLAYERS} players, not {len(players)}")
        return players

    def payoffs(self, payoffs: list[Fraction], players: int) -> tuple[Fraction, ...]:
        if len(payoffs) != players:
            raise self.error(f"expected {players} payoffs, one for each player, but found {len(payoffs)}")
        return tuple(payoffs)

    def end(self) -> None:
        if self.next:
            raise self.unexpected("the end of the file, since the game is complete")


def distinct(labels: Sequence[str], numbers: Sequence[int] | None = None) -> list[str]:
    """Labels made unique: an empty one becomes its number, and a repeated one gains it."""
    counts, taken, result = Counter(labels), set(labels), []
    for label, number in zip(labels, numbers or range(1, len(labels) + 1), strict=True):
        if not label or counts[label] > 1:
            label = f"{label} #{number}" if label else str(number)
            while label in taken:
                label += "'"
            taken.add(label)
        result.append(label)
    return result


def writable(labels: Sequence[str]) -> list[str]:
    """Labels in quotes, as Gambit takes them: unique, trimmed, and in printable ASCII."""
    plain = [" ".join(label.split()).encode("ascii", "backslashreplace").decode() for label in labels]
    plain = [re.sub(r"[^ -~]|\\", "_", label) for label in plain]  # Gambit cannot read a backslash back
    return ['"' + label.replace('"', '\\"') + '"' for label in distinct(plain)]


def exact(number: float | Fraction) -> Fraction:
    """The simplest fraction that a float stands for: 1/3 for 0.333..., and 1/10 for 0.1."""
    if isinstance(number, Fraction | int):
        return Fraction(number)
    simple = Fraction(float(number)).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(repr(float(number)))
