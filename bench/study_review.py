"""Reviewing hands: one deep hand between wide ranges, and reading the 10,000 that Pluribus played."""

import os
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from harness import PeerMissing, Row, duration

import regretless as rl

RANGES = {"raiser": "45%", "caller": "40%"}
# The flop has three suits, so no two turn cards are alike, and the hand has decisions on every street.
HAND = """variant = 'NT'
antes = [0, 0, 0]
blinds_or_straddles = [50, 100, 0]
min_bet = 100
starting_stacks = [10000, 10000, 10000]
actions = [
  'd dh p1 ????', 'd dh p2 Kd9s', 'd dh p3 QcJc', 'p3 cbr 250', 'p1 f', 'p2 cc',
  'd db Ks7d2h', 'p2 cc', 'p3 cbr 180', 'p2 cc',
  'd db Tc', 'p2 cc', 'p3 cbr 650', 'p2 cc',
  'd db 4s', 'p2 cc', 'p3 cbr 1700', 'p2 cc',
]
"""


def review_hand(_: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "hand.phh")).write_text(HAND)
        began = time.perf_counter()
        rows = rl.review(path, **RANGES, threads=2).rows
        taken = time.perf_counter() - began
    what = "Review a hand of 100 big blinds, 45% against 40%, two threads"
    yield Row(what, duration(taken), "", taken, at_most=60, unit=" s")
    worst = max(row["error_pct"] for row in rows)
    yield Row(f"The largest error at its {len(rows)} decisions", f"{worst:.2f}% of the pot", "", worst, unit="%")


def review_pluribus(_: Namespace) -> Iterator[Row]:
    folder = Path(os.environ.get("REGRETLESS_OUTSIDE", "."), "histories", "pluribus")
    if not folder.is_dir():
        raise PeerMissing("REGRETLESS_OUTSIDE has no folder histories/pluribus, with the .phh files of phh-dataset")
    began = time.perf_counter()
    plan = rl.review(folder, **RANGES, dry_run=True)
    taken = time.perf_counter() - began
    counts = f"{len(plan.left):,} to solve, {len(plan.skipped):,} skipped"
    yield Row(f"Read the Pluribus hands: {counts}", duration(taken), "", taken, unit=" s")
    accounted = len(plan.left) + sum(not row["fault"] for row in plan.skipped)
    yield Row("Those read without a fault", f"{accounted:,}", "", accounted, at_least=10_000, unit="")


PEERS = ["pokerkit"]
BENCHMARKS = [review_hand, review_pluribus]
