"""The size of a game's payoffs, which every tolerance and default target follows.

The largest payoff will not do: it may be a penalty for a move that no one plays, or be mostly a constant that every
outcome pays. So sizes are taken from the payoffs that are in play under a strategy.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import add
from typing import NamedTuple

import numpy as np

from regretless.rules.nodes import Nodes
from regretless.support.arrays import Floats

ROUNDING = 1e-14  # as a share of the numbers that are added up, a difference below this is noise
IN_PLAY = 100  # a payoff is in play if it is within this many typical swings of the value
_EXACT = 1e-9  # as a share of what is at stake, the exploitability that an exact answer may have
_SAMPLED = 1000  # terminals
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples never fall into step with a matrix's rows

Reach = Callable[[], Floats]  # works out each terminal's probability under a strategy


class Scale(NamedTuple):
    """Of some payoffs."""

    stake: float  # their range, or the largest in size if that is less
    magnitude: float  # the largest in size, less any offset, which sets the rounding

    @property
    def exact(self) -> float:
        """The most exploitability that can be put down to rounding."""
        return max(_EXACT * self.stake, ROUNDING * self.magnitude)


class PayoffSizes:
    """For a game whose payoffs are in play, or not, whatever the strategy.

    Attributes
    ----------
    offsets
        For each player, a constant that engines take off the payoffs, so that it costs no digits.
    widest
        No strategy's scale is larger.
    payoffs
        By [terminal][player], less the offsets. They are kept only if the scale depends on the strategy.
    """

    payoffs: Floats | None = None

    def __init__(self, widest: Scale, offsets: Sequence[float] = (0.0, 0.0)) -> None:
        self.widest, self.offsets = widest, tuple(offsets)

    @classmethod
    def of_bets(cls, largest: float, pot: float) -> "PayoffSizes":
        """The pot is at stake in every game, and a deep stack hardly ever."""
        return cls(Scale(min(largest, IN_PLAY * pot), largest))

    @classmethod
    def of_terminals(cls, payoffs: Floats) -> "PayoffSizes":
        """`payoffs` is by [terminal][player]."""
        lows, highs = np.array([(column.min(), column.max()) for column in payoffs.T]).T
        nearest_zero = np.clip(0, lows, highs)
        offsets = np.where(np.abs(nearest_zero) > IN_PLAY * (highs - lows), nearest_zero, 0)
        magnitudes = np.maximum(highs - offsets, offsets - lows)
        sizes = cls(Scale(float(np.minimum(magnitudes, highs - lows).max()), float(magnitudes.max())), offsets.tolist())
        payoffs = sizes.centred(payoffs)
        # Whole numbers differ by at least 1, so small ones are always in play.
        if magnitudes.max() > IN_PLAY or (payoffs.astype(np.int8) != payoffs).any():
            sizes.payoffs = payoffs
        return sizes

    @classmethod
    def of_nodes(cls, nodes: Nodes, influence_on: Callable[[int], float] | None = None) -> "PayoffSizes":
        """A huge payoff that chance deals out, whatever anyone does, is not at stake. A graph gives `influence_on`."""
        sizes = cls.of_terminals(nodes.payoffs)
        if sizes.payoffs is not None:
            influence = max(map(influence_on or nodes.influence, range(nodes.machine.players)))
            if 0 < IN_PLAY * influence < sizes.widest.stake:
                sizes.widest = sizes.widest._replace(stake=influence)
        return sizes

    @cached_property
    def is_lopsided(self) -> bool:
        """Whether the widest stake dwarfs a twentieth of the payoffs, taken from 0 or from the median of a sample."""
        if self.payoffs is None:
            return False
        places = np.arange(min(_SAMPLED, 2 * len(self.payoffs))) * _GOLDEN_RATIO % 1 * len(self.payoffs)
        sample = np.sort(self.payoffs[places.astype(int)], axis=0)
        distances = (np.abs(own[own != 0]) for own in (sample, sample - sample[len(sample) // 2]))
        return any(np.sum(IN_PLAY * own < self.widest.stake) > len(own) / 20 for own in distances)

    def without_terminals(self) -> "PayoffSizes":
        """For a form that cannot tell which payoffs are in play. It takes only the smallest to be at stake."""
        return PayoffSizes(self.widest._replace(stake=min(self.widest.stake, self.least_magnitude())), self.offsets)

    def centred(self, payoffs: Floats) -> Floats:
        """Less the offsets, which lie along the last axis. That is exact, as each is near all of its payoffs."""
        return payoffs - self.offsets if any(self.offsets) else payoffs

    def in_play(self, reach: Reach) -> Scale:
        """A player whose stake dwarfs another's does not set the scale, since that would hide the other's errors."""
        if self.payoffs is None:
            return self.widest
        probabilities = reach()
        scales = [_in_play(column, probabilities) for column in self.payoffs.T]
        stakes = [scale.stake for scale in scales if scale.stake] or [0.0]
        stake = max(one for one in stakes if one <= IN_PLAY * min(stakes))
        return Scale(min(stake, self.widest.stake), max(scale.magnitude for scale in scales))

    def least_magnitude(self) -> float:
        """Roughly the smallest that any strategy's scale has."""
        if self.payoffs is None:
            return self.widest.magnitude
        sizes = np.abs(self.payoffs)
        return min(IN_PLAY * float(sizes.min(initial=np.inf, where=sizes > 0)), self.widest.magnitude)

    def restored(self, values: Sequence[float], reach: Reach) -> tuple[float, ...]:
        """Each player's value with the offset put back. One that is only rounding is 0."""
        noise = ROUNDING * self.widest.magnitude
        if min(map(abs, values)) < noise and any(0 < abs(value) < noise for value in values):
            noise = ROUNDING * self.in_play(reach).stake
            values = [value * (abs(value) >= noise) for value in values]
        return tuple(map(add, values, self.offsets))


def _in_play(payoffs: Floats, probabilities: Floats) -> Scale:
    """Of one player's payoffs.

    The typical swing is their mean distance from the value. Where play always ends alike that is 0, so it is at least
    the distance to the next nearest payoff. Winning nothing counts as a payoff, so that there is one besides a penalty.
    """
    levels = np.append(payoffs, 0)
    distances = np.abs(levels - probabilities @ payoffs)
    nearest = levels[distances.argmin()]
    is_other = np.abs(levels - nearest) > ROUNDING * abs(nearest)
    swing = max(probabilities @ distances[:-1], distances.min(initial=np.inf, where=is_other))
    near = levels[distances <= IN_PLAY * swing]
    magnitude = float(max(near.max(), -near.min()))
    return Scale(min(magnitude, float(np.ptp(near))), magnitude)
