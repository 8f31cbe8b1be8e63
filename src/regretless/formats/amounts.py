"""A tournament's stacks, prizes, bounties and antes, as people type them."""

import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

from regretless.games.tournament.amounts import MOST_PRIZES
from regretless.support.checks import whole_number
from regretless.support.errors import InputError, TooLargeError
from regretless.support.numerals import CURRENCY_SIGNS, read_number

Unit = Literal["big blinds", "chips", "money"]
_BETWEEN = re.compile(r"\s*[;/]\s*|,?\s+,?\s*")  # where there is any of these, a bare comma may part thousands
# Lists in which a comma could part either amounts or thousands, with a comma added at the end.
_DOUBTFUL = re.compile(r"[^\s;/]*,0\d\d(?!\d)[^\s;/]*|(?:\D?\d{1,2},\d{3},){2,}|(?=.*,\s).*\d{3},[1-9]\d\d,.*")
_DOUBTFUL_IF_LARGE = re.compile(r"\D?\d{1,2},\d{3},")
_SPACED_OUT = re.compile(rf"\s*@\s*|\s+(?=(?:bbs?|%)(?![a-z]))|(?<=[{CURRENCY_SIGNS}])\s+(?=\d)", re.IGNORECASE)
_AMOUNT = re.compile(r"(?:(?P<count>\d+)@)?(?P<number>.*?)(?P<unit>bbs?|[km%]|)", re.IGNORECASE)
_CURRENCY = re.compile(f"[{CURRENCY_SIGNS}]")
_TIMES = {"k": 1000, "m": 1_000_000}

TABLE_FIELDS = ("stacks", "prizes", "field", "blinds", "bounties", "ante", "big_blind_ante")


def table_options(typed: Mapping[str, str], called: Callable[[str], str]) -> dict[str, Any]:
    """The game's options, from some of the TABLE_FIELDS. `called` gives the name by which the user knows each."""
    chips: Unit = "chips" if "blinds" in typed else "big blinds"
    units: dict[str, Unit] = {"stacks": chips, "field": chips, "blinds": chips, "prizes": "money"}
    units["bounties"] = "money" if "prizes" in typed else chips
    options: dict[str, Any] = {name: amounts(called(name), typed[name], units[name]) for name in units if name in typed}
    if "bounties" in typed and ("%" in typed["bounties"]) != ("%" in typed.get("prizes", "")):
        raise InputError(f"{called('prizes')} and {called('bounties')} must both be money, or both be percentages.")
    if len(blinds := options.get("blinds", [1])) > 2:
        raise InputError(
            f"{called('blinds')} takes a small and a big blind. Give an ante with {called('ante')} or "
            f"{called('big_blind_ante')}."
        )
    options |= {name: ante_amount(called(name), typed[name], blinds[-1]) for name in typed.keys() - units}
    return options | {name: options[name][0] for name in ("bounties", "blinds") if len(options.get(name, ())) == 1}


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
        count, amount = _counted_amount(flag, item, unit)
        found += [amount] * count
        if len(found) > MOST_PRIZES:
            raise TooLargeError(f"{flag} has more than {MOST_PRIZES:,} amounts.")
    if "%" in written and _CURRENCY.search(written):
        raise InputError(f"{flag} has both money and percentages.")
    return found


def ante_amount(flag: str, text: str, big_blind: float) -> float:
    """In the unit of `big_blind`. `12.5%` and `1bb` are shares of that."""
    parts = _AMOUNT.fullmatch(" ".join(text.split()))
    if not parts or parts["count"] or (amount := read_number(parts["number"])) is None:
        raise InputError(
            f"In {flag}, {text[:200]!r} is not a number such as 0.1, 25k or 12.5%. The decimal mark is a point."
        )
    unit = parts["unit"].lower()
    return amount * _TIMES.get(unit, big_blind) / (100 if unit == "%" else 1) if unit else amount


def _counted_amount(flag: str, item: str, unit: Unit) -> tuple[int, float]:
    parts = _AMOUNT.fullmatch(item)
    amount = read_number(parts["number"]) if parts and not re.fullmatch(r"0\d\d", item) else None
    if parts is None or amount is None:
        raise InputError(f"{flag} takes numbers such as 12,8.5,20 or '1,500 900', and {item[:200]!r} is not one.")
    suffix = parts["unit"].lower()
    stated = "big blinds" if suffix.startswith("bb") else "money" if suffix == "%" or _CURRENCY.search(item) else unit
    if stated != unit:
        raise InputError(f"Here {flag} is in {unit}, unlike {item}.")
    if unit == "chips" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", parts["number"]) and not suffix:
        raise InputError(f"In {flag}, the point in {item} may be meant for thousands. Leave it out, or add a decimal.")
    count = whole_number(f"The count in {flag}", int(parts["count"][:20]), 1, MOST_PRIZES) if parts["count"] else 1
    return count, amount * _TIMES.get(suffix, 1)
