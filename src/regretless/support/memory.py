"""How much memory the package may take."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

from regretless.support.errors import InputError
from regretless.support.numerals import read_exact

VARIABLE = "REGRETLESS_MEMORY"
_SHARE_OF_MACHINE = 0.75
_SURELY_FREE = 10_000_000  # bytes: less than Python itself takes
_PREFIXES = ["", "k", "m", "g", "t"]


def budget() -> int:
    """Bytes that one tree or table may take: REGRETLESS_MEMORY, or most of what the process may have."""
    if setting := os.environ.get(VARIABLE):
        return parse_size(VARIABLE, setting)
    return int(_SHARE_OF_MACHINE * _limit())


def allows(size: int) -> bool:
    """Whether that many bytes are within the budget. Asking the system takes longer than a small game's solve."""
    return (size <= _SURELY_FREE and not os.environ.get(VARIABLE)) or size <= budget()


def parse_size(name: str, size: object) -> int:
    found = re.fullmatch(r"(.*[\d.])\s*([kmgt]?)(i?)b?", str(size).lower().strip())
    unit = (1024 if found[3] else 1000) ** _PREFIXES.index(found[2]) if found else 0
    count = int((read_exact(found[1], percent=False) or 0) * unit) if found else 0
    if count <= 0:
        raise InputError(f"{name} must be a size such as 500MB, 2GB or 2GiB, not {size!r}.")
    return min(count, 2**62)


def format_size(count: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if count < 999.5:
            return f"{count:.3g} {unit}"
        count /= 1000
    return f"{count:.3g} TB"


@cache
def _limit() -> int:
    """The least of the machine's memory, the limits of the process's control groups, and what `ulimit` leaves."""
    import psutil

    limits = [psutil.virtual_memory().total, *cgroup_limits()]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for kind, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            if (limit := process.rlimit(kind)[0]) != psutil.RLIM_INFINITY:
                limits.append(max(limit - taken, 0))
    return int(min(limits))


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """Containers and job schedulers set these, and psutil does not read them. A group is bound by all above it."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and "memory" not in controllers.split(","):
                continue
            mount, name = ("memory", "memory.limit_in_bytes") if controllers else ("", "memory.max")  # version 1 or 2
            group = PurePosixPath(path.lstrip("/"))
            for level in (group, *group.parents):
                with suppress(OSError, ValueError):  # no limit is written "max"
                    yield int((root / "sys/fs/cgroup" / mount / level / name).read_text())
