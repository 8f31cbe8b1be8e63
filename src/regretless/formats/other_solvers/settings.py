"""One line of another solver's file, its value, and how a fault in it or its lack of effect is told."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from regretless.cards.deck import parse_board, plain_text
from regretless.cards.range_reading import read_range
from regretless.games.holdem.real_cards import cards_text
from regretless.support.errors import FormatError, InputError, nearest
from regretless.support.numerals import read_number

_MOST_NAMED = 8  # in one warning
_MOST_REMARKS = 30
_MOST_LINES = 50_000
_LONGEST_LIST = 500  # characters, of sizes or of actions
_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False, "": False}
_COMMAND = re.compile(r"([a-z][a-z_]{0,60})(?:[\s:=]+(.*))?", re.IGNORECASE)
_REMARK = re.compile(r"(?:^|\s)(?:#|//).*")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))


class Setting(NamedTuple):
    line: int  # from 1
    name: str  # as it is written
    value: str

    @property
    def key(self) -> str:
        return self.name.lower()

    def __str__(self) -> str:
        return f"{self.name} (line {self.line})"

    def fault(self, problem: object) -> FormatError:
        return FormatError(f"line {self.line}, {self.name}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An error inside it gets this line."""
        try:
            yield
        except InputError as error:
            raise self.fault(error) from None

    def number(self, least: float = 0, most: float = 1e9, *, in_percent: bool = False) -> float:
        """A comma is a decimal one where it cannot part thousands."""
        text = self.value.removesuffix("%") if in_percent else self.value
        found = (read_number(text, mark, percent=not in_percent and most <= 1000) for mark in ".,")
        number = next((one for one in found if one is not None), None)
        if number is None or not least <= number <= most:
            raise self.fault(f"{quoted(self.value)} is not a number from {least:,.10g} to {most:,.0f}")
        return int(number) if number == int(number) else number

    def whole_number(self, least: int = 0, most: int = 10**9) -> int:
        if (number := self.number(least, most)) != int(number):
            raise self.fault(f"{quoted(self.value)} is not a whole number")
        return int(number)

    def chips(self) -> float:
        if abs(100 * (chips := self.number(0.01)) - round(100 * chips)) > 1e-4:
            raise self.fault(f"{quoted(self.value)} has more than two decimals")
        return chips

    def short_list(self) -> str:
        if len(self.value) > _LONGEST_LIST:
            raise self.fault(f"a list of sizes or of actions may have at most {_LONGEST_LIST} characters")
        return self.value

    def is_on(self) -> bool:
        if self.value.lower() not in _TRUTHS:
            raise self.fault(f"{quoted(self.value)} is neither True nor False")
        return _TRUTHS[self.value.lower()]

    def board(self) -> str:
        with self.blamed():
            return cards_text(parse_board(self.value))

    def hands(self) -> str:
        with self.blamed(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the game will give them
            read_range(self.value)
        return self.value


class Remarks:
    """Warnings about a file. Settings that have the same reason share one."""

    def __init__(self) -> None:
        self._unused: dict[str, list[Setting]] = {}
        self._others: list[str] = []

    def unused(self, settings: Iterable[Setting], reason: str) -> None:
        for setting in settings:
            self._unused.setdefault(reason, []).append(setting)

    def add(self, setting: Setting, remark: str) -> None:
        self._others.append(f"{setting} {remark}" + "." * (remark[-1] not in ".?"))

    def unknown(self, setting: Setting, known: Iterable[str]) -> None:
        is_shown = len(self._others) < _MOST_REMARKS
        self.add(setting, f"is not used, since it is not known.{nearest(setting.name, known) if is_shown else ''}")

    def sentences(self) -> Iterator[str]:
        for reason, settings in self._unused.items():
            settings = sorted(set(settings))
            more = f" and {len(settings) - _MOST_NAMED:,} more" * (len(settings) > _MOST_NAMED)
            verb = "are" if settings[1:] else "is"
            yield f"{', '.join(map(str, settings[:_MOST_NAMED]))}{more} {verb} not used, since {reason}."
        yield from self._others[:_MOST_REMARKS]
        if left := self._others[_MOST_REMARKS:]:
            yield f"there are {len(left):,} more such remarks."


def numbered_lines(source: str) -> Iterator[tuple[int, str]]:
    """Those that are not blank, without the spaces around them."""
    if len(lines := source.rstrip().split("\n")) > _MOST_LINES:
        raise FormatError(f"it may have at most {_MOST_LINES:,} lines")
    for number, line in enumerate(lines, 1):
        if text := " ".join(line.translate(_INVISIBLE).split()):
            yield number, text


def command_in(number: int, line: str) -> Setting | None:
    """A line such as `set_pot 60`, less any remark after it."""
    found = _COMMAND.fullmatch(without_remark(line))
    return found and Setting(number, found[1], unquoted(found[2] or ""))


def without_remark(line: str) -> str:
    return _REMARK.sub("", line).strip()


def unquoted(value: str) -> str:
    return plain_text(value).strip().strip('"\u201c\u201d').strip()


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def scoped(values: dict[str, object]) -> str:
    """The text of a scoped option, which is `none` outside these scopes."""
    return "; ".join(["none", *(f"{scope}: {value}" for scope, value in values.items())])
