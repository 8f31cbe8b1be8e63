import csv
import io
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import regretless as rl
from regretless.formats.strategy_writing import to_csv


def test_solve_prints_a_strategy_a_value_and_an_exploitability(cli):
    result = cli("solve", "toy_poker")
    assert (result.code, result.err) == (0, "")
    assert "Acr 0.0% 0.0% 100.0%" in [" ".join(line.split()) for line in result.out.splitlines()]
    assert "-0.02777" in result.out
    assert "Exploitability" in result.out


@pytest.mark.parametrize("count", ["1e3", "1_000", "1,000", "1000"])
def test_solve_as_json(cli, count):
    data = cli("solve", "kuhn", "--algorithm", "cfr+", "--iterations", count, "--json").json
    assert (data["game"], data["algorithm"], data["iterations"], data["infosets"]) == ("kuhn", "cfr+", 1000, 12)
    assert data["value"][0] == pytest.approx(-1 / 18, abs=2 * data["exploitability"])
    assert data["seconds"] > 0


def test_results_prints_its_table(cli):
    out = cli("solve", "toy_poker(ranks=K)", "--algorithm", "results", "--iterations", "1e6", "--out", "t.rgl").out
    table = cli("show", "t.rgl", "--counters").out
    assert table in out
    assert "K/" in table or "M/" in table


def test_save_show_eval_and_resume(cli):
    solved = cli("solve", "leduc", "--iterations", 50, "--out", "run.rgl", "--json").json
    shown = cli("show", "run.rgl", "--format", "json")
    assert sum(map(len, shown.json["players"])) == 936
    Path("run.json").write_text(shown.out)
    for file in ("run.rgl", "run.json"):
        assert cli("eval", "leduc", file, "--json").json["exploitability"] == pytest.approx(solved["exploitability"])
    rows = list(csv.DictReader(io.StringIO(cli("show", "run.rgl", "--format", "csv").out)))
    assert sum(float(row["probability"]) for row in rows) == pytest.approx(936)
    assert "and 463 more views" in cli("show", "run.rgl", "--limit", 5).out
    resumed = cli("solve", "leduc", "--resume", "run.rgl", "--iterations", 50, "--json").json
    assert resumed["exploitability"] == rl.solve("leduc", iterations=100).exploitability
    cli("solve", "kuhn", "--resume", "run.rgl").refuses("another game")
    cli("solve", "leduc", "--resume", "run.rgl", "--algorithm", "cfr").refuses("cannot go on with cfr")
    cli("solve", "leduc", "--resume", "run.rgl", "--option", "gamma=1").refuses("gamma")


def test_eval_uniform(cli):
    assert cli("eval", "kuhn", "uniform", "--json").json["exploitability"] == pytest.approx(11 / 24)
    assert "0.458" in cli("eval", "kuhn", "uniform").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_eval_reads_json_as_editors_save_it(cli, encoding):
    Path("s.json").write_bytes(json.dumps({"K": {"b": 1}}, indent=1).replace("\n", "\r\n").encode(encoding))
    assert cli("eval", "kuhn", "s.json", "--json").json["unseen"] == 11


@pytest.mark.parametrize(
    ("text", "message"),
    [('{"K": {"b": 1}, "K": {"p": 1}}', "twice"), ('{"K": ', "line 1"), ("3", "list"), ('{"K": {"b": 2}}', "'K'")],
)
def test_eval_refuses_wrong_json(cli, text, message):
    Path("s.json").write_text(text)
    cli("eval", "kuhn", "s.json").refuses("s.json", message)


def test_games(cli):
    assert "toy_poker(ranks='QKA', raises=2)" in cli("games").out
    assert "leduc" in [game["name"] for game in cli("games", "--json").json["games"]]


def test_compare_ranks_and_plots(cli):
    arguments = ["compare", "kuhn", "--algorithms", "results, dcfr(alpha=2, gamma=3)", "--seconds", 0.05]
    assert cli(*arguments, "--plot", "race.svg").out.splitlines()[1].startswith("dcfr(alpha=2, gamma=3)")
    assert "exploitability" in Path("race.svg").read_text()
    assert [one["algorithm"] for one in cli(*arguments, "--json").json["results"]] == ["results", "dcfr"]


def test_solve_plots(cli):
    assert cli("solve", "kuhn", "--iterations", 100, "--plot", "kuhn.png").code == 0
    assert Path("kuhn.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_extra_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    cli("solve", "kuhn", "--plot", "kuhn.png").refuses('pip install ".[plot]"')


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve khun", "Did you mean 'kuhn'"),
        ("solve kuhn --algorithm cfr++", "Did you mean 'cfr+'"),
        ("solve kuhn --itrations 5", "--iterations"),
        ("solve kuhn --iterations 0", "iterations must be"),
        ("solve kuhn --iterations 1e999999", "iterations must be"),
        ("solve kuhn --iterations many", "not a number"),
        ("solve kuhn --seconds -1", "seconds must be"),
        ("solve kuhn --target nan", "target must be"),
        ("solve kuhn --option gamma", "NAME=VALUE"),
        ("solve kuhn --option seed=1", "Unknown"),
        ("solve kuhn --seconds 999 --out strategy.json", "is not text"),
        ("solve kuhn --checkpoint 5", "--out"),
        ("solve kuhn --seconds 999 --out nowhere/run.rgl", "no folder"),
        ("solve kuhn --seconds 999 --plot picture.txt", ".png"),
        ("solve kuhn --resume absent.rgl", "Cannot read absent.rgl"),
        ("solve liars_dice(dice=3) --algorithm cfr --option form=tree", "nodes"),
        ("show .", "Cannot read"),
        ("compare kuhn --algorithms cfr,nothing --seconds 999", "Unknown algorithm"),
        ("compare kuhn --algorithms , --seconds 1", "at least one"),
    ],
)
def test_bad_input_exits_2(cli, arguments, message):
    cli(*arguments.split()).refuses(message)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_saves_and_prints(tmp_path):
    arguments = "solve leduc --algorithm cfr --seconds 100 --out run.rgl --checkpoint 0.1 --json"
    with subprocess.Popen(
        [sys.executable, "-m", "regretless", *arguments.split()],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (tmp_path / "run.rgl").exists():
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        data = json.loads(process.stdout.read())
    assert (process.returncode, data["stopped_by"]) == (130, "interrupt")
    assert rl.load(tmp_path / "run.rgl").iterations == data["iterations"]


def test_csv_cells_cannot_be_formulas():
    assert to_csv(rl.Strategy([{"=1+1": {"@x": 1}}])).splitlines()[1] == '0,"\'=1+1","\'@x",1.0'
