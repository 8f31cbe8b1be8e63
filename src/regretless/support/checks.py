"""Checks for the numbers and options that users pass in."""

import math
import numbers
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from regretless.support.errors import InputError, KindError, unknown
from regretless.support.warning import warn_caller

Item = TypeVar("Item")
LARGEST_COUNT = 2**62
MOST_THREADS = 256


def whole_number(name: str, value: object, low: int = 1, high: int = LARGEST_COUNT) -> int:
    """`value` as an int in [low, high]. Floats such as 1e9 are welcome."""
    exact = _real(value)
    if exact is None or not low <= exact <= high or exact != int(exact):
        bounds = f"of at least {low}" if high == LARGEST_COUNT else f"from {low} to {high:,}"
        if high == LARGEST_COUNT and exact is not None and exact > high:
            bounds = "of at most 2^62"
        raise InputError(f"{name} must be a whole number {bounds}, not {value!r}.")
    return int(exact)


def checked_seed(value: object, name: str = "seed") -> int:
    return whole_number(name, value, 0, 2**64 - 1)


def checked_threads(value: object) -> int:
    return whole_number("threads", value, 1, MOST_THREADS)


def between(name: str, value: object, low: float, high: float) -> float:
    exact = _real(value)
    if exact is None or not low <= exact <= high or sys.float_info.max < abs(exact) < math.inf:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(exact)


def positive(name: str, value: object) -> float:
    exact = _real(value)
    if exact is None or not 0 < exact < 1e308:
        raise InputError(f"{name} must be a finite number above 0, not {value!r}.")
    return float(exact)


def flag(name: str, value: object) -> bool:
    if getattr(value, "ndim", 0) or value not in (True, False):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if not (isinstance(value, str) and value in choices):
        raise unknown(name, value, choices)
    return value


def iterated(value: Iterable[Item], expected: str) -> Iterator[Item]:
    try:
        return iter(value)
    except TypeError:
        raise KindError(f"Expected {expected}, not {value!r}.") from None


def known_options(owner: str, given: Mapping[str, object], known: Mapping[str, object]) -> None:
    for name in given:
        if name not in known:
            raise unknown(f"{owner} option", name, known)


def warn_of_unused(names: Iterable[str], reason: str) -> None:
    """For arguments that were given, and that nothing will read."""
    if listed := list(names):
        verb = "have" if listed[1:] else "has"
        warn_caller(f"{', '.join(listed)} {verb} no effect, since {reason}.")


def _real(value: object) -> float | None:
    if type(value) is int:  # much quicker than asking the abstract classes
        return value
    if type(value) is float:
        return None if math.isnan(value) else value
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    return None if math.isnan(value) else float(value)
