"""Studying poker: categories, reports, simplifying, totals, other solvers' trees, flop subsets, equity and reviews."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import study_equity
import study_flops
import study_review
import study_trees
from harness import Row, duration, import_all, seconds
from postflop_spots import PUBLISHED

import regretless as rl

PEERS = [*dict.fromkeys(study_equity.PEERS + study_review.PEERS)]
_FLOPS, _TURNS = (
    {name: spot for name, spot in PUBLISHED.items() if name.startswith(kind)} for kind in ("Flop", "Turn")
)

_WIDE = {
    "board": "Kh7c2d",
    "oop": "40%",
    "ip": "45%",
    "pot": 55,
    "stack": 975,
    "bets": "75%; flop: 33%",
    "max_raises": 1,
}


def _freshly_opened(path: Path, work: Callable[[rl.PostflopSolution], object]) -> float:
    """The quickest of three, each on a solution that has worked nothing out yet."""
    return min(seconds(partial(lambda opened: str(work(opened)), rl.load_postflop(path))) for _ in range(3))


def reports(options: argparse.Namespace) -> Iterator[Row]:
    """The slowest of the flop's usual nodes, with the error that is printed beside the figures."""
    import_all()
    for name, spot in (_FLOPS | {"Flop, 100 big blinds, 40% against 45%, rainbow": _WIDE}).items():
        with tempfile.TemporaryDirectory() as folder:
            solution = rl.postflop(**spot, target_pct=0.5, threads=2)
            solution.save(path := Path(folder, "flop.rgl"))
            size = f"a strategy of {path.stat().st_size / 1e6:,.0f} MB"
            bet = solution.node("check").actions[1]
            nodes, deals = ["", "check", f"check, {bet}"], ["check, check", f"check, {bet}, call"]
            taken = max(_freshly_opened(path, lambda one, at=line: one.node(at).table("category")) for line in nodes)
            yield Row(f"Category table: {name}", duration(taken), size, taken, at_most=0.5, unit=" s")
            taken = max(_freshly_opened(path, lambda one, at=line: one.card_table(at)) for line in deals)
            yield Row(f"Report over 49 cards: {name}", duration(taken), "", taken, at_most=0.5, unit=" s")


def rounding(options: argparse.Namespace) -> Iterator[Row]:
    """To quarters, with its cost measured, beside the solve to 0.1% on the same one thread."""
    import_all()
    for name, spot in _TURNS.items():
        times = []
        for _ in range(3):
            solution, began = rl.postflop(**spot), time.perf_counter()
            cost = solution.simplified(0.25).cost
            times.append((time.perf_counter() - began, solution.seconds))
        ours, solve = map(min, zip(*times, strict=True))
        what = f"Rounding to 25%, which costs {sum(cost) / 2 / spot['pot']:.1%} of the pot: {name}"
        yield Row(what, duration(ours), f"its solve: {duration(solve)}", ours / solve, at_most=0.1)


def totals(options: argparse.Namespace) -> Iterator[Row]:
    """The player out of position folds 10 points more to the first bet than they should."""
    misses, ratios = [], []
    for spot in _TURNS.values():
        solution = rl.postflop(**spot)
        line = f"check, {solution.node('check').actions[1]}"
        target = round(solution.node(line).table("range").columns["fold"][0] + 0.1, 2)
        exploit = rl.postflop(solution, locks=f"{line} | total fold={target}")
        misses.append(100 * abs(exploit.node(line).table("range").columns["fold"][0] - target))
        ratios.append(exploit.seconds / solution.seconds)
    took = f"in {min(ratios):.1f} to {max(ratios):.1f} times the first solve"
    yield Row(
        f"Worst miss of a locked total, on {len(misses)} turns", took, "", max(misses), at_most=0.1, unit=" points"
    )


BENCHMARKS = [reports, rounding, totals]
BENCHMARKS += [one for part in (study_trees, study_flops, study_equity, study_review) for one in part.BENCHMARKS]
