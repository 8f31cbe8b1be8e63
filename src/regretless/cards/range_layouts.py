"""How a range's text is laid out: as a list of hands, a table of hands and weights, or 1,326 bare weights."""

import re

from regretless.cards.deck import plain_text
from regretless.cards.top_hands import closed_up
from regretless.support.errors import InputError
from regretless.support.numerals import readings
from regretless.support.warning import warn_caller

LONGEST = 1_000_000
_COMMENT = re.compile(r"(?<![^\s,;])(?:#|//).*")
_WRAPPING = str.maketrans(dict.fromkeys("\"'\u201c\u201d\u2018\u2019{}", " "))  # as in CSV, JSON and Equilab's results
_BRACKETED = re.compile(r"\[[^\[\]]*\]")
_CELL = re.compile(r"[^ ,;]+")
_ROW = re.compile(r"([^\s,;:=@\[\]]+)[\s,;=]+([^;]+)")
_MONKER_FIGURES = re.compile(r"([^;]+)(?:;[^;]+)?")  # a frequency, and an EV
_HANDS_IN_DIGITS = re.compile(r"(?:(?:[2-9]|10){2}(?:[\s,;]+|$))+")
_ITEM = re.compile(r"\[[^\[\]]*\]|[\[\]]|[^ ,;\[\]]+")
_DECIMAL_COMMA = re.compile(r"\w{0,4}(?:: ?0,\d+(?![\w+:-])|[:@] ?\d+,(?:\d+%|\d(?![\w+:.-])))")
_LOOSE_SPACE = re.compile(r" (?=[+%:@-])|(?<=[:@-]) ")
_ANY_TWO = re.compile(r"\bany (?:two|2)(?: cards)?\b", re.IGNORECASE)


def lines_of(text: str) -> list[str]:
    """Those that say anything, without comments, quotes, or brackets around the whole."""
    if len(text) > LONGEST:
        raise InputError(f"A range may be at most {LONGEST:,} characters long.")
    bare = _COMMENT.sub("", plain_text(text).translate(_WRAPPING)).strip()
    if _BRACKETED.fullmatch(bare):
        bare = bare[1:-1]
    return [closed_up(line) for line in (" ".join(line.split()).strip(" ,;") for line in bare.splitlines()) if line]


def bare_weights(lines: list[str]) -> list[str] | None:
    """The numbers, where there is nothing else and they are too many to be hands such as 75."""
    text = " ".join(lines)
    cells = text.replace(";", " ").split()
    if len(cells) != 1326 or not all(map(readings, cells)):  # otherwise any commas are decimal
        cells = _CELL.findall(text)
    if len(cells) < 169 or not all(map(readings, cells)) or (len(cells) == 169 and _HANDS_IN_DIGITS.fullmatch(text)):
        return None
    if len(cells) != 1326:
        hint = " Give each player their own half." * (len(cells) == 2 * 1326)
        raise InputError(f"A range of numbers needs 1,326 of them, one for each hand, not {len(cells):,}.{hint}")
    return cells


def table_rows(lines: list[str]) -> list[tuple[str, str]] | None:
    """Hands and their weight, where the weight follows on each line or, as MonkerSolver has it, on the next."""
    beside = [(row[1], row[2]) for line in lines if (row := _ROW.fullmatch(line))]
    below = [
        (hand, row[1])
        for hand, line in zip(lines[::2], lines[1::2], strict=False)
        if (row := _MONKER_FIGURES.fullmatch(line))
    ]
    for rows, lines_each in (beside, 1), (below, 2):
        if not rows or len(rows) * lines_each != len(lines) or not all(readings(weight) for _, weight in rows):
            continue
        if not all(_HANDS_IN_DIGITS.fullmatch(weight) for _, weight in rows):
            if all(_ITEM.fullmatch(hand) for hand, _ in rows):
                if len(lines) == 1 and re.fullmatch(r"[^,]+, ?[\d.]+%", lines[0]):
                    share = rows[0][1]
                    warn_caller(f"In {lines[0]!r}, {share} is read as a weight. For the best hands, write top {share}.")
                return rows
        elif lines_each == 1 and len(rows) > 1 and all(weight.isdigit() for _, weight in rows):
            hand, weight = rows[0]
            warn_caller(f"In {lines[0]!r}, {weight} is read as a hand. If it is a weight, write {hand}:{weight}%.")
    return None


def listed_items(lines: list[str]) -> list[str]:
    """The items of a list, and its brackets."""
    text = _ANY_TWO.sub("any", " ".join(lines))
    if decimal_comma := _DECIMAL_COMMA.search(text):
        raise InputError(f"In {decimal_comma[0]!r}, write a weight with a point, or put a space after the comma.")
    return _ITEM.findall(_LOOSE_SPACE.sub("", text))
