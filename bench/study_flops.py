"""How far the mean over a subset of the flops is from that over all 1,755, on spots that no subset was fitted to."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import Row
from postflop_spots import BLIND_CALLS_BUTTON, BLIND_THREE_BETS, BUTTON_CALLS_CUTOFF

import regretless as rl
from regretless.cards import Symmetry
from regretless.cards.flop_subsets import flop_subset
from regretless.support import cache

SIZES = 25, 49, 95, 184
DRAWS = 2000
FIGURES = {"EV": "% of the pot", "equity": " points", "betting frequency": " points"}  # the first player's
FLOPS = Symmetry(3)


def _spot(ranges: tuple[str, str], pot: int, stack: int, bets: str) -> dict[str, Any]:
    return {"oop": ranges[0], "ip": ranges[1], "pot": pot, "stack": stack, "bets": bets, "raises": "a"}


SPOTS = {
    "three-bet": _spot(BLIND_THREE_BETS, 170, 220, "flop: 33%; turn: a"),
    "blind-button": _spot(BLIND_CALLS_BUTTON, 55, 125, "flop: 50%"),
    "cutoff-button": _spot(BUTTON_CALLS_CUTOFF, 65, 225, "flop: 50%"),
}


def _solved(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Each flop's matchups, and its `FIGURES` in percent. The first time, that takes about ten minutes."""
    cache.folder().mkdir(parents=True, exist_ok=True)
    result = rl.batch(flops="all", out=cache.folder() / f"all-flops-{name}.csv", target_pct=0.5, **SPOTS[name])
    if result.left:
        raise KeyboardInterrupt
    rows = sorted(result.rows, key=lambda row: FLOPS.index(row["flop"]))
    figures = [(row["ev_oop"] / SPOTS[name]["pot"], row["equity_oop"], 1 - row["check"]) for row in rows]
    return np.array([row["matchups"] for row in rows]), 100 * np.array(figures)


def _errors(weights: np.ndarray, spots: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Spots × subsets × figures, for a row of weights for each subset. The means are taken as a batch takes them."""
    with_all = np.vstack([FLOPS.deals()[1], weights])
    means = np.array([with_all * matchups @ figures / (with_all @ matchups)[:, None] for matchups, figures in spots])
    return np.abs(means[:, 1:] - means[:, :1])


def _fitted(size: int) -> np.ndarray:
    subset = flop_subset(size)
    return np.bincount([FLOPS.index(flop) for flop in subset], list(subset.values()), len(FLOPS))


def _random(size: int, rng: np.random.Generator) -> np.ndarray:
    """Flops dealt from the 22,100, and so of equal weight. That errs less than drawing from the 1,755 and weighting."""
    return rng.multivariate_hypergeometric(FLOPS.deals()[1], size, DRAWS, method="count")


def flop_subsets(_: Namespace) -> Iterator[Row]:
    spots, rng = [_solved(name) for name in SPOTS], np.random.default_rng(0)
    for size in SIZES:
        fitted, random = _errors(_fitted(size), spots), _errors(_random(size, rng), spots)
        nearby = _errors(np.array([_fitted(size + more) for more in range(-5, 6)]), spots)  # one size may be lucky
        for column, (figure, unit) in enumerate(FIGURES.items()):
            ours, theirs = fitted[..., column], random[..., column].mean()
            yield Row(
                f"{size} flops: mean error in {figure}, {len(spots)} spots",
                f"{ours.mean():.3f}{unit} (worst {ours.max():.3f}; sizes ±5: {nearby[..., column].mean():.3f})",
                f"random flops: {theirs:.3f}",
                theirs / ours.mean(),
                at_least=1,
            )


PEERS: list[str] = []
BENCHMARKS = [flop_subsets]
