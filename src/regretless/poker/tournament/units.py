"""Payoffs are big blinds, or prize money of any size. This is how they are written, and what counts as little."""

import math
from typing import NamedTuple

import numpy as np

from regretless.games.tournament.setup import Setup

_LITTLE_IN_CHIPS = 0.002  # big blinds
_LITTLE_OF_PRIZES = 0.005 / 100


class Unit(NamedTuple):
    words: str
    decimals: int  # that show a hundredth of a big blind's worth
    little: float  # the default target

    @property
    def chart_step(self) -> float:
        """A power of 1000, in which the gains fit a chart's cells."""
        return 1000.0 ** -(self.decimals // 3)

    def in_chart(self, gain: float) -> str:
        steps, decimals = gain / self.chart_step, self.decimals % 3
        return f"{steps:+.{max(decimals - (abs(steps) >= 1000 / 10**decimals), 0)}f}"

    @property
    def chart_words(self) -> str:
        return self.words + f", in units of {plain(self.chart_step)}" * (self.chart_step != 1)

    def fine(self, amount: float, more: int = 1, sign: str = "") -> str:
        return f"{amount:{sign},.{max(self.decimals + more, 0)}f}"


def plain(number: float) -> str:
    """Two significant digits, with no exponent."""
    return np.format_float_positional(number, 2, fractional=False, trim="-")


def unit_of(setup: Setup) -> Unit:
    if not setup.prizes:
        return Unit("in big blinds", 2, _LITTLE_IN_CHIPS)
    money, chips = setup.money_in_play, setup.chips_in_play
    share = sum(setup.stacks) / chips  # in a large field, this table plays for only a part of the money
    return Unit("in prize money", 2 - round(math.log10(money / chips) - 0.3), _LITTLE_OF_PRIZES * money * share)
