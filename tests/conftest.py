import gc
import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from regretless.api.games import played_game
from regretless.cli import main
from regretless.games.registry import GAMES
from regretless.games.user import import_place
from regretless.training.algorithms import ALGORITHMS
from regretless.training.forms import Forms

settings.register_profile(
    "quick", max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
INPUTS = Path(__file__).parent / "inputs"

# Every built-in game, with options where it has no defaults or they are slow to set up.
_SMALL = {
    "flop_holdem": "flop_holdem(ranks=5, suits=3)",
    "limit_holdem": "limit_holdem(buckets=3, ranks=6, suits=2)",
    "postflop": "postflop(board='Td9d6hQc', oop='JJ+,AK', ip='TT-88,AQ', pot=20, stack=45.5)",
    "goofspiel": "goofspiel(cards=3, bids='hidden')",
    "battleship": "battleship(shots=2)",
    "sheriff": "sheriff(rounds=2)",
    "phantom_tic_tac_toe": "phantom_tic_tac_toe(abrupt=True, size=2)",
    "dark_hex": "dark_hex(columns=2, rows=2)",
}
BUILT_IN = [_SMALL.get(name, name) for name in GAMES]
COMPILED = [_SMALL.get(name, name) for name, entry in GAMES.items() if not entry.in_python]

# A new algorithm joins the tests of its kind by being in the registry.
CFR_RULES = [name for name, algorithm in ALGORITHMS.items() if algorithm.on("tree") and algorithm.on("vector")]
STRICT_RULES = ["lcfr", "dcfr+", "pdcfr+"]  # for which the vector engine takes no shortcut
CHANCE_SAMPLERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.any_size and algorithm.on("vector")]
LEARNERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.sampled]
EPISODE_LEARNERS = [name for name, algorithm in ALGORITHMS.items() if not algorithm.needs_rules]


# Files run in order of their number of tests, so that the workers end together. These count as having so many.
_AS_IF = {
    ("tests/cli/test_signals", "tests/training/test_cluster"): 1000,  # they wait, while .ci/run has other work
    ("tests/api/test_leaks", "tests/engines/tree/test_rectangles", "tests/web/"): 40,  # few tests, and slow ones
}


def pytest_configure(config):
    # For the workers, and the commands that tests start. BLAS threads would only compete with the other worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(20_000)  # thousands of tests make a large heap, which is slow to search for cycles
    config.option.loadscopereorder = False  # xdist then hands files out in the order below


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    sizes = Counter(item.path for item in items)

    def size(item):
        return next((count for starts, count in _AS_IF.items() if item.nodeid.startswith(starts)), sizes[item.path])

    items.sort(key=lambda item: (-size(item), item.path))


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["REGRETLESS_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    def refuses(self, *phrases):
        assert (self.code, self.out) == (2, "")
        assert "Traceback" not in self.err
        for phrase in phrases:
            assert phrase in self.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


def example(name):
    """A file of examples/, as a module."""
    return import_place(str(ROOT / "examples" / f"{name}.py"))


def forms_of(game):
    return Forms(played_game(game))


def run_python(code, **options):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout
