"""The options that shape a spot's betting, checked. Amounts are whole numbers: of chips, or of their hundredths."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import Any, NamedTuple

from regretless.games.postflop.scopes import Scoped, Value, scoped_text
from regretless.games.postflop.sizes import Sizes
from regretless.support.checks import between, whole_number
from regretless.support.errors import InputError, unknown
from regretless.support.numerals import read_number

SCOPED_RULES = ("max_raises", "add_all_in", "force_all_in")
_SIZINGS = ("pio", "texassolver")
_LARGEST_AMOUNT = 10**9
_OF_STACK = re.compile(r"(.{1,40}?) ?(?:of )?(?:the )?stack")


class Threshold(NamedTuple):
    """How few chips count as all in."""

    share: float = 0
    of_stack: bool = False  # of the spot's stack, rather than of the pot

    def is_met(self, chips: float, pot: int, stack: int, strictly: bool = False) -> bool:
        if strictly:
            return chips < self.share * (stack if self.of_stack else pot) - 1e-6
        return chips <= (self.share * stack + 1e-6 if self.of_stack else self.share * pot)


@dataclass(frozen=True)
class Stakes:
    streets: int  # still to be bet on
    pot: int
    stack: int
    per_chip: int  # 1, or 100 where amounts have decimals
    smallest: int  # sizes are rounded to its multiples
    bets: Sizes
    raises: Sizes
    leads: Sizes | None
    max_raises: Scoped[int | None]
    add_all_in: Scoped[Threshold]
    force_all_in: Scoped[Threshold]
    rake: float
    rake_cap: float  # in chips
    merge: float  # a size gives way to a larger one that is nearer than this share of the pot
    sizing: str | None  # the solver whose arithmetic the sizes follow, if it is not ours

    @property
    def as_pio(self) -> bool:
        return self.sizing == "pio"

    @cached_property
    def minds_raises(self) -> bool:
        """Whether any option differs once there has been a raise."""
        rules = self.bets, self.raises, self.leads, self.max_raises, self.add_all_in, self.force_all_in
        return any(scope.raised for rule in rules if rule for scope in rule.by_scope)

    def chips(self, amount: int) -> str:
        whole, hundredths = divmod(amount, self.per_chip)
        return f"{whole}.{hundredths:02}".rstrip("0") if hundredths else str(whole)


def read_stakes(streets: int, options: Mapping[str, Any]) -> Stakes:
    pot, stack = (_hundredths(name, options[name]) for name in ("pot", "stack"))
    chip = None if options["chip"] is None else _hundredths("chip", options["chip"])
    if chip and chip > stack:
        raise InputError(
            f"chip is the smallest amount that can be bet, so it cannot be above the stack, {stack / 100:g}."
        )
    unit = 1 if pot % 100 or stack % 100 or (chip or 0) % 100 else 100
    sizing = None if options["sizing"] is None else str(options["sizing"]).strip().lower()
    if sizing not in (None, *_SIZINGS):
        raise unknown("sizing", options["sizing"], _SIZINGS)
    as_pio = sizing == "pio"
    return Stakes(
        streets,
        pot // unit,
        stack // unit,
        100 // unit,
        (chip or unit) // unit,
        Sizes("bets", options["bets"] or "", as_pio),
        Sizes("raises", options["raises"] or "", as_pio),
        None if options["leads"] is None else Sizes("leads", options["leads"], as_pio),
        _rule("max_raises", options["max_raises"], _most_raises),
        _rule("add_all_in", options["add_all_in"], partial(_threshold, "add_all_in")),
        _rule("force_all_in", options["force_all_in"], partial(_threshold, "force_all_in")),
        _share("rake", options["rake"], 0.5),
        _LARGEST_AMOUNT
        if options["rake_cap"] is None
        else between("rake_cap", options["rake_cap"], 0, _LARGEST_AMOUNT),
        0 if options["merge"] is None else _share("merge", options["merge"], 1),
        sizing,
    )


def rule_text(name: str, rule: Mapping[Any, Any]) -> str:
    """One of the `SCOPED_RULES`, given as a mapping from scopes, as text."""

    def written(value: object) -> str:
        if isinstance(value, bool) or not isinstance(value, str | Real | None):
            raise InputError(f"{name} must have a number for each scope, not {value!r}.")
        return str(value)

    return scoped_text(rule, written) or "none"


def _rule(name: str, rule: object, read: Callable[[object], Value]) -> Scoped[Value]:
    if isinstance(rule, str):
        return Scoped(name, rule, lambda text: read(text.strip()))
    return Scoped(name, "", lambda _: read(rule))


def _most_raises(count: object) -> int | None:
    if count is None or count == "none":
        return None
    return whole_number("max_raises", number_in("max_raises", count), 0)


def _threshold(name: str, share: object) -> Threshold:
    if isinstance(share, str) and (found := _OF_STACK.fullmatch(share)):
        return Threshold(between(f"In {name}, a share of the stack", number_in(name, found[1], True), 0, 1), True)
    return Threshold(0 if share == "none" else _share(name, share, 1000))


def number_in(name: str, value: object, percent: bool = False) -> object:
    """Text as a number. Anything else is left for the option's own check."""
    if not isinstance(value, str):
        return value
    if (number := read_number(value, percent=percent)) is None and read_number(value, ",") is not None and "," in value:
        raise InputError(f"In {name}, {value!r} has a decimal comma. The decimal mark is a point.")
    return value if number is None else number


def _hundredths(name: str, chips: object) -> int:
    exact = 100 * between(name, chips, 0.01, _LARGEST_AMOUNT)
    if abs(exact - round(exact)) > 1e-4:
        raise InputError(f"{name} may have at most two decimals, unlike {chips!r}.")
    return round(exact)


def _share(name: str, share: object, most: float) -> float:
    """A share of the pot, as 0.05 or as '5%'."""
    number = number_in(name, share, percent=True)
    try:
        return between(name, number, 0, most)
    except InputError:
        raise InputError(
            f"{name} must be a share of the pot up to {most:g}, as in 0.05 or '5%', not {share!r}."
        ) from None
