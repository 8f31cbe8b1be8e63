"""A real PioSolver tree, solved and held to the bounds that Pio's own log gives for it.

The file is benchmark/benchmark_piosolver.txt of github.com/bupticybee/TexasSolver. Put it in the folder `trees` of the
one that REGRETLESS_OUTSIDE names.
"""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from harness import PeerMissing, Row

import regretless as rl

_LEAST, _MOST = 5.338, 5.396  # the pot less the second player's best response, and the first player's best response
_TARGET_PCT = 0.1


def pio_tree(_: Namespace) -> Iterator[Row]:
    path = Path(os.environ.get("REGRETLESS_OUTSIDE", "outside"), "trees", "benchmark_piosolver.txt")
    if not path.is_file():
        raise PeerMissing(f"{path} is absent")
    solution = rl.postflop(path, target_pct=_TARGET_PCT)
    what = "PioSolver's tree on QsJh2h: the first player's value"
    ours = f"{solution.ev[0]:.3f}, exploitable for {solution.exploitability_pct:.2g}% of the pot"
    yield Row(f"{what}, from below", ours, "Pio's log", solution.ev[0], at_least=_LEAST, unit=" chips")
    yield Row(f"{what}, from above", ours, "Pio's log", solution.ev[0], at_most=_MOST, unit=" chips")


BENCHMARKS = [pio_tree]
