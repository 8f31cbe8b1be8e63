"""Labels stay text wherever they go, and output stays readable in any encoding."""

import io
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import INPUTS
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl
from regretless.support.printing import as_markup, printable

GAME = INPUTS / "escape-labels.efg"
VIEW, ACTION = "\x1b[31mV[/]", "\x1b[31ma"


def stays_text(shown, label):
    return "\x1b" not in shown and label.replace("\x1b", r"\x1b") in shown


@pytest.mark.parametrize(
    "command",
    [
        ["solve", GAME],
        ["show", "run.rgl"],
        ["show", "run.rgl", "--counters"],
        ["play", GAME],
        ["play", GAME, "--strategy", "run.rgl"],
    ],
)
def test_in_a_terminal(cli, monkeypatch, command):
    rl.solve(GAME, "results", iterations=100, out="run.rgl")
    monkeypatch.setattr(sys, "stdin", io.StringIO("nonsense\n1\n1\n"))
    done = cli(*command)
    assert done.code == 0
    assert stays_text(done.out + done.err, ACTION)


def test_in_pythons_tables_and_errors():
    trainer = rl.trainer(GAME, "results")
    solution = trainer.run(100)
    assert ACTION in solution.strategy[VIEW]
    assert stays_text(str(solution.strategy), VIEW)
    assert stays_text(str(trainer.table()), VIEW)
    with pytest.raises(rl.Error) as refusal:
        rl.value(GAME, {VIEW: {"other": 1}})
    assert stays_text(str(refusal.value), VIEW)


def test_in_a_plot(cli):
    pytest.importorskip("matplotlib")
    Path("matrix.csv").write_text(f",$x^$,<b>\n{ACTION},1,-1\n]]>--,-1,1\n")
    assert cli("solve", "matrix.csv", "--algorithm", "regret-matching", "--iterations", 9, "--plot", "a.svg").code == 0
    rl.plot({ACTION: rl.solve(GAME, "cfr", iterations=9, history=True)}, "b.svg")
    for name in ("a.svg", "b.svg"):
        ElementTree.parse(name)
        assert stays_text(Path(name).read_text(encoding="utf-8"), ACTION)


def test_a_file_keeps_every_character(cli):
    for form in ("csv", "json"):
        rl.save_strategy(rl.solve(GAME).strategy, f"strategy.{form}")
        assert ACTION in rl.load_strategy(f"strategy.{form}")[VIEW]


@given(st.text(st.characters(max_codepoint=0x2100) | st.sampled_from("\ud800\ufffe\uffff")))
def test_any_label_is_one_line_of_text(label):
    assert len(f"a{printable(label)}a".splitlines()) == 1
    assert (ElementTree.fromstring(f"<p>{as_markup(label)}</p>").text or "") == printable(label)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
@pytest.mark.parametrize("command", [["pushfold"], ["solve", INPUTS / "matrix-savetxt.csv"], ["solve", "--help"]])
def test_output_in_a_narrow_encoding(encoding, command):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, "-m", "regretless", *command], env=environment, capture_output=True)
    assert done.returncode == 0
    assert done.stdout
    assert "\\" not in (done.stdout + done.stderr).decode(encoding).replace(str(command[-1]), "")
