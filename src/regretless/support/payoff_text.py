"""Payoffs as text, in significant digits, so that the size of a game's units hides nothing."""

import math

_MOST_DIGITS = 15  # that a double holds
_MOST_DECIMALS = 6  # smaller numbers get an exponent


def value_text(value: float, error: float | None) -> str:
    """Six significant digits. A large value also shows whatever its `error` leaves certain, to three decimals."""
    digits = 6 if error is None else _digits(value, _place(max(error, 1e-4)) + 1, fewest=6)
    return f"{value + 0.0:+.{digits}g}"


def estimate_texts(mean: float, interval: tuple[float, float]) -> tuple[str, str]:
    """A mean and its interval, down to the second digit of the interval's width."""
    low, high = interval
    width = high - low if high - low > 1e-14 * abs(mean) else abs(mean) / 1000
    place = _place(width or 1) - 1
    shown = [
        f"{number + 0.0:+.{max(4, -place)}f}"
        if place >= -_MOST_DECIMALS and abs(number) < 1e11
        else f"{number + 0.0:+.{_digits(number, place, fewest=2)}g}"
        for number in (mean, low, high)
    ]
    return shown[0], f"{shown[1]} to {shown[2]}"


def fixed_text(value: float, size: float) -> str:
    """To about a ten-thousandth of `size`, so that a column's decimals line up, and what rounding leaves shows as 0."""
    decimals = max(4 - _place(size or 1), 0)
    return f"{round(value, decimals) + 0.0:+.{decimals}f}"


def margin_text(mean: float, interval: tuple[float, float]) -> str:
    """The same in less room: a mean, and the further end of its interval."""
    margin = max(interval[1] - mean, mean - interval[0])
    return f"{estimate_texts(mean, interval)[0]} ± {margin:.2g}"


def _place(number: float) -> int:
    """The power of ten of its first digit."""
    return math.floor(math.log10(abs(number)))


def _digits(number: float, place: int, fewest: int) -> int:
    """How many take a number down to a power of ten."""
    return min(max(_place(number or 1) - place + 1, fewest), _MOST_DIGITS) if number else fewest
