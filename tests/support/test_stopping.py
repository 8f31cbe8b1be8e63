"""Signals at chosen moments. tests/cli/test_signals.py sends them at random ones."""

import json
import os
import signal
import subprocess
import sys

import pytest

import regretless as rl

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# `at(owner, name, *signals)` sends the signals whenever that function is called, just before it runs.
PRELUDE = """
import os, signal, sys
from signal import SIGHUP, SIGINT, SIGKILL, SIGTERM
signal.signal(SIGINT, signal.default_int_handler)
signal.signal(SIGHUP, signal.SIG_DFL)

def at(owner, name, *signals):
    real = getattr(owner, name)
    def sending(*arguments, **keywords):
        for number in signals:
            signal.raise_signal(number)
        return real(*arguments, **keywords)
    setattr(owner, name, sending)

def command(line):
    from regretless.__main__ import main
    sys.argv[1:] = line.split()
    main()

import regretless as rl
from regretless.engines.engine import Iterations
from regretless.training.trainer import Trainer
"""
LONG = "solve leduc --algorithm cfr --seconds 100 --out run.rgl --json"


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(code, prelude=PRELUDE, **options):
        options = options or {"stdout": subprocess.PIPE}
        return subprocess.run([sys.executable, "-c", prelude + code], stderr=subprocess.PIPE, text=True, **options)

    return run


@pytest.mark.parametrize("signals", ["SIGINT", "SIGTERM", "SIGHUP", "SIGHUP, SIGHUP, SIGTERM"])
def test_every_signal_stops_a_command_as_ctrl_c_does(signals, program):
    done = program(f"at(Iterations, 'work', {signals}); command({LONG!r})")
    result = json.loads(done.stdout)
    assert (done.returncode, result["stopped_by"]) == (130, "interrupt")
    assert rl.load("run.rgl").iterations == result["iterations"] > 0
    assert os.listdir() == ["run.rgl"]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_program_saves_and_then_ends_as_the_signal_asked(name, program):
    done = program(f"at(Iterations, 'work', {name}); rl.solve('leduc', seconds=100, out='run.rgl'); print('went on')")
    assert (done.returncode, done.stdout) == (-getattr(signal, name), "")
    assert rl.load("run.rgl").iterations > 0
    assert os.listdir() == ["run.rgl"]


@pytest.mark.parametrize("handler", ["signal.SIG_IGN", "lambda *_: None"])
def test_a_signal_that_is_ignored_or_handled_is_left_alone(handler, program):
    code = f"signal.signal(SIGHUP, {handler}); at(Iterations, 'work', SIGHUP)\n"  # as under nohup
    done = program(code + "command('solve leduc --algorithm cfr --iterations 500 --out run.rgl --json')")
    assert (done.returncode, json.loads(done.stdout)["iterations"]) == (0, 500)


def test_ctrl_c_again_and_again_lets_the_save_finish(program):
    done = program(f"at(Iterations, 'work', SIGINT); at(os, 'fsync', SIGINT, SIGINT); command({LONG!r})")
    assert (done.returncode, done.stderr.count("Saving…")) == (130, 1)
    assert rl.load("run.rgl").iterations == json.loads(done.stdout)["iterations"]


def test_a_second_ctrl_c_skips_the_measuring_but_not_the_save(program):
    done = program(f"at(Iterations, 'work', SIGINT); at(Trainer, '_solution', SIGINT); command({LONG!r})")
    assert (done.returncode, done.stdout) == (130, "")
    assert "Traceback" not in done.stderr
    assert rl.load("run.rgl").iterations > 0


def test_sigterm_saves_before_the_result_is_measured(program):
    done = program(f"at(Iterations, 'work', SIGTERM); at(Trainer, '_solution', SIGKILL); command({LONG!r})")
    assert done.returncode == -signal.SIGKILL
    assert rl.load("run.rgl").iterations > 0


def test_a_terminal_that_has_gone_does_not_cost_the_save(program):
    ours, theirs = os.openpty()
    os.close(ours)
    done = program(f"os.dup2(1, 2); at(Iterations, 'work', SIGHUP); command({LONG!r})", stdout=theirs)
    os.close(theirs)
    assert done.returncode != 0
    assert rl.load("run.rgl").iterations > 0


def test_a_reader_that_has_had_enough_does_not_cost_the_save(program):
    reading, writing = os.pipe()
    os.close(reading)
    done = program("command('solve leduc --iterations 9 --out run.rgl')", stdout=writing)
    os.close(writing)
    assert (done.stderr, rl.load("run.rgl").iterations) == ("", 9)


def test_an_interrupted_exploiter_reports_and_exits_130(program):
    done = program("at(Iterations, 'work', SIGINT); command('eval kuhn uniform --exploit --seconds 100')")
    assert done.returncode == 130
    assert "Exploiter's gain" in done.stdout
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("module", ["typer", "numpy", "regretless.core.machine", "regretless.cli.solve"])
def test_ctrl_c_during_imports_is_quiet(module, program):
    code = f"""
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(SIGINT)
sys.meta_path.insert(0, Finder())
command("games")
"""
    done = program(code, PRELUDE.partition("import regretless as rl")[0])
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_a_signal_inside_generated_code_has_the_same_exit_code(tmp_path):
    code = "from regretless.support.stopping import as_command\nwith as_command():\n"
    (tmp_path / "module.py").write_text(f"{PRELUDE}{code}    exec('signal.raise_signal(SIGTERM)')\n")
    assert subprocess.run([sys.executable, "-m", "module"], cwd=tmp_path).returncode == 130
