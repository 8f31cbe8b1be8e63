"""Tournaments: push/fold to its target on two threads, and ICM."""

import argparse
import math
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import Row, best_times, cold, duration, faster

import regretless as rl

PEERS = ["pokerkit"]
_SECONDS = {3: 3, 6: 15, 9: 60}
_MOST_GAIN, _MOST_PCT = 0.002, 0.005
_FINAL_TABLE = (30, 20, 14, 10, 8, 6, 5, 4, 3)
_FIELD = np.random.default_rng(0).uniform(3, 40, 300).tolist()
_SPOTS: dict[str, dict[str, Any]] = {
    "Three at 7.5, chips": {"stacks": [7.5] * 3},
    "Three at 5 to 15, prizes": {"stacks": [15, 5, 9], "prizes": [50, 30, 20], "ante": 0.125},
    "Six at 15 to 25, chips": {"stacks": [20, 15, 25, 18, 20, 22], "ante": 0.125},
    "Six at 4 to 22, three prizes": {"stacks": [9, 22, 4, 13, 17, 10], "prizes": [50, 30, 20], "big_blind_ante": 1},
    "Nine at 7.5, chips": {"stacks": [7.5] * 9, "ante": 0.1},
    "Nine at 20, chips": {"stacks": [20] * 9, "big_blind_ante": 1},
    "Nine at 9 to 40, nine prizes": {
        "stacks": [25, 40, 12, 30, 18, 22, 9, 35, 20],
        "prizes": _FINAL_TABLE,
        "big_blind_ante": 1,
    },
    "Nine at 6 to 20, 300 more, 60 prizes": {
        "stacks": [12, 8, 20, 15, 6, 11, 9, 14, 10],
        "prizes": [1000 / place for place in range(1, 61)],
        "field": _FIELD,
        "big_blind_ante": 1,
    },
}


def _solved(spot: dict[str, Any]) -> tuple[float, float, float]:
    """The seconds of all but measuring, those of measuring, and the most that a seat can gain."""
    began = time.perf_counter()
    result = rl.tournament(**spot, threads=2)
    taken, most = time.perf_counter() - began, max(high for _, high in result.gain_intervals)
    return taken - result.measuring_seconds, result.measuring_seconds, most


def tournaments(options: argparse.Namespace) -> Iterator[Row]:
    for name, spot in _SPOTS.items():
        solving, measuring, most = cold(_solved, spot)
        allowed = _SECONDS[len(spot["stacks"])]
        yield Row(f"{name}: solving", duration(solving), "", solving, at_most=allowed, unit=" s")
        yield Row("Measuring it", duration(measuring), "", measuring, at_most=allowed, unit=" s")
        if "prizes" in spot:
            yield Row("Most gain, of the prizes", "", "", 100 * most / sum(spot["prizes"]), at_most=_MOST_PCT, unit="%")
        else:
            yield Row("Most gain, in big blinds", "", "", most, at_most=_MOST_GAIN, unit="")


def icm(options: argparse.Namespace) -> Iterator[Row]:
    for players, paid in (300, 45), (2000, 300):
        stacks, prizes = np.resize(_FIELD, players), [1000 / place for place in range(1, paid + 1)]
        (taken,) = best_times(partial(rl.icm, stacks, prizes))
        error = f"stated error 1e{math.ceil(math.log10(rl.icm(stacks, prizes).error / prizes[0]))} of the first prize"
        yield Row(f"ICM, {players:,} players and {paid} prizes", f"{duration(taken)}; {error}", "", taken, unit=" s")
    from pokerkit import calculate_icm

    stacks = _FIELD[:9]
    assert np.allclose(rl.icm(stacks, _FINAL_TABLE), calculate_icm(_FINAL_TABLE, stacks))
    ours, theirs = best_times(partial(rl.icm, stacks, _FINAL_TABLE), partial(calculate_icm, _FINAL_TABLE, stacks))
    yield faster("ICM, nine players and nine prizes", ours, "PokerKit", theirs)


BENCHMARKS = [tournaments, icm]
