"""INT, TERM, HUP and KILL, at random moments of every long command that writes. Nothing that was finished is lost.

Each test has its own seed. REGRETLESS_SIGNAL_TRIALS sets how many there are for each command and signal.
"""

import csv
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest

import regretless as rl
from regretless.support.output import write_text

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

TRIALS = int(os.environ.get("REGRETLESS_SIGNAL_TRIALS", "1"))
EARLIER = b"what an earlier run left"
SPOT = "--oop JJ+,AK --ip TT-88,AQ --pot 20 --stack 30"


def iterations_in(file):
    return rl.load(file).iterations


def solved_in(file):
    return rl.load_postflop(file).iterations


def rows_in(file):
    rows = list(csv.DictReader(file.read_text().splitlines()))
    assert all(row["settings"] and float(row["ev_oop"]) > 0 for row in rows)
    assert len({row["flop"] for row in rows}) == len(rows)
    return len(rows)


def is_a_picture(file):
    return len(ElementTree.parse(file).getroot()) > 0


def is_a_page(file):
    assert file.read_text("utf-8").rstrip().endswith("</html>")
    return True


def is_the_game(file):
    assert file.read_text().count("\nt ") == 25 * (2**10 - 1)  # for each roll, every sequence of bids
    return True


def printed_iterations(out):
    return json.loads(out)["iterations"]


@dataclass
class Command:
    line: str
    work_in: dict[str, Callable]  # for each file: fail unless it is whole, and say how much work it holds
    printed: Callable  # the work that the output claims for the first file
    seconds: float = 0.4  # over which to draw the moment
    saves_on_the_way: bool = True


COMMANDS = {
    "solve": Command(
        "solve leduc --algorithm cfr --seconds 100 --checkpoint 0.001 --out f.rgl --plot f.svg --json",
        {"f.rgl": iterations_in, "f.svg": is_a_picture},
        printed_iterations,
    ),
    "solve-threads": Command(
        "solve liars_dice --algorithm outcome --threads 2 --seconds 100 --checkpoint 0.001 --out f.rgl --json",
        {"f.rgl": iterations_in},
        printed_iterations,
    ),
    "solve-environment": Command(
        "solve pettingzoo:tictactoe_v3 --seconds 100 --checkpoint 0.001 --out f.rgl --json",
        {"f.rgl": iterations_in},
        printed_iterations,
    ),
    "postflop": Command(
        f"postflop --board Td9d6hQc {SPOT} --seconds 100 --checkpoint 0.001 --out f.rgl --report f.html --json",
        {"f.rgl": solved_in, "f.html": is_a_page},
        printed_iterations,
    ),
    "postflop-streets": Command(
        f"postflop --board Td9d6hQc {SPOT} --seconds 100 --checkpoint 0.001 --streets turn --out f.rgl --json",
        {"f.rgl": solved_in},
        printed_iterations,
    ),
    "batch": Command(
        f"batch {SPOT} --bets a --flops all --iterations 2 --out f.csv --json",
        {"f.csv": rows_in},
        lambda out: len(json.loads(out)["rows"]),
    ),
    "play": Command(
        "play tic_tac_toe --learn --out f.rgl", {"f.rgl": iterations_in}, lambda out: out.count("table after")
    ),
    "compare": Command(
        "compare kuhn --algorithms cfr,cfr+,dcfr --seconds 0.2 --plot f.svg --json",
        {"f.svg": is_a_picture},
        lambda out: bool(json.loads(out)["results"]),
        seconds=1.5,
        saves_on_the_way=False,
    ),
    "pushfold": Command(
        "pushfold --stack 1-200 --chart f.svg --json",
        {"f.svg": is_a_picture},
        lambda out: bool(json.loads(out)["stacks"]),
        saves_on_the_way=False,
    ),
    "export": Command("export liars_dice(sides=5) f.efg", {"f.efg": is_the_game}, bool, saves_on_the_way=False),
}


def start(line, out):
    def as_in_a_terminal():  # a background job starts with SIGINT ignored, and nohup with SIGHUP
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    command = [sys.executable, "-m", "regretless", *line.split()]
    process = subprocess.Popen(command, 0, None, subprocess.PIPE, out, subprocess.PIPE, as_in_a_terminal)

    def try_every_square():
        with suppress(OSError, ValueError):
            while True:
                process.stdin.write(b"1\n2\n3\n4\n5\n6\n7\n8\n9\n")

    threading.Thread(target=try_every_square, daemon=True).start()
    return process


def wait_for(condition, process):
    while process.poll() is None and not condition():
        time.sleep(0.002)


def is_new(file):
    return file.exists() and file.read_bytes() != EARLIER


@pytest.mark.parametrize("trial", range(TRIALS))
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
@pytest.mark.parametrize("kind", COMMANDS)
def test_nothing_finished_is_lost(kind, name, trial, tmp_path, monkeypatch):
    if kind == "solve-environment":
        pytest.importorskip("pettingzoo")
    command, number, rng = COMMANDS[kind], getattr(signal, name), random.Random(f"{kind} {name} {trial}")
    (tmp_path / "files").mkdir()
    monkeypatch.chdir(tmp_path / "files")
    files = {Path(file): work_in for file, work_in in command.work_in.items()}
    first, replaced = next(iter(files)), [file for file in files if file.suffix != ".csv"]  # a batch only adds
    for file in replaced:
        file.write_bytes(EARLIER)

    with (tmp_path / "out").open("wb") as out, start(command.line, out) as process:
        wait_for(Path(f".{first}.lock").exists, process)
        if has_begun := command.saves_on_the_way and rng.random() < 0.75:
            wait_for(lambda: is_new(first), process)
        time.sleep(rng.uniform(0, command.seconds))
        (tmp_path / first).write_bytes(first.read_bytes() if first.exists() else EARLIER)
        is_repeated = number != signal.SIGKILL and rng.random() < 0.4
        for _ in range(4 if is_repeated else 1):
            process.send_signal(number)
            time.sleep(rng.uniform(0, 0.03))
        errors = process.stderr.read().decode()
    printed = (tmp_path / "out").read_text("utf-8")

    assert "Traceback" not in errors
    assert "Error" not in errors
    assert process.returncode in (0, -number if number == signal.SIGKILL else 130)
    for file in replaced:
        assert EARLIER in [kept.read_bytes() for kept in (file, Path(f"{file}.bak")) if kept.exists()]
    work = {file: work_in(file) if is_new(file) else 0 for file, work_in in files.items()}
    assert work[first] >= (files[first](tmp_path / first) if is_new(tmp_path / first) else 0)
    if number == signal.SIGKILL:
        for file in files:
            write_text(file, "the next run's")
    elif process.returncode == 0:
        assert all(work.values())
    elif (printed or has_begun) and not is_repeated:
        assert work[first] >= command.printed(printed)
        assert all(work.values()) or not work[first]
    assert not list(Path().glob(".*"))
