"""Numbers as people write them. Every flag, option, cell and weight is read here."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from regretless.support.arrays import Floats

_SAME = str.maketrans("−\u2013\u2014\uff0d\uff0b\uff0e\uff05\u2044’", "----+.%/'", "\u200b\u200e\u200f\ufeff")
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪\uffe5"
_PADDING = rf"[\s{CURRENCY_SIGNS}]*"
_DRESSED = re.compile(rf"'?({_PADDING}(?:[-+(]{_PADDING})?)([\d.,](?:.*[\d.,])?)([\s{CURRENCY_SIGNS}%)]*)")
_NOTHING_OWED = re.compile(rf"[{CURRENCY_SIGNS}]\s*-|-\s*[{CURRENCY_SIGNS}]")  # 0, in a spreadsheet's accounting format
_FRACTION = re.compile(r"(?:(\d{1,2})\s+(?=\d{1,2}/))?([^/]+)/([^/]+)")
_PLAIN = {mark: re.compile(rf"-?[0-9]{{1,99}}(?:[{mark}][0-9]{{1,99}})?(?:e[+-]?[0-9]{{1,3}})?") for mark in ".,"}
_LONGEST = 1000  # characters


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+|\d{{1,3}}(?:\s\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{grouping}]\d\d)+[{grouping}]\d{{3}}"
    whole = rf"\d+(?:[_']\d+)*|{thousands}|{lakhs}"
    return re.compile(rf"(?=[{decimal}]?\d)({whole})?(?:[{decimal}](\d*(?:[_\s]\d{{3}})*))?([eE][+-]?\d{{1,3}})?")


_UNSIGNED = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def read_number(text: str, decimal: str = ".", *, percent: bool = True) -> float | None:
    """The value of `1e6`, `1_000`, `1,200.5`, `−3`, `1/3`, `50%`, `$5` or an accountant's `(5)`. None for other text.

    With the `decimal` mark ".", a comma may only part thousands: `1,200` is 1200, and `0,5` is no number.
    """
    if _PLAIN[decimal].fullmatch(text):  # as most are, and this is ten times quicker
        return float(text.replace(",", "."))
    if not (parts := _parts(text, decimal, percent)) or not float(parts[2]):
        return None
    whole, top, bottom, scale = parts
    return (float(whole) + float(top) / float(bottom)) / scale


def read_exact(text: str, decimal: str = ".", *, percent: bool = True) -> Fraction | None:
    """The same without rounding."""
    if not (parts := _parts(text, decimal, percent)) or not Fraction(parts[2]):
        return None
    whole, top, bottom, scale = parts
    return (Fraction(whole) + Fraction(top) / Fraction(bottom)) / scale


def read_plain(lines: Sequence[str], delimiter: str | None = None) -> Floats | None:
    """Many numbers at NumPy's speed, a row for each line. None unless all are as programs write them, and finite."""
    if not lines or not lines[0].strip():
        return None
    try:
        rows = np.loadtxt(lines, delimiter=delimiter, comments=None, quotechar='"', ndmin=2)
    except ValueError:
        return None
    return rows if len(rows) == len(lines) and np.isfinite(rows).all() else None


def readings(text: str) -> dict[str, float]:
    """The value under each decimal mark that makes sense of the text: one for `0,5`, but two for `1,200`."""
    return {mark: value for mark in ".," if (value := read_number(text, mark)) is not None}


def _parts(text: str, decimal: str, percent: bool) -> tuple[str, str, str, int] | None:
    """The number is (whole + top / bottom) / scale, with the first three as Python writes them."""
    text = text.translate(_SAME).strip()
    if len(text) > _LONGEST:
        return None
    if _NOTHING_OWED.fullmatch(text):
        return "0", "0", "1", 1
    if not (dressed := _DRESSED.fullmatch(text)):
        return None
    before, digits, after = dressed.groups()
    if before.count("(") != after.count(")") or after.count("%") > percent:
        return None
    scale = (-1 if "-" in before or "(" in before else 1) * (100 if "%" in after else 1)
    fraction = _FRACTION.fullmatch(digits)
    whole, top, bottom = fraction.groups("0") if fraction else ("0", digits, "1")
    plain_top, plain_bottom = _plain(top, decimal), _plain(bottom, decimal)
    return (whole, plain_top, plain_bottom, scale) if plain_top and plain_bottom else None


def _plain(digits: str, decimal: str) -> str | None:
    if not (found := _UNSIGNED[decimal].fullmatch(digits.strip())):
        return None
    whole, places = ("".join(filter(str.isdecimal, part or "")) or "0" for part in found.groups()[:2])
    return f"{whole}.{places}{found[3] or ''}"
