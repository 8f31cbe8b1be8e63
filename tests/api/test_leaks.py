"""A thousand solves in a loop leave nothing behind: no objects, no arrays, no threads and no open files."""

import gc
import itertools
import sys
import threading
import tracemalloc

import numpy as np
import psutil
import pytest
from saved_kinds import SPOT, Labels

import regretless as rl

ROUNDS = {"saved": 40, "threads": 400, "python": 20, "vector": 340, "new spots": 200}
POTS = itertools.count(20)


def saved_and_resumed(path):
    rl.solve("kuhn", "cfr+", iterations=2, out=path)
    rl.load(path).run(1)


KINDS = {
    "saved": saved_and_resumed,
    "threads": lambda _: rl.solve("kuhn", "outcome", iterations=200, threads=2),
    "python": lambda _: rl.solve(Labels(), "external", iterations=5),
    "vector": lambda _: rl.solve("liars_dice(sides=2)", "pcs", iterations=2),
    "new spots": lambda _: (
        rl.postflop(board="Td9d6hQc2s", **SPOT | {"pot": next(POTS)}, iterations=2, threads=2).equity
    ),
}


def in_use():
    gc.collect()
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()  # which hold on to attributes' names
    process = psutil.Process()
    handles = process.num_handles() if sys.platform == "win32" else process.num_fds()
    return tracemalloc.get_traced_memory()[0], threading.active_count(), handles


def growth(work, rounds):
    """Bytes, threads and files for each round. Kernels allocate through NumPy, so tracemalloc sees them.

    It is the lesser of two halves', since Python now and then grows a table of its own.
    """
    for _ in range(10):
        work()
    tracemalloc.start()
    try:
        for _ in range(5):  # so that what caches hold has been traced
            work()
        readings = [in_use()]
        for _ in range(2):
            for _ in range(rounds // 2):
                work()
            readings.append(in_use())
    finally:
        tracemalloc.stop()
    return np.diff(readings, axis=0).min(axis=0) / (rounds // 2)


@pytest.mark.parametrize("kind", KINDS)
def test_solving_again_and_again(kind, tmp_path, caplog):
    caplog.set_level("ERROR", "regretless")  # pytest would keep each notice of a backup
    memory, threads, files = growth(lambda: KINDS[kind](tmp_path / "run.rgl"), ROUNDS[kind])
    assert memory < 200
    assert max(threads, files) <= 0


def test_one_kept_strategy_would_show():
    kept = []
    assert growth(lambda: kept.append(rl.solve("kuhn", iterations=1).strategy), 10)[0] > 200
