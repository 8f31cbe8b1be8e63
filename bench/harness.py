"""What every benchmark shares: timing, and the rows of the report."""

import gc
import importlib
import math
import multiprocessing
import os
import re
import resource
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")
_IMPORTED_LATER = ("filelock", "numpy.ma", "numpy.random", "platformdirs", "psutil", "zipfile")


@dataclass(frozen=True)
class Row:
    """One measurement. `figure` is held to `at_least` or `at_most`, where it has a target."""

    what: str
    ours: str
    against: str
    figure: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "×"

    @property
    def met(self) -> bool:
        return (self.at_least or -math.inf) <= self.figure <= (self.at_most or math.inf)

    def cells(self) -> list[str]:
        target = f"≥ {self.at_least:,g}" if self.at_least else f"≤ {self.at_most:,g}" if self.at_most else ""
        figure = f"{self.figure:,.0f}" if self.figure >= 100 else f"{self.figure:.3g}"
        return [self.what, self.ours, self.against, figure + self.unit, target + ("" if self.met else " **missed**")]


class PeerMissing(Exception):
    """The benchmark's peer is not installed, so it is skipped."""


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best_times(*works: Callable[[], object], rounds: int = 5) -> list[float]:
    """The quickest time of each. They take turns, so that a slow spell of the machine falls on all alike."""
    return [min(times) for times in zip(*([seconds(work) for work in works] for _ in range(rounds)), strict=True)]


def in_new_process(function: Callable[..., Result], *arguments: object) -> Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def cold(function: Callable[..., Result], *arguments: object) -> Result:
    """In a new process with an empty cache, once the imports are done."""
    with tempfile.TemporaryDirectory() as folder:
        return in_new_process(with_cache, folder, function, *arguments)


def with_cache(cache: str, function: Callable[..., Result], *arguments: object) -> Result:
    os.environ["REGRETLESS_CACHE"] = cache
    import_all()
    return function(*arguments)


def import_all() -> None:
    """The package imports its parts on first use, which would then be timed."""
    import regretless as rl

    for name in rl.__all__:
        getattr(rl, name)
    for name in _IMPORTED_LATER:
        with suppress(ImportError):  # an earlier release may not need it
            importlib.import_module(name)
    with suppress(ImportError):
        importlib.import_module("regretless.engines.vector.kernel").kernel_for(32)  # which imports this CPU's build
    warnings.simplefilter("ignore", rl.GameWarning)
    gc.collect()  # or the imports' garbage would be collected on the clock


def cold_times(*works: Callable[[], object], imports: Sequence[str] = (), rounds: int = 3) -> list[float]:
    """As `best_times`, but every call is cold. `imports` are a peer's. A work must pickle, as a `partial` does."""
    timings = ([cold(_time_after, imports, work) for work in works] for _ in range(rounds))
    return [min(times) for times in zip(*timings, strict=True)]


def _time_after(imports: Sequence[str], work: Callable[[], object]) -> float:
    for name in imports:
        importlib.import_module(name)
    gc.collect()
    return seconds(work)


def peak_memory() -> int:
    """The most bytes that this process has held. On Linux, getrusage would count its parent's too."""
    if (status := Path("/proc/self/status")).exists():
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def duration(time_taken: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if (count := time_taken / size) >= 0.9995:  # which three figures round to 1
            return f"{count:.3g} {unit}" if count < 999.5 else f"{time_taken:,.0f} s"
    return f"{time_taken * 1e9:.3g} ns"


def faster(what: str, ours: float, peer: str, theirs: float, at_least: float | None = None) -> Row:
    return Row(what, duration(ours), f"{peer}: {duration(theirs)}", theirs / ours, at_least)
