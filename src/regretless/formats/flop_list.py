"""Flops as people list them: on lines or between commas, each with or without a weight, as in `AsKd7h:0.5`."""

import re
from collections.abc import Iterator

from regretless.cards.deck import parse_cards, plain_text
from regretless.core.errors import InputError

_CARD = r"(?:10|[2-9TJQKA])[CDHS]"
_ENTRY = re.compile(
    rf"(?P<cards>{_CARD}(?:[ ,;-]*{_CARD}){{2}})(?!{_CARD})"
    rf"(?:[\]\"']*[ \t]*[:,;= \t][ \t\"']*(?!{_CARD})(?P<weight>\d*[.,]?\d+(?:e[+-]?\d+)?)(?![\w.]))?",
    re.IGNORECASE | re.ASCII,
)
_BETWEEN = " \t,;|[]\"'"
_HEADING = re.compile(r"\W*(flop|board)s?\b(\W+(weight|count)s?)?\W*", re.IGNORECASE)


def read_flops(text: str) -> Iterator[tuple[list[int], float]]:
    lines = plain_text(text).splitlines()
    for number, line in enumerate(lines, 1):
        place = f"Line {number} of the flops: " if len(lines) > 1 else ""
        rest = line.partition("#")[0].strip(_BETWEEN)
        while rest and not _HEADING.fullmatch(rest):
            if not (entry := _ENTRY.match(rest)):
                raise InputError(f"{place}{rest[:40]!r} is not a flop such as AsKd7h, or AsKd7h:0.5 with a weight.")
            try:
                yield parse_cards(entry["cards"]), float((entry["weight"] or "1").replace(",", "."))
            except InputError as error:
                raise InputError(f"{place}{error}") from None
            rest = rest[entry.end() :].lstrip(_BETWEEN)
