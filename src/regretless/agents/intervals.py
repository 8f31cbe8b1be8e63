"""95% confidence intervals for a mean payoff, and the cases in which they cannot be trusted."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from regretless.agents.tally import Tally
from regretless.engines.payoff_sizes import ROUNDING
from regretless.support.arrays import Floats, is_constant_sum

_Z = 1.959963984540054  # the normal distribution's 97.5% point
_FEW_GAMES = 30
_LARGEST_SHARE = 0.05  # of the variance, that one game may supply, if it is also over two standard deviations out

_TOO_FEW = f"it rests on fewer than {_FEW_GAMES} games"
_ALL_ALIKE = "the results never varied, and a rare one may not have come up"
_DOMINATED = "a few games supply much of the variance"
_UNSEEN = "the game has a far larger win or loss that never came up"
_DOUBTS = _TOO_FEW, _ALL_ALIKE, _UNSEEN, _DOMINATED


class Estimate(NamedTuple):
    """A mean, whose interval runs from mean − below to mean + above."""

    mean: float
    below: float
    above: float
    doubt: str | None = None  # why the interval may hold the true mean less than 95% of the time

    @property
    def interval(self) -> tuple[float, float]:
        return self.mean - self.below, self.mean + self.above

    def as_best_of(self, count: int) -> "Estimate":
        """Widened, so that picking the highest of that many still leaves 95%: Bonferroni's correction."""
        factor = NormalDist().inv_cdf(1 - 0.025 / count) / _Z
        return self._replace(below=factor * self.below, above=factor * self.above)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Of two independent means. Their errors add in quadrature, on each side."""
        below, above = math.hypot(self.below, other.above), math.hypot(self.above, other.below)
        return Estimate(self.mean - other.mean, below, above, self.doubt or other.doubt)


def doubt_notes(estimates: list[Estimate]) -> tuple[str, ...]:
    """The gravest doubt about any of them, in a sentence."""
    doubts = [doubt for doubt in _DOUBTS if any(one.doubt == doubt for one in estimates)]
    return tuple(f"The 95% interval cannot be trusted: {doubt}." for doubt in doubts[:1])


def estimate(tally: Tally, entrant: int, seats: int, players: int, payoffs: Floats | None) -> Estimate:
    """An entrant's payoff per game and seat. `payoffs` has all the game's, by [terminal][player], if they are known.

    The R rotations are strata of equal weight, so the mean's variance is Σ s²/n over them, divided by R². The interval
    is Student's, with the degrees of freedom of Welch and Satterthwaite. It also leaves room for rare results: one of
    probability p is missed by all n games more than 5% of the time unless (1 − p)^n ≤ 0.05, and it moves the mean by
    p times its distance.
    """
    counts, games = tally.games, int(tally.games.sum())
    means, lowest, highest = (
        by_entrant[:, entrant] / seats for by_entrant in (tally.means, tally.lowest, tally.highest)
    )
    mean, squares = float(means.mean()), tally.squares[:, entrant] / seats**2
    least, most = tally.extremes.tolist()
    rounding = ROUNDING * max(-least, most)
    varies = bool((highest - lowest).max() > rounding)
    possible = payoffs
    if seats == players > 1:  # the result is then the table's mean, which a constant-sum game never changes
        if not varies and (payoffs is None or is_constant_sum(payoffs)):
            return Estimate(mean, 0.0, 0.0)
        possible = None if payoffs is None else payoffs.mean(axis=1)
        least, most = float(lowest.min()), float(highest.max())

    rare = 1 - 0.05 ** (1 / games)
    floor, ceiling = (least, most) if possible is None else (float(possible.min()), float(possible.max()))
    if not varies:
        doubt = _TOO_FEW if games < _FEW_GAMES else _ALL_ALIKE
        is_certain = possible is not None and floor == ceiling
        return Estimate(mean, rare * max(mean - floor, 0), rare * max(ceiling - mean, 0), None if is_certain else doubt)

    variances = squares / (counts * (counts - 1.0))
    shares = variances / (variances.sum() or 1)
    freedom = 1 / (float(np.sum(shares**2 / (counts - 1))) or 1)
    margin = student(freedom) * math.sqrt(variances.sum()) / len(counts)
    below, above = max(margin, rare * (mean - least)), max(margin, rare * (most - mean))
    furthest = float(np.maximum(highest - means, means - lowest).max())
    doubts = {
        _TOO_FEW: games < _FEW_GAMES,
        _UNSEEN: rare * (least - floor) > below or rare * (ceiling - most) > above,
        _DOMINATED: furthest**2 > max(_LARGEST_SHARE, 4 / games) * squares.sum(),
    }
    return Estimate(mean, below, above, next((doubt for doubt, applies in doubts.items() if applies), None))


def mean_interval(total: float, squares: float, games: int) -> tuple[float, float]:
    """Student's, of a count that is never negative, from its sum over the games and the sum of its squares."""
    mean = total / games
    margin = student(games - 1) * math.sqrt(max(squares - total * mean, 0) / (games - 1) / games)
    return max(mean - margin, 0.0), mean + margin


def share_interval(share: float, games: int) -> tuple[float, float]:
    """Wilson's, which stays sound for shares near 0 and 1."""
    centre = (share + _Z**2 / (2 * games)) / (1 + _Z**2 / games)
    margin = _Z * math.sqrt(max(share * (1 - share), 0) / games + _Z**2 / (4 * games**2)) / (1 + _Z**2 / games)
    return max(min(centre - margin, share), 0.0), min(max(centre + margin, share), 1.0)


def student(freedom: float) -> float:
    """The 97.5% point of Student's t, for the degrees of freedom rounded down.

    It has a closed form for 1 and 2. From 3 on, the Cornish-Fisher expansion is within 0.2%.
    """
    n, z = int(freedom + 1e-9), _Z
    if n <= 2:
        return 0.95 * math.sqrt(2 / (1 - 0.95**2)) if n == 2 else math.tan(0.475 * math.pi)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / n**power for power, term in enumerate(terms))
