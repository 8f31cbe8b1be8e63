"""Once through each library that we stand on. These run on every wheel, and against the lowest versions."""

import io
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest
from conftest import Outcome
from served import served

import regretless as rl
from regretless.cli import app
from regretless.support import cache


def needs(module):
    return pytest.mark.skipif(find_spec(module) is None, reason=f"{module} is not installed")


@pytest.fixture
def command(tmp_path):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "regretless", *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run


@pytest.mark.parametrize("name", [entry.name for entry in app.registered_commands])
def test_help(name, cli):
    shown = cli(name, "--help")
    assert (shown.code, shown.err) == (0, "")
    assert f"Usage: regretless {name}" in shown.out


def test_mistakes_on_the_command_line(command):
    command("solve").refuses("Missing argument")
    command("solve", "kuhn", "--iterations", "many").refuses("many")
    command("slove").refuses("No such command")


def test_a_run_is_saved_resumed_and_shown(command):
    assert "Exploitability" in command("solve", "kuhn", "--iterations", 5, "--out", "run.rgl").out
    resumed = command("solve", "kuhn", "--resume", "run.rgl", "--iterations", 5, "--out", "run.rgl", "--json")
    assert resumed.json["iterations"] == 10
    assert "Kpb" in command("show", "run.rgl").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_decoded(encoding, cli, tmp_path):
    (tmp_path / "game.csv").write_text(",thé,café\nété,2,-1\nhiver,-1,1\n", encoding=encoding)
    assert "café" in cli("solve", "game.csv").out


def test_a_spot_is_read_from_toml(cli, tmp_path):
    (tmp_path / "spot.toml").write_text('board = "Td9d6hQc2s"\noop = "AA"\nip = "KK"\npot = 60\nstack = 90\n')
    assert cli("solve", "spot.toml", "--iterations", 1, "--json").json["iterations"] == 1


def test_the_cache_is_in_the_systems_own_folder(monkeypatch):
    monkeypatch.delenv(cache.VARIABLE)
    assert cache.folder().is_absolute()
    assert cache.folder().name == "regretless"


def test_a_terminal_gets_a_progress_bar(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    rl.solve("kuhn", "cfr", iterations=10, progress=True)
    assert "cfr" in terminal.getvalue()


@needs("scipy")
def test_the_linear_program(cli):
    assert cli("solve", "kuhn", "--algorithm", "lp", "--json").json["value"][0] == pytest.approx(-1 / 18)


@needs("matplotlib")
def test_a_plot(command, tmp_path):
    plotted = command("solve", "kuhn", "--iterations", 20, "--plot", "kuhn.png")
    assert (plotted.code, plotted.err) == (0, "")
    assert (tmp_path / "kuhn.png").read_bytes().startswith(b"\x89PNG")


@needs("uvicorn")
def test_the_web_app(tmp_path):
    with served("kuhn") as app:
        assert app.finished()["sitting"]["menu"] == ["check", "bet"]
        assert b"<title>kuhn" in app.request("GET", "/").body
        assert app.request("GET", "/", query="").status == 403
        assert rl.load(app.download("bot", tmp_path / "bot.rgl")).iterations


@needs("distributed")
def test_a_cluster(command):
    trained = command("solve", "kuhn", "--algorithm", "outcome", "--iterations", 1000, "--cluster", "local:1", "--json")
    assert trained.json["iterations"] == 1000
