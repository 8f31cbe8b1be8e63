"""Runs the benchmarks and prints a Markdown table. Exits with 1 if a target is missed."""

import argparse
import importlib
import importlib.metadata
import os
import platform
import re
import sys
from contextlib import suppress
from pathlib import Path

from harness import PeerMissing

SUITES = ["tree", "results", "sampled", "matrix", "poker", "multiplayer", "vector", "postflop", "large"]
PACKAGES = ["regretless", "numpy", "scipy", "open-spiel", "pygambit", "eval7", "phevaluator", "pokerkit"]


def setting() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    versions = [f"Python {platform.python_version()}"]
    for package in PACKAGES:
        with suppress(importlib.metadata.PackageNotFoundError):
            versions.append(f"{package} {importlib.metadata.version(package)}")
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}; {', '.join(versions)}."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"suites or single benchmarks; all of {SUITES} by default")
    parser.add_argument("--liteefg", metavar="PYTHON", help="a Python that has LiteEFG installed")
    parser.add_argument("--postflop-solver", metavar="PROGRAM", help="see docs/benchmarks.md for what it must do")
    options = parser.parse_args()
    chosen = [
        benchmark
        for suite in SUITES
        for benchmark in importlib.import_module(f"bench_{suite}").BENCHMARKS
        if not options.names or {suite, benchmark.__name__} & set(options.names)
    ]
    if not chosen:
        parser.error("no benchmark has such a name")
    print(f"{setting()}\n\n| Measure | regretless | Against | Result | Target |\n|---|---|---|---|---|")
    missed = False
    for benchmark in chosen:
        try:
            for row in benchmark(options):
                print(f"| {' | '.join(row.cells())} |", flush=True)
                missed |= not row.met
        except (PeerMissing, ModuleNotFoundError) as absence:
            print(f"Skipped {benchmark.__name__}: {absence}", file=sys.stderr)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
