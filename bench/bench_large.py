"""The largest games, solved. This takes about half an hour."""

import time
from argparse import Namespace
from collections.abc import Iterator

from curves import measured, train_until
from harness import Row, cold, duration, in_new_process, peak_memory

import regretless as rl

MILLIBLIND = 0.002  # in chips


def _sampled_race(seconds: float, handicap: float) -> tuple[float, float]:
    """They take turns, so that a slow spell of the machine falls on both alike."""
    public, plain = rl.trainer("flop_holdem", "pcs"), rl.trainer("flop_holdem", "cs")
    for turn in range(1, 101):
        train_until(public, seconds * turn / 100)
        train_until(plain, handicap * seconds * turn / 100)
    return measured(public)[1] / MILLIBLIND, measured(plain)[1] / MILLIBLIND


def public_sampling(_: Namespace) -> Iterator[Row]:
    ours, theirs = in_new_process(_sampled_race, 100, 10)
    what = "Exploitability after 100 s of `pcs`, [2-4] hold'em"
    yield Row(what, f"{ours:.3g} mbb", f"1,000 s of `cs`: {theirs:.3g} mbb", theirs / ours, at_least=1)


def _solve(name: str, limits: dict[str, float]) -> tuple[str, int]:
    began = time.perf_counter()
    solution = rl.solve(name, **limits)
    whole = time.perf_counter() - began
    assert solution.stopped_by in limits
    work = f"`{solution.algorithm}`, {solution.iterations:,} iterations in {duration(solution.seconds)}"
    work += f", and {duration(whole)} in all, cold"
    return work + (f"; value {solution.value[0]:+.5f}" if "target" in limits else ""), peak_memory()


def _solved(what: str, name: str, most_gigabytes: float | None, **limits: float) -> Row:
    work, used = cold(_solve, name, limits)
    return Row(what, work, "peak memory", used / 1e9, at_most=most_gigabytes, unit=" GB")


def flop_holdem(_: Namespace) -> Iterator[Row]:
    yield _solved("[2-4] hold'em to 1 mbb/game", "flop_holdem", 4, target=MILLIBLIND)


def bluff(_: Namespace) -> Iterator[Row]:
    yield _solved("bluff(dice=(2, 2)) to 0.001", "bluff(dice=(2, 2))", 8, target=0.001)


def limit_holdem(_: Namespace) -> Iterator[Row]:
    yield _solved("limit_holdem to 10 mbb/game", "limit_holdem", None, target=10 * MILLIBLIND)
    yield _solved("limit_holdem(buckets=12) for 30 s", "limit_holdem(buckets=12)", 23, seconds=30)


PEERS: list[str] = []
BENCHMARKS = [public_sampling, flop_holdem, bluff, limit_holdem]
