"""Writes a suite's results into its place in docs/benchmarks.md."""

import importlib.metadata
import os
import platform
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path

from harness import Row

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
HEADER = "| Measure | regretless | Against | Result | Target |\n|---|---|---|---|---|"


def line(row: Row) -> str:
    return f"| {' | '.join(row.cells())} |"


def installed(packages: Iterable[str]) -> list[str]:
    found = []
    for package in packages:
        with suppress(importlib.metadata.PackageNotFoundError):
            found.append(f"{package} {importlib.metadata.version(package)}")
    return found


def setting(peers: list[str]) -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    versions = ", ".join([f"Python {platform.python_version()}", *installed(["regretless", "numpy"]), *peers])
    return f"*{date.today()}: {processor}, {os.cpu_count()} cores, {platform.system()}; {versions}.*"


def write_suite(page: Path, suite: str, rows: list[Row], skipped: list[str], peers: list[str]) -> None:
    """Replace what stands between the suite's markers, or else add it at the end."""
    opening, closing = f"<!-- bench/run.py {suite} -->", "<!-- end -->"
    table = ["\n".join([HEADER, *map(line, rows)])] if rows else []
    block = "\n\n".join([opening, *table, *skipped, setting(peers), closing])
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    before, found, rest = text.partition(opening)
    after = rest.partition(closing)[2]
    page.write_text(before + block + after if found else f"{text}\n## {suite}\n\n{block}\n", encoding="utf-8")
