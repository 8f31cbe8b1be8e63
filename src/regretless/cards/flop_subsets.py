"""A few flops, weighted so that they stand for all 22,100."""

from pathlib import Path

import numpy as np

from regretless.cards.deck import format_cards
from regretless.support.checks import whole_number

# Written by scripts/flop_subsets.py. It must never change, since batches are resumed by flop and weight.
TABLE = Path(__file__).with_name("flop_subsets.npz")
DISTINCT_FLOPS = 1755


def flop_subset(size: int) -> dict[str, int]:
    """Flops whose weighted mean is close to the mean over all flops, for ranges that treat all suits alike.

    Parameters
    ----------
    size
        How many flops, from 1 to 1,755. A size gives the same subset on every machine and in every release.

    Returns
    -------
    weights
        For each flop, such as "AsKd7h", how many of the 22,100 it stands for. High flops come first.
    """
    size = whole_number("The number of flops", size, 1, DISTINCT_FLOPS)
    with np.load(TABLE) as table:
        # Row n of `changes` turns the weights of the subset of n flops into those of n + 1.
        flops, weights = table["flops"].tolist(), table["changes"][:size].sum(axis=0).tolist()
    chosen = [(sorted(flop, reverse=True), weight) for flop, weight in zip(flops, weights, strict=True) if weight]
    chosen.sort(key=lambda one: ([card // 4 for card in one[0]], one[0]), reverse=True)
    return {format_cards(flop): weight for flop, weight in chosen}
