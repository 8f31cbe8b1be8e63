"""What one cell of a payoff matrix holds."""

import re
from collections.abc import Sequence

from regretless.support.numerals import read_number

_MISSING = re.compile(r"nan|[+-]?inf(inity)?|n/?a|<na>|null|none|#.*[!?]|#n/a|[-\u2013\u2014]+|\?", re.IGNORECASE)
_BLANK = re.compile(r"|nan|n/?a|<na>|null|none|#n/a|[-\u2013\u2014]+|[x×.]", re.IGNORECASE)
_BRACKETS = ("()", "[]", "{}")
_TIGHT_PAIR = re.compile(r"(0|[-−+]?[1-9]\d{0,2}),(0|[1-9]\d{0,2})")


def is_number(text: str) -> bool:
    return read_number(text) is not None or read_number(text, ",") is not None


def is_payoff(cell: str) -> bool:
    return is_number(cell) or halves(cell) is not None


def is_text(cell: str) -> bool:
    """Whether it can only be a label, unlike a number or a word for one that is missing."""
    return bool(cell.strip()) and not _MISSING.fullmatch(cell.strip()) and not is_payoff(cell)


def are_text(cells: Sequence[str]) -> bool:
    """Whether they can only be labels. Beside other labels, `None` is one too."""
    return all(cell.strip() and not is_payoff(cell) for cell in cells) and (not cells or any(map(is_text, cells)))


def are_numbered(cells: Sequence[str]) -> bool:
    """Whether they count up from 0 or from 1."""
    return any(list(cells) == [str(start + index) for index in range(len(cells))] for start in (0, 1))


def stands_for_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell.strip()))


def halves(cell: str) -> tuple[str, str] | None:
    """Both players' payoffs, if it can be read as `(3, 5)`, `3;5`, `3,5`, `3|5` or `[3 5]`."""
    cell = cell.strip()
    if is_bracketed := cell[:1] + cell[-1:] in _BRACKETS:
        cell = cell[1:-1].strip()
    for between in (";", "|", ", ", ",", *([None] if is_bracketed else [])):
        if len(parts := cell.split(between)) == 2 and all(map(is_number, parts)):
            return parts[0], parts[1]
    return None


def is_surely_pair(cell: str) -> bool:
    """`(1,200)` may be an accountant's loss, but that would not fill a table."""
    return halves(cell) is not None and (not is_number(cell) or cell.strip().startswith("("))


def is_pair_or_decimal(cell: str) -> bool:
    """As `3,5` is, unlike `3,05`."""
    return bool(_TIGHT_PAIR.fullmatch(cell.strip()))


def rejoined(cells: list[str], delimiter: str) -> list[str]:
    """With the pairs put together again that were cut in two for want of quotes."""
    joined: list[str] = []
    for cell in cells:
        is_closing = joined and joined[-1][:1] + cell.rstrip()[-1:] in _BRACKETS
        if is_closing and halves(whole := f"{joined[-1]}{delimiter}{cell}"):
            joined[-1] = whole
        else:
            joined.append(cell)
    return joined
