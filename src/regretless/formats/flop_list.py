"""Flops as people list them: as in `AsKd7h:0.5, 9h8h2c`, on one line or many, or in a table with a heading."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from regretless.cards.deck import parse_cards, plain_text
from regretless.formats.file_layout import option, stated_layout
from regretless.formats.rows import Row
from regretless.formats.sheets import EITHER_MARK, HeadedSheet, proven_mark, report, skipped
from regretless.support.errors import FormatError, InputError, unknown
from regretless.support.files import PathLike, as_path
from regretless.support.numerals import readings
from regretless.support.output import write_text

Weighted = tuple[list[int], float]

_CARD = r"(?:10|[2-9TJQKA])[CDHS]"
_WEIGHT = r"[.,]?\d+(?:[.,_']\d+)*(?:e[+-]?\d+|/\d+)?(?: ?%)?"
_ENTRY = re.compile(
    rf"(?P<cards>{_CARD}(?:[ ,;-]*{_CARD}){{2}})(?!{_CARD})"
    rf"(?:[\]\"']*[ \t]*[:,;=| \t][ \t\"']*(?!{_CARD})\+?(?P<weight>{_WEIGHT})(?![\w.]))?",
    re.IGNORECASE | re.ASCII,
)
_MEANT_AS_FLOP = re.compile(
    rf"(?<![a-z]){_CARD}[ ,;-]*(?:{_CARD}|(?-i:[2-9TJQKA]))|^\W*(?-i:[2-9TJQKA]{{3}})[a-z]*\W*$", re.IGNORECASE
)
_BETWEEN = " \t,;|[]\"'"
_COMMENT = re.compile(r"^\s*(#|```).*|\s#\s.*")  # but not a spreadsheet's #DIV/0!
_FLOP_HEADING = re.compile(r"\b(flop|board)s?\b")
_WEIGHT_HEADINGS = (  # from the surest
    re.compile(r"^((flop|board)[ _])?(weight|count|frequenc(y|ie))s?\W*$"),
    re.compile(r"^((flop|board)[ _])?(freq|wt|wgt|w|weighting|prob|probability|share|percent|pct|%|occurrences)\W*$"),
    re.compile(r"\b(weight|count|frequenc(y|ie))s?\b"),
)


class _Entry(NamedTuple):
    place: str  # for a message
    cards: list[int]
    weight: str


def flop_lines(weights: Mapping[str, int], separator: str = ":") -> str:
    return "".join(f"{flop}{separator}{weight}\n" for flop, weight in weights.items())


def save_flops(path: PathLike, weights: Mapping[str, int]) -> None:
    """As a table if the name ends in .csv, and otherwise as PioSolver lists them."""
    is_table = as_path(path).suffix.lower() == ".csv"
    write_text(path, "flop,weight\n" + flop_lines(weights, ",") if is_table else flop_lines(weights))


def read_flops(text: str, name: object = None) -> list[Weighted]:
    """If the text is from a file, give its `name`, and what was read is said."""
    lines = [_COMMENT.sub("", line) for line in plain_text(text).splitlines()]
    start = next((index for index, line in enumerate(lines) if _MEANT_AS_FLOP.search(line)), 0)
    titles = [number for number, line in enumerate(lines[:start], 1) if line.strip(_BETWEEN)]
    if titles and (sheet := _table(lines, start)):
        flops, what = _tabled(sheet)
        what, doubts = sheet.described(what), sheet.doubts
    else:
        places = (f"Line {number} of the flops: " if len(lines) > 1 else "" for number in range(1, len(lines) + 1))
        entries = [
            one for line, place in list(zip(lines, places, strict=True))[start:] for one in _on_line(line, place)
        ]
        flops, doubts = _weighed(entries)
        what = "with weights" if any(entry.weight for entry in entries) else "each of weight 1"
        if titles:
            what += f", {skipped(titles[0], titles[-1])}"
            doubts += _doubt_heading(lines[start - 1], start, entries)
            doubts += [
                f"line {number}, {lines[number - 1].strip()!r}, was skipped as a title. If it is a flop, write it as "
                "in AsKd7h, and otherwise begin it with #"
                for number in titles
                if _is_like_cards(lines[number - 1])
            ]
    report(name or "the flops", f"{len(flops):,} flop{'s' * (len(flops) != 1)}, {what}" if name else None, doubts)
    return flops


def _on_line(line: str, place: str) -> Iterator[_Entry]:
    rest = line.strip(_BETWEEN)
    while rest:
        if not (entry := _ENTRY.match(rest)):
            raise InputError(f"{place}{rest[:40]!r} is not a flop such as AsKd7h, or AsKd7h:0.5 with a weight.")
        try:
            yield _Entry(place, parse_cards(entry["cards"]), entry["weight"] or "")
        except InputError as error:
            raise InputError(f"{place}{error}") from None
        rest = rest[entry.end() :].lstrip(_BETWEEN)


def _weighed(entries: list[_Entry]) -> tuple[list[Weighted], list[str]]:
    """And the doubts. Unless the mark is stated or the other weights show it, either mark is a decimal one."""
    mark = stated_layout().decimal or proven_mark(entry.weight for entry in entries)
    flops, doubts = [], []
    for place, cards, weight in entries:
        if not (values := readings(weight or "1")):
            raise InputError(f"{place}{weight!r} is not a number.")
        own = mark if mark in values else "," if "," in weight and "," in values else next(iter(values))
        if len(set(values.values())) > 1 and not stated_layout().decimal and ("," in weight or own == ","):
            other = values["." if own == "," else ","]
            doubts.append(
                f"the weight {weight} was read as {values[own]:g}, but could be {other:g}. Give {EITHER_MARK}"
            )
        flops.append((cards, values[own]))
    return flops, doubts[:1]


def _is_like_cards(line: str) -> bool:
    """Whether it is written in little but ranks, suits, and the x and r of boards such as AK7r."""
    signs = re.sub(r"[\W_]", "", line.partition(":")[0]).lower()
    return 3 <= len(signs) <= 9 and signs != "cards" and len(re.findall(r"[\dtjqkacdhsxr]", signs)) >= 0.75 * len(signs)


def _doubt_heading(line: str, number: int, entries: list[_Entry]) -> list[str]:
    """A heading that names no column of flops may stand over numbers that are no weights."""
    names = [name.strip(_BETWEEN) for name in re.split(r"[,;|\t]", line.strip(_BETWEEN).lower())]
    is_weight = any(pattern.search(names[-1]) for pattern in _WEIGHT_HEADINGS)
    if len(names) < 2 or is_weight or not any(entry.weight for entry in entries):
        return []
    return [f"line {number} was skipped, and the numbers under {names[-1]!r} were read as weights. Head it flop,weight"]


def _table(lines: list[str], start: int) -> HeadedSheet | None:
    """If the last line above the flops heads several columns, and they are in the one that it names."""
    last = max((index for index in range(start) if re.search(r"\w", lines[index])), default=0)
    kept = [
        line if index >= last or line.lower().lstrip('"').startswith("sep=") else "" for index, line in enumerate(lines)
    ]
    sheet = HeadedSheet.find(
        "\n".join(kept), lambda names: sum(map(bool, names)) > 1 and _flop_column(names) is not None
    )
    if sheet is None or sheet.heading.line != last + 1:
        return None
    if first := next(
        (number for number, line in enumerate(lines[:last], 1) if line != kept[number - 1] and line.strip(_BETWEEN)), 0
    ):
        sheet.remarks.append(skipped(first, last))
    column = _flop_column(sheet.names) or ""
    is_split = any(len(row.cells) > 1 for row in sheet.body)
    return sheet if is_split and any(_ENTRY.search(sheet.cell(row, column)) for row in sheet.body) else None


def _flop_column(names: list[str]) -> str | None:
    named = [name for name in names if _FLOP_HEADING.search(name)]
    return min(named, key=lambda name: not _FLOP_HEADING.fullmatch(name), default=None)


def _weight_column(sheet: HeadedSheet, flops: str) -> str | None:
    others = [name for name in sheet.names if name and name != flops]
    if stated := stated_layout().weight_column:
        if (name := " ".join(stated.lower().split())) not in (*others, "none"):
            raise unknown("column", stated, [*others, "none"])
        return name if name in others else None
    found = next((name for pattern in _WEIGHT_HEADINGS for name in others if pattern.search(name)), None)
    sure = {name for name in others if any(pattern.search(name) for pattern in _WEIGHT_HEADINGS[:-1])}
    if found and sure != {found}:
        sheet.doubts.append(
            f"the column {found!r} was read as the weights. Name them with --weight-column (weight_column=), or give "
            "it none"
        )
    elif not found:
        numeric = (name for name in others if all(readings(sheet.cell(row, name)) for row in sheet.body))
        if unread := next(numeric, None):
            sheet.doubts.append(
                f"no column is headed weight, so {unread!r} was not read. If it has the weights, give "
                f"{option('weight_column', unread)}, and otherwise --weight-column none"
            )
    return found


def _tabled(sheet: HeadedSheet) -> tuple[list[Weighted], str]:
    flops = _flop_column(sheet.names) or ""
    if sheet.names.count(flops) > 1:
        sheet.doubts.append(f"two columns are headed {flops!r}, and the first was read. Put all the flops in one")
    if weights := _weight_column(sheet, flops):
        sheet.use_numbers(weights)
    shares = [(entry, _share(sheet, row, weights)) for row in sheet.body for entry in _in_row(sheet, row, flops)]
    listed, doubts = _weighed([entry for entry, _ in shares])
    sheet.doubts += doubts
    weighted = [(cards, own * share) for (cards, own), (_, share) in zip(listed, shares, strict=True)]
    return weighted, f"weights in the column {weights!r}" if weights else "no column of weights"


def _in_row(sheet: HeadedSheet, row: Row, flops: str) -> Iterator[_Entry]:
    if not (cell := sheet.cell(row, flops)).strip():
        raise _incomplete(row)
    return _on_line(cell, f"Line {row.line} of the flops: ")


def _share(sheet: HeadedSheet, row: Row, weights: str | None) -> float:
    try:
        share = sheet.number(sheet.cell(row, weights), row.line) if weights else 1
    except FormatError as error:
        raise InputError(f"In the flops, {error}.") from None
    if share is None:
        raise _incomplete(row)
    return share


def _incomplete(row: Row) -> InputError:
    return InputError(f"Line {row.line} of the flops: a row needs a flop, and a number for its weight.")
