"""Lists of stacks, prizes and bounties, as people type them."""

import re
from typing import Literal

from regretless.games.tournament.amounts import MOST_PRIZES
from regretless.support.checks import whole_number
from regretless.support.errors import InputError, TooLargeError
from regretless.support.numerals import read_number

Unit = Literal["big blinds", "chips", "money"]
_BETWEEN = re.compile(r"\s*[;/]\s*|,?\s+,?\s*")  # where there is any of these, a bare comma may part thousands
# Lists in which a comma could part either amounts or thousands, with a comma added at the end.
_DOUBTFUL = re.compile(r"[^\s;/]*,0\d\d(?!\d)[^\s;/]*|(?:\D?\d{1,2},\d{3},){2,}|(?=.*,\s).*\d{3},[1-9]\d\d,.*")
_DOUBTFUL_IF_LARGE = re.compile(r"\D?\d{1,2},\d{3},")
_SPACED_OUT = re.compile(r"\s*@\s*|\s+(?=(?:bbs?|%)(?![a-z]))|(?<=[$€£])\s+(?=\d)", re.IGNORECASE)
_AMOUNT = re.compile(r"(?:(?P<count>\d+)@)?(?P<number>.*?)(?P<unit>bbs?|[km%]|)", re.IGNORECASE)
_TIMES = {"k": 1000, "m": 1_000_000}


def amounts(flag: str, text: str, unit: Unit) -> list[float]:
    """Reads `12,8,20`, `50/30/20`, `5,000 3,000`, `12bb, 8bb`, `5k` and, for forty of 25 each, `40@25`."""
    written = _SPACED_OUT.sub(lambda found: found[0].strip(), text.strip().strip("[](),; \t"))
    if _DOUBTFUL.fullmatch(written + ",") or (unit != "big blinds" and _DOUBTFUL_IF_LARGE.fullmatch(written + ",")):
        raise InputError(
            f"In {flag} {text[:200]}, a comma may part either amounts or their thousands. Leave out the latter, or "
            "put only a space or a slash between the amounts."
        )
    found: list[float] = []
    for item in _BETWEEN.split(written) if _BETWEEN.search(written) else written.split(","):
        parts = _AMOUNT.fullmatch(item)
        amount = read_number(parts["number"]) if parts and not re.fullmatch(r"0\d\d", item) else None
        if parts is None or amount is None:
            raise InputError(f"{flag} takes numbers such as 12,8.5,20 or '1,500 900', and {item[:200]!r} is not one.")
        if unit != "big blinds" and parts["unit"].lower().startswith("bb"):
            raise InputError(f"Here {flag} is in {unit}, unlike {item}.")
        count = whole_number(f"The count in {flag}", int(parts["count"][:20]), 1, MOST_PRIZES) if parts["count"] else 1
        found += [amount * _TIMES.get(parts["unit"].lower(), 1)] * count
        if len(found) > MOST_PRIZES:
            raise TooLargeError(f"{flag} has more than {MOST_PRIZES:,} amounts.")
    return found
