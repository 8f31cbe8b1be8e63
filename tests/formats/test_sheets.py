"""Matrices and strategies, as spreadsheets save them."""

import itertools
from pathlib import Path

import pytest
from conftest import INPUTS
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl


def read_sheet(tmp_path, text, encoding="utf-8"):
    (tmp_path / "m.csv").write_bytes(text.encode(encoding))
    return rl.game(tmp_path / "m.csv").machine


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        ("1.5,-2\n0,1000", (0, 1), (0, 1)),
        ("\ufeff,L,R\r\nU,1.5,-2\r\nD,0,1000\r\n,,\r\n", "UD", "LR"),
        ("sep=;\nMy game;;\n\nA/B;L;R\nU;1,5;−2\nD;0;1.000", "UD", "LR"),
        ('L,R,\n3/2,(2),\n0,"$1,000.00",', (0, 1), "LR"),
        ("U\t1.5\t-2\nD\t0\t1e3", "UD", (0, 1)),
        ("U\t150%\t-200%\nD\t0%\t100000%", "UD", (0, 1)),
        (",1,2\n1, 1.5, -2\n2, 0, +1000", "12", "12"),
        (",,\n,L,L\n,1.5,-2\n,0,1000", (0, 1), ("L #1", "L #2")),
    ],
)
def test_a_matrix_as_spreadsheets_save_it(text, rows, columns, tmp_path):
    machine = read_sheet(tmp_path, text)
    assert machine.matrices.tolist() == [[[1.5, -2], [0, 1000]], [[-1.5, 2], [0, -1000]]]
    assert machine.labels == (tuple(rows), tuple(columns))


@pytest.mark.filterwarnings("ignore:.*not Unicode")
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_sheet_of_pairs_is_general_sum(encoding, tmp_path):
    machine = read_sheet(tmp_path, ',nié,avoué\nnié,"(3, 3)","0, 5"\navoué,"5,-1","(1,1)"', encoding)
    assert machine.matrices.tolist() == [[[3, 0], [5, 1]], [[3, 5], [-1, 1]]]
    assert machine.labels[0] == ("nié", "avoué")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no payoffs"),
        ("a,b\n", "no payoffs"),
        ("1,2\n3", "line 2, cell 2: expected a number, but found nothing"),
        ("1,x\n3,4", "line 1, cell 2"),
        ("x,2\n3,4", "cannot tell"),
        ("nan,2\n3,4", "line 1, cell 1"),
        ("me,1,2\nU,5,6\nD,7,8", "cannot tell"),
        ('"3,3","0,5"', "more than one way"),
        ("1.234;2", "more than one way"),
        ('1,"(1, 2)"', "expected a number"),
        (",L,R\nU,1,2\nD,3,4\nTotal,4,6", "'Total' looks like a summary"),
        ("1e999,0", "not within"),
    ],
)
def test_a_doubtful_sheet_is_refused(text, message, tmp_path):
    with pytest.raises(rl.Error, match=message):
        read_sheet(tmp_path, text)


@pytest.mark.parametrize(("game", "ending"), list(itertools.product(["leduc", "sticks"], ["csv", "json"])))
def test_strategies_go_out_and_come_back(game, ending, tmp_path):
    solution = rl.solve(game, iterations=20)
    rl.save_strategy(solution.strategy, tmp_path / f"s.{ending}")
    assert rl.exploitability(game, rl.load_strategy(tmp_path / f"s.{ending}")) == pytest.approx(solution.exploitability)


@given(st.lists(st.text(st.sampled_from("=+-@' ,;\"\tab\n"), max_size=4), min_size=1, max_size=3, unique=True))
def test_any_text_survives_csv(tmp_path, labels):
    strategy = rl.Strategy([{view: dict.fromkeys(labels, 1 / len(labels)) for view in labels}] * 2)
    rl.save_strategy(strategy, tmp_path / "s.csv")
    assert rl.load_strategy(tmp_path / "s.csv") == strategy


def test_a_strategy_typed_into_a_spreadsheet(cli):
    Path("s.csv").write_text("My plan;;\nAction;View;Probability\nb;K ;0,75\np;K;25%\n")
    assert rl.load_strategy("s.csv")["K"] == {"b": 0.75, "p": 0.25}
    assert cli("eval", "kuhn", "s.csv", "--json").json["unseen"] == 11
    Path("s.csv").write_text("view,action,probability\nK,b,1\nK,b,1\n")
    cli("eval", "kuhn", "s.csv").refuses("line 3", "twice")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        ",player,view,action,probability\n0,0,K,b,0.75\n1,0,K,p,0.25",
        '"view" "action" "probability"\n"1" "K" "b" 0.75\n"2" "K" "p" 0.25',
        "| view | action | probability |\n|---|---|---|\n| K | b | 3/4 |\n| K | p | 1/4 |",
        'view,action,probability,note\nK,b,"0,75",as in 1.5\nK,p,"0,25"',
        "One; two; three\nFour; five\nSix; seven\nEight; nine\nview,action,probability\nK,b,0.75\nK,p,0.25",
    ],
)
def test_a_strategy_as_other_programs_write_it(text, tmp_path):
    (tmp_path / "s.csv").write_text(text)
    assert rl.load_strategy(tmp_path / "s.csv")["K"] == {"b": 0.75, "p": 0.25}


def test_a_strategys_doubts_are_named(cli):
    Path("s.csv").write_text("view;action;probability\n# 1;b;1\nK;b;1,000\n")
    cli("show", "s.csv").refuses("line 3", "--decimal comma")
    shown = cli("show", "s.csv", "--decimal", "comma")
    assert "Read s.csv: 1 view of any player, decimal commas." in shown.err
    assert "--no-comments" in shown.err
    assert rl.load_strategy("s.csv", decimal=",", comments=False)["# 1"] == {"b": 1}


def test_players_count_from_0(cli):
    cli("eval", "kuhn", INPUTS / "strat-1based.csv").refuses("Players count from 0")
    cli("eval", "kuhn(players=3)", INPUTS / "strat-1based.csv").refuses("Players count from 0")
