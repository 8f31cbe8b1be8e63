"""Several ranges' shares of the pot, estimated from random deals."""

import numpy as np

from regretless.cards.showdowns import RandomDeals
from regretless.support.arrays import Floats
from regretless.support.errors import InputError

_TRIES = 50_000  # at a time, between which Ctrl-C is heard
_FEWEST_KEPT = 0.03  # the share of tries that rejection must keep. Nine hands of any two cards give 0.042
_FEWEST_EFFECTIVE = 100  # deals, below which an interval cannot be trusted
_FRUITLESS_TRIES = 2_000_000


def sampled_shares(weights: Floats, board: list[int], samples: int, seed: int) -> tuple[Floats, Floats, int]:
    """The shares, their margins at 95%, and the deals played. `weights` is [seat][hand], narrowest range first."""
    trial = RandomDeals(weights, board, seed, by_importance=False)
    trial.play(0, _TRIES, _TRIES)
    deals = RandomDeals(weights, board, seed, by_importance=trial.sums["deals"] < _FEWEST_KEPT * _TRIES)
    tries = 0
    # Stop early where hardly any try gives a deal. Rejection needs about 1 / _FEWEST_KEPT tries for each, at most.
    while (played := deals.sums["deals"]) < samples and tries < _FRUITLESS_TRIES + 50 * played:
        deals.play(_TRIES + tries, 2 * _TRIES + tries, samples)
        tries += _TRIES
    if not played:
        raise InputError(f"No deal is possible, or hardly any: in each of {tries:,} tries, two hands shared a card.")
    sums = deals.sums
    effective = sums["w"] ** 2 / sums["ww"] if sums["ww"] > 1e-280 else 0  # so many equal deals would tell as much
    if effective < _FEWEST_EFFECTIVE:
        raise InputError(
            f"The ranges exclude each other too nearly to be sampled: {tries:,} tries were worth only "
            f"{effective:.0f} deals. Widen a range, or raise the smallest weights."
        )
    wx, wwx, wwxx = np.array([sums["wx"], sums["wwx"], sums["wwxx"]])[:, : len(weights)]
    shares = wx / wx.sum()
    # The variance of a ratio, Σ w² (x - share)² / (Σ w)². What never came up in n deals may have a chance of 3 / n.
    variances = np.maximum(wwxx - 2 * shares * wwx + shares**2 * sums["ww"], 0) / sums["w"] ** 2
    return shares, 1.96 * np.sqrt(variances) + 3 / effective, int(played)
