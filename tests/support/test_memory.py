"""The memory budget, and threads that cannot start."""

import sys
import threading

import psutil
import pytest
from conftest import run_python

import regretless as rl
from regretless.support import memory


@pytest.mark.parametrize(
    ("text", "count"),
    [("2GiB", 2**31), ("2GB", 2 * 10**9), ("2 g", 2 * 10**9), ("1.5MiB", 3 * 2**19), ("512KiB", 2**19), ("1e6", 10**6)],
)
def test_sizes_are_decimal_or_binary_as_written(text, count, monkeypatch):
    monkeypatch.setenv(memory.VARIABLE, text)
    assert memory.budget() == count


def machine(root, groups, files):
    for name, text in {"proc/self/cgroup": groups, **{f"sys/fs/cgroup/{name}": files[name] for name in files}}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return root


@pytest.mark.parametrize(
    ("groups", "files", "least"),
    [
        ("0::/", {"memory.max": 5000}, 5000),  # a container
        ("0::/slurm/job_7/step_0", {"slurm/job_7/memory.max": 3000, "slurm/job_7/step_0/memory.max": "max"}, 3000),
        ("0::/a/b", {"memory.max": 9000, "a/memory.max": 8000, "a/b/memory.max": 8500, "c/memory.max": 1}, 8000),
        ("3:cpu:/c\n2:memory:/slurm/job_7", {"memory/slurm/memory.limit_in_bytes": 4000, "c/memory.max": 1}, 4000),
        ("2:memory:/docker/unseen", {"memory/memory.limit_in_bytes": 6000}, 6000),
        ("0::/a", {"a/memory.max": "max"}, None),
    ],
)
def test_a_control_group_is_bound_by_all_above_it(groups, files, least, tmp_path):
    assert min(memory.cgroup_limits(machine(tmp_path, groups, files)), default=None) == least


@pytest.mark.parametrize("limits", [[], [2**62], [2**62, 10**9]])
def test_the_least_limit_applies(limits, monkeypatch):
    monkeypatch.setattr(memory, "cgroup_limits", lambda: limits)
    assert memory._limit.__wrapped__() == min([psutil.virtual_memory().total, *limits])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce it")
def test_ulimit_makes_a_large_game_a_clear_error():
    code = """
import psutil, resource, regretless as rl
from regretless.support import memory
solve = rl.solve
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 4 * 10**8,) * 2)
print(memory.budget())
try:
    rl.postflop(board="Td9d6h", oop="22+,A2+,K2+", ip="22+,A2+,K2+", pot=10, stack=200, bets="33%,75%", iterations=1)
except rl.Error as error:
    print(error)
"""
    budget, message = run_python(code).split("\n", 1)
    assert 2.5e8 < int(budget) <= 3e8
    assert memory.VARIABLE in message


@pytest.mark.parametrize(("game", "algorithm"), [("leduc", "outcome"), ("flop_holdem(ranks=5, suits=3)", "dcfr")])
@pytest.mark.parametrize("started", [0, 1])
def test_a_thread_that_cannot_start_is_an_error_and_no_hang(game, algorithm, started, monkeypatch):
    real, allowed = threading.Thread.start, iter(range(started))

    def start(thread):
        if next(allowed, None) is None:
            raise RuntimeError("can't start new thread")
        real(thread)

    monkeypatch.setattr(threading.Thread, "start", start)
    with pytest.raises(rl.Error, match="would not start another thread.*Use fewer threads"):
        rl.solve(game, algorithm, iterations=100_000 if algorithm == "outcome" else 2, threads=4)
