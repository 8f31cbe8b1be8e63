"""Runs the benchmarks, writes their tables into the manual, and redraws its figures. A missed target exits with 1."""

import argparse
import importlib
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import page
from harness import PeerMissing, Row

SUITES = ["tree", "kernels", "results", "sampled", "matrix", "poker", "multiplayer", "vector", "postflop", "study"]
SUITES += ["cluster", "large", "rules", "graph", "recall", "games", "search", "simulations", "bots", "files", "build"]
SUITES += ["tournament", "web", "release"]
FIGURES = ["figures", "defaults", "multiplayer_figures", "paper", "page_figures"]


def peer_versions(suite: ModuleType, options: argparse.Namespace) -> list[str]:
    found = page.installed(suite.PEERS)
    if "LiteEFG" in suite.PEERS and options.liteefg:
        asking = "from importlib.metadata import version; print('LiteEFG', version('LiteEFG'))"
        found.append(subprocess.check_output([options.liteefg, "-c", asking], text=True).strip())
    return found


def run_suite(name: str, suite: ModuleType, options: argparse.Namespace) -> list[Row]:
    """Only a whole suite is written to the page."""
    is_whole = name in options.names
    rows, skipped = [], []
    for benchmark in (one for one in suite.BENCHMARKS if is_whole or one.__name__ in options.names):
        try:
            for row in benchmark(options):
                print(page.line(row), flush=True)
                rows.append(row)
        except (PeerMissing, ModuleNotFoundError) as absence:
            skipped.append(f"`{benchmark.__name__}` was skipped: {absence}.")
            print(skipped[-1], file=sys.stderr)
    if is_whole:
        page.write_suite(options.page, name, rows, skipped, peer_versions(suite, options))
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = SUITES + FIGURES
    parser.add_argument("names", nargs="*", default=everything, help=f"some of {everything}, or single benchmarks")
    parser.add_argument("--page", type=Path, default=page.PAGE, metavar="FILE", help="the Markdown file to write to")
    parser.add_argument("--liteefg", metavar="PYTHON", help="a Python that has LiteEFG installed")
    parser.add_argument("--postflop-solver", metavar="PROGRAM", help="see docs/benchmarks.md for what it must do")
    parser.add_argument("--exp-a-spiel", metavar="FILE", help="what bench/exp_a_spiel.py has printed")
    parser.add_argument("--release", metavar="PYTHON", help="a Python that has an earlier release installed")
    options = parser.parse_args()
    suites = {name: importlib.import_module(f"bench_{name}") for name in SUITES}
    known = {*everything, *(benchmark.__name__ for suite in suites.values() for benchmark in suite.BENCHMARKS)}
    if strays := [name for name in options.names if name not in known]:
        parser.error(f"no benchmark is called {strays[0]}")
    print(page.HEADER)
    rows = [row for name, suite in suites.items() for row in run_suite(name, suite, options)]
    for name in (name for name in FIGURES if name in options.names):
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
    return int(not all(row.met for row in rows))


if __name__ == "__main__":
    sys.exit(main())
