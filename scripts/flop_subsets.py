"""Fits a weighted subset of the flops of every size, and writes them all to the file that it is given.

The package ships one result of this, which must never change: batches are resumed by flop and weight. Rounding differs
between machines and steers the search, so another run finds other subsets that are about as good. It takes minutes.
"""

import copy
import sys
from collections.abc import Iterator

import numpy as np
from flop_features import COUNTS, FLOPS, kernel, rival_equities

TOTAL = COUNTS.sum()
SEARCHED = 200  # up to this size, the search goes on past the first subset that no swap improves
KICKS = 30  # for each such size
OFFSET = 100.0  # added to all of the kernel, it makes the weights add up to 1, very nearly
LEAST_GAIN = 1e-4  # a swap must remove this share of the error


class Subset:
    """Some flops S, with the weights w that minimise the error (w - p) K (w - p), where p is every flop's probability.

    That is least squares, so adding or dropping a flop is a change of rank one, as in stepwise regression.
    """

    def __init__(self, products: np.ndarray, flops: list[int]) -> None:
        self.products, self.flops = products, list(flops)
        target = products @ COUNTS / TOTAL
        self.inverse = np.linalg.inv(products[np.ix_(flops, flops)])
        self.blends = self.inverse @ products[flops]  # column j is the mix of S that is nearest to flop j
        self.novelty = products.diagonal() - (self.blends * products[flops]).sum(axis=0)  # and this is how far it is
        self.weights = self.inverse @ target[flops]
        self.lack = target - self.weights @ products[flops]  # K (p - w)
        self.error = self.lack @ COUNTS / TOTAL

    def add(self, flop: int) -> None:
        column, novelty = self.blends[:, flop].copy(), self.novelty[flop]
        row = (self.products[flop] - column @ self.products[self.flops]) / novelty
        weight, scaled = self.lack[flop] / novelty, np.append(column, -1)
        self.inverse = np.pad(self.inverse, (0, 1)) + np.outer(scaled, scaled / novelty)
        self.blends = np.vstack([self.blends - np.outer(column, row), row])
        self.weights = np.append(self.weights - weight * column, weight)
        self.novelty = self.novelty - novelty * row**2
        self.lack = self.lack - novelty * weight * row
        self.error -= novelty * weight**2
        self.flops = [*self.flops, flop]

    def drop(self, place: int) -> None:
        kept = np.arange(len(self.flops)) != place
        pivot, weight, row = self.inverse[place, place], self.weights[place], self.blends[place]
        column = self.inverse[kept, place] / pivot
        self.inverse = self.inverse[kept][:, kept] - np.outer(column, column * pivot)
        self.blends = self.blends[kept] - np.outer(column, row)
        self.weights = self.weights[kept] - weight * column
        self.novelty = self.novelty + row**2 / pivot
        self.lack = self.lack + weight * row / pivot
        self.error += weight**2 / pivot
        self.flops = self.flops[:place] + self.flops[place + 1 :]

    def others(self) -> np.ndarray:
        return np.delete(np.arange(len(FLOPS)), self.flops)

    def add_best(self) -> None:
        others = self.others()
        self.add(others[np.argmax(self.lack[others] / np.sqrt(self.novelty[others]))])

    def improve(self) -> None:
        """Makes the best swap until none helps. A flop comes in only with a positive weight."""
        while len(others := self.others()):
            pivots, weights, blends = self.inverse.diagonal()[:, None], self.weights[:, None], self.blends[:, others]
            lack = np.maximum(self.lack[others] + weights / pivots * blends, 0)
            gains = lack**2 / (self.novelty[others] + blends**2 / pivots) - weights**2 / pivots
            place, other = np.unravel_index(gains.argmax(), gains.shape)
            if not gains[place, other] > LEAST_GAIN * self.error:
                return
            self.drop(place)
            self.add(others[other])


def searched(best: Subset, rng: np.random.Generator) -> Subset:
    """Iterated local search: swap a few flops at random, improve that, and keep it if it is better."""
    for _ in range(KICKS):
        trial = copy.copy(best)  # a subset replaces its arrays, and never writes to them
        for _ in range(min(len(best.flops), 6)):
            trial.add(rng.choice(trial.others()))
            trial.drop(rng.integers(len(best.flops)))
        trial.improve()
        if trial.error < best.error and trial.weights.min() > 0:
            best = trial
    return Subset(best.products, best.flops)  # afresh, so that rounding errors do not build up


def whole_weights(subset: Subset) -> np.ndarray:
    """For each of the 1,755, how many of the 22,100 it stands for. The largest remainders are rounded up."""
    exact = subset.weights * TOTAL / subset.weights.sum()
    whole = np.floor(exact).astype(int)
    whole[np.argsort(whole - exact, kind="stable")[: TOTAL - whole.sum()]] += 1
    if whole.min() < 1:
        raise ArithmeticError(f"The subset of {len(whole)} has a weight that is not positive.")
    return np.bincount(subset.flops, whole, len(FLOPS)).astype(int)


def fitted(products: np.ndarray) -> Iterator[np.ndarray]:
    """The weights of each size in turn. Each starts from the one before."""
    subset, rng = Subset(products + OFFSET, []), np.random.default_rng(0)
    for size in range(1, len(FLOPS) + 1):
        subset.add_best()
        subset.improve()
        if size <= SEARCHED:
            subset = searched(subset, rng)
        yield whole_weights(subset)


def main(path: str) -> None:
    weights = np.array(list(fitted(kernel(rival_equities()))))
    np.savez_compressed(path, flops=FLOPS, changes=np.diff(weights, axis=0, prepend=0).astype("<i2"))


if __name__ == "__main__":
    main(*sys.argv[1:])
