"""The tokens of Gambit's files, and the numbers and labels that both kinds share."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice
from typing import TypeVar

import numpy as np

from regretless.core.machine import MAX_PLAYERS
from regretless.support.arrays import Floats
from regretless.support.errors import FormatError
from regretless.support.numerals import read_plain

Item = TypeVar("Item")
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}"]|[^\s{}",]+', re.DOTALL)
_NUMBER = re.compile(r"[+-]?(\d{1,400}/\d{1,400}|(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][+-]?\d{1,3})?)", re.ASCII)
_NUMERALS = re.compile(r"[-+0-9.eE/ ]+")


class Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = [*_TOKEN.findall(text), ""]
        self._position = 0
        self.next: str = self._tokens[0]  # empty at the end of the file
        self._numbers: dict[str, Fraction] = {}  # making a Fraction is slow, and files repeat theirs

    def _advance(self) -> str:
        taken = self.next
        self._position += 1
        self.next = self._tokens[self._position]
        return taken

    def error(self, problem: str, back: int = 1) -> FormatError:
        """About the token just read."""
        match = next(islice(_TOKEN.finditer(self._text), max(self._position - back, 0), None), None)
        line = self._text.count("\n", 0, match.start() if match else len(self._text.rstrip())) + 1
        return FormatError(f"line {line}: {problem}")

    def unexpected(self, wanted: str) -> FormatError:
        found = {"": "the end of the file", '"': "a quote that is never closed"}.get(self.next, repr(self.next[:40]))
        return self.error(f"expected {wanted}, but found {found}", back=0)

    def word(self, *allowed: str) -> str:
        if self.next not in allowed and self.next.swapcase() not in allowed:
            raise self.unexpected(" or ".join(allowed))
        return self._advance().lower()

    def optional_label(self) -> str | None:
        if len(self.next) < 2 or self.next[0] != '"':
            return None
        label = self._advance()[1:-1].strip()
        return re.sub(r'\\(["\\])', r"\1", label) if "\\" in label else label

    def label(self) -> str:
        if (label := self.optional_label()) is None:
            raise self.unexpected("a label in quotes")
        return label

    def number(self) -> Fraction:
        if self.next not in self._numbers:
            if not _NUMBER.fullmatch(self.next) or re.search("/0+$", self.next):
                raise self.unexpected("a number such as 2, -0.5 or 1/3")
            if abs(self._numbers.setdefault(self.next, Fraction(self.next))) > 10**100:
                raise self.unexpected("a number within ±1e100")
        return self._numbers[self._advance()]

    def whole(self, what: str) -> int:
        if not (self.next.removeprefix("+").isdecimal() and len(self.next) < 19):
            raise self.unexpected(what)
        return int(self._advance())

    def rest(self) -> list[str]:
        """The tokens from `next` on, which stay unread."""
        return self._tokens[self._position : -1]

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


def all_numbers(tokens: Sequence[str]) -> Floats | None:
    """What `Tokens.number` would give for each, rounded, and many times quicker. None leaves a fault for it to name."""
    if not _NUMERALS.fullmatch(line := " ".join(tokens)):
        return None
    if "/" not in line:
        numbers = read_plain([line])
    elif all(map(_NUMBER.fullmatch, tokens)) and not re.search(r"/0+\b", line):
        parts = (token.partition("/") for token in tokens)
        try:
            numbers = np.array([int(top) / int(bottom) if bottom else float(top) for top, _, bottom in parts])
        except OverflowError:
            return None
    else:
        return None
    return numbers.ravel() + 0.0 if numbers is not None and np.abs(numbers).max() < 1e100 else None  # with no -0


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
