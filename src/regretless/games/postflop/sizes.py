"""Bet sizes as people write them: `33%, 75%, a; ip river: 2e`."""

import re
from fractions import Fraction
from typing import NamedTuple

from regretless.games.postflop.scopes import PLAYERS, STREETS, Scoped, scoped_text
from regretless.support.errors import InputError
from regretless.support.numerals import read_exact

_SIZE = re.compile(r"(\d{1,9}\.?\d{0,9}|\.\d{1,9})?(%|x|c|e|)")
_PIO_GEOMETRIC = re.compile(r"([1-9]\d?)?e(\d{1,9}(?:\.\d{1,9})?)?")
_INNER_SPACE = re.compile(r"(?<=\d)\s+(?=[%xc](?![a-z]))|(?<=all)\s+(?=in)")
_NUMBER_PAIR = re.compile(  # it only looks ahead, so that pairs can overlap
    r"(?<![\d.])(?=(?P<text>(?P<whole>\d{1,9}),(?P<rest>\d{1,9})(?P<unit>[%xc]?))(?![\d.e]))"
)
_SPACED_THOUSANDS = re.compile(r"\d{1,3} \d{3}c")
_ALL_IN = ("a", "ai", "allin", "all-in", "jam", "shove")
_FORMS = "40% of the pot, 2.5x (a raise), 100c (chips), a (all in), or e or 2e (equal fractions of the pot)"


class Size(NamedTuple):
    kind: str  # %, x, c, e or a
    amount: Fraction  # for e, the streets; 0 for all that are left
    limit: Fraction | None = None  # for e, the largest percentage of the pot

    def __str__(self) -> str:
        amount, limit = (f"{float(number):.10g}" if number else "" for number in (self.amount, self.limit))
        return f"{amount}{self.kind}{limit}"


class Sizes(Scoped[list[Size]]):
    def __init__(self, name: str, text: str, as_pio: bool = False) -> None:
        self._as_pio = as_pio
        self.split_number: str | None = None  # the first text, such as 37,5%, that is read as two sizes and may be one
        super().__init__(name, text, self._sizes)

    def _given_twice(self, scope: str) -> str:
        return f"{self._name} has two lists for {scope}. Commas part sizes."

    def _sizes(self, text: str) -> list[Size]:
        text = _INNER_SPACE.sub("", text.replace("×", "x"))
        split = _split_number(text)
        self.split_number = self.split_number or split
        try:
            return [self._size(token) for token in text.replace(",", " ").split() if token != "none"]
        except InputError as error:
            raise InputError(f"{error} {split_number_advice(split)}" if split else str(error)) from None

    def _size(self, token: str) -> Size:
        if token in _ALL_IN:
            return Size("a", Fraction(0))
        if token in (*STREETS, *PLAYERS):
            raise InputError(f"In {self._name}, {token!r} is not a size. A colon follows a scope: '{token}: 75%'.")
        if self._as_pio and (found := _PIO_GEOMETRIC.fullmatch(token)):
            return Size("e", Fraction(found[1] or 0), Fraction(found[2] or 0) or None)
        found = _SIZE.fullmatch(token)
        if not found or not (found[1] or found[2] == "e"):
            raise InputError(f"In {self._name}, {token!r} is not a size. Write {_FORMS}.")
        kind, amount = found[2], read_exact(found[1] or "0") or Fraction(0)
        if not kind and 0 < amount < 5:
            hint = f"{float(100 * amount):g}% for that share of the pot" + (f", or {token}x" * (amount > 1))
            raise InputError(f"In {self._name}, {token!r} would be {token}% of the pot. Write {hint}.")
        if kind == "x" and (self._name != "raises" or amount <= 1):
            raise InputError(f"In {self._name}, {token!r} cannot be: a multiple is for raises, and is above 1.")
        if found[1] and (not amount or (kind == "e" and amount not in (1, 2, 3))):
            raise InputError(f"In {self._name}, {token!r} cannot be: a size is above 0, and e takes 1 to 3 streets.")
        return Size(kind or "%", amount)


def _split_number(text: str) -> str | None:
    """Two sizes that look like one number. Lists rise, and their sizes are alike in having a unit or not."""
    for pair in _NUMBER_PAIR.finditer(text):
        whole, rest, unit = pair.group("whole", "rest", "unit")
        is_in_list = text[: pair.start()].endswith(",") and text[: pair.start() - 1][-1:].isdigit()
        if (unit and not is_in_list) or rest[0] == "0" or (len(rest) < 3 and int(rest) <= int(whole) + 1):
            return pair["text"]
    return text.strip() if _SPACED_THOUSANDS.fullmatch(text.strip()) else None


def split_number_advice(text: str) -> str:
    return (
        f"{text!r} is read as two sizes. For one, use a decimal point and no mark for thousands. For two, put a "
        "comma and a space between them."
    )


def sizes_text(name: str, sizes: object) -> str:
    """Sizes given as a number, a list, or a mapping from scopes, in the one form that `Sizes` reads."""

    def listed(value: object) -> str:
        items = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(item, str | int | float) and not isinstance(item, bool) for item in items):
            raise InputError(f"{name} must be sizes such as '50%, 100%, a', not {value!r}.")
        return ", ".join(map(str, items))

    return scoped_text(sizes, listed)
