"""Reading, saving and playing a postflop solution, from Python and from the command line."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

import regretless as rl
from regretless.cards import Range, equity

SPOT = {"board": "Td9d6h", "oop": "JJ+,AKs,87s:0.0003", "ip": "TT-88,AQ:0.5", "pot": 100, "stack": 200}
FLAGS = [part for name, value in (SPOT | {"board": "Td9d6hQc"}).items() for part in (f"--{name}", value)]
LINES = ["", "check", "check, bet 66, call", "check, bet 66, call, Kh", "x, x, 2s, b", "b, a, c", "x, x, 2c, b, f"]


@pytest.fixture(scope="module")
def solution():
    return rl.postflop(**SPOT, iterations=15)


def column(node, name, by="range", player=None):
    return node.table(by, player).columns[name]


@pytest.mark.parametrize("line", [*LINES, "x, x, Kh, x, x, Ks, bet"])
def test_figures_add_up(solution, line):
    node = solution.node(line)
    ev, share = ([column(node, name, player=player)[0] for player in ("oop", "IP")] for name in ("ev", "equity"))
    assert (sum(ev), sum(share)) == pytest.approx((node.pot, 1), rel=1e-4)
    assert share[0] == pytest.approx(
        equity(*(weights / weights.max() for weights in node.weights), node.board)[0], abs=1e-5
    )
    if node.player is not None:
        assert (node.strategy * node.action_ev).sum(axis=0) == pytest.approx(
            node.ev[node.player], abs=1e-3, nan_ok=True
        )
        for action, shares in zip(node.actions, node.strategy, strict=True):
            expected = np.nan_to_num(shares) * node.weights[node.player]
            assert node.then(action).weights[node.player] == pytest.approx(expected)


def test_the_start_is_the_whole_solution(solution):
    node = solution.node()
    assert (column(node, "ev")[0], column(node, "equity")[0]) == pytest.approx((solution.ev[0], solution.equity[0]))
    assert node.weights[1] == pytest.approx(Range(SPOT["ip"]).without("Td9d6h").weights)
    assert solution.node("x, b").action_ev[0][node.weights[0] > 0] == pytest.approx(0, abs=1e-3)  # a fold


def test_a_view_is_the_node_in_any_suit(solution):
    for card in ("2c", "2s"):
        node, hand = solution.node(f"check, check, {card}"), Range("AcKc").weights.argmax()
        assert list(solution.strategy[f"AcKc, check, check, {card}"].values()) == node.strategy[:, hand].tolist()


def test_blocked_hands_go_and_light_ones_stay(solution):
    node = solution.node("check, check, Kh")
    counts = dict(zip(node.table().hands, column(node, "combinations", "class"), strict=True))
    assert (counts["AKs"], counts["87s"]) == (3, 4)
    assert {"AsKs", "8h7h"} <= set(node.table("combination").hands) - {"AhKh"}
    assert "AhKh" not in node.table("combos").hands


@pytest.mark.parametrize("line", ["Check / BET 66% / c / K♥", "x, b66, call,kh,", ["check", "bet", "call", "Kh"]])
def test_lines_as_people_type_them(solution, line):
    assert solution.node(line).line == "check, bet 66, call, Kh"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check, bet 70", "After 'check', 'bet 70' is not in the tree. The actions there are: check, bet 66."),
        ("Kh", "At the start"),
        ("check, check, bet", "comes one card"),
        ("check, check, Td", "on the board already"),
        ("bet, fold, Kh", "the hand is over"),
        (7, "A line is text"),
    ],
)
def test_lines_that_are_not_there(solution, line, message):
    with pytest.raises(rl.Error, match=message):
        solution.node(line)


def test_tables_as_csv_and_json(solution):
    table = solution.node("check").table("combination")
    from_csv = list(csv.DictReader(io.StringIO(table.to_csv()), quoting=csv.QUOTE_NONNUMERIC))
    assert from_csv == json.loads(table.to_json()) == table.rows()
    assert list(from_csv[0]) == [
        "hand",
        "combinations",
        "weight",
        "equity",
        "ev",
        "check",
        "bet 66",
        "ev check",
        "ev bet 66",
    ]


@pytest.mark.parametrize(("streets", "kept"), [(None, 7), ("turn", 7), ("flop", 3)])
def test_saving(solution, streets, kept, tmp_path):
    solution.save(tmp_path / "spot.rgl", streets)
    solution.save(tmp_path / "all.rgl")
    opened = rl.load_postflop(tmp_path / "spot.rgl")
    assert (opened.ev, opened.iterations) == (solution.ev, 15)
    assert opened.exploitability_pct == pytest.approx(solution.exploitability_pct)
    for line in LINES[:kept]:
        assert opened.node(line).ev == pytest.approx(solution.node(line).ev, abs=1e-3, nan_ok=True)
    with pytest.raises(rl.Error, match="early streets|without the regrets"):
        rl.load(tmp_path / "spot.rgl")
    if streets:
        assert (tmp_path / "spot.rgl").stat().st_size < (tmp_path / "all.rgl").stat().st_size / 10
        assert "solved on demand" in opened.node("x, x, 2c, x, x, 3c").notes[1]
        opened.save(tmp_path / "less.rgl", "flop")
        assert rl.load_postflop(tmp_path / "less.rgl").node().ev == pytest.approx(
            opened.node().ev, abs=1e-3, nan_ok=True
        )
    else:
        assert opened.strategy == solution.strategy


def test_locks_are_saved_and_lines_that_no_hand_takes_are_empty(tmp_path):
    locks = {"": "check", "check": {"TT": {"bet": 1 / 3, "check": 2 / 3}}}
    rl.postflop(**SPOT | {"board": "Td9d6hQc2s"}, locks=locks, bits=16).save(tmp_path / "locked.rgl")
    opened = rl.load_postflop(tmp_path / "locked.rgl")
    assert {row["hand"]: row["bet 66"] for row in opened.node("check").table().rows()}["TT"] == pytest.approx(1 / 3)
    assert opened.node("bet").table(player="oop").rows() == []
    assert {row["ev"] for row in opened.node("bet").table().rows()} == {None}
    assert "AQs" in str(opened.node("bet").table())
    opened.save_report(tmp_path / "locked.html")


def test_the_command_solves_saves_and_browses(cli):
    solved = cli("postflop", *FLAGS, "--bets", "50%", "--raises", "a", "--bits", 16, "--out", "s.rgl", "--json").json
    assert solved["exploitability_pct"] <= 0.1
    assert (sum(solved["ev"]), sum(solved["equity"])) == pytest.approx((100, 1))
    opened = cli("postflop", "s.rgl", "--line", "check, bet 50", "--by", "combination", "--json").json
    assert (opened["ev"], opened["node"]["actions"]) == (solved["ev"], ["fold", "call", "all in 200"])
    assert "ip to act" in cli("postflop", "s.rgl", "--line", "check").out
    assert cli("postflop", "s.rgl", "--format", "csv", "--player", "ip").out.startswith('"hand"')
    assert cli("postflop", "s.rgl", "--lock", "bet | fold", "--json").json["ev"][0] > 99.8
    assert cli("postflop", "s.rgl", "--best-response", "oop", "--json").json["ev"][0] > solved["ev"][0]
    assert cli("eval", "postflop", "s.rgl", "--json").json["exploitability_pct"] == pytest.approx(
        solved["exploitability_pct"]
    )
    assert (
        cli("solve", "postflop", "--resume", "s.rgl", "--iterations", 1, "--json").json["iterations"]
        == solved["iterations"] + 1
    )
    assert cli("postflop", "s.rgl", "--out", "t.rgl", "--streets", "turn").code == 0
    assert "The river was not saved. It was solved on demand" in cli("postflop", "t.rgl", "--line", "x, x, 2c").out


def test_playing_against_a_solution(cli, monkeypatch):
    cli("postflop", *FLAGS, "--iterations", 5, "--out", "s.rgl")
    monkeypatch.setattr("builtins.input", lambda prompt: "call" if "call" in prompt else "check")
    for arguments in (["s.rgl"], ["postflop", "--strategy", "s.rgl"]):
        shown = cli("play", *arguments, "--games", 6, "--seed", 1).out
        assert shown.count("You get") == 6
        assert "The board is Td 9d 6h Qc. The pot is 100." in shown
        assert "The river: " in shown


def test_a_toml_file_and_a_dry_run(cli):
    Path("range.txt").write_text("KK\r\n", "utf-16")
    Path("spot.toml").write_text(
        'board = "Js 9h 7d 4s"\noop = "AA,33"\nip = "QQ"\npot =\xa0"60"\nstack = 30\nmax-raises = 0\n'
        '[bets]\nturn.oop = ["25%"]\nriver.ip = "a"\n[locks]\n"bet 15" = { call = 0.5, fold = 0.5 }\n',
        "utf-8",
    )
    assert cli("postflop", "spot.toml", "--ip", "range.txt", "--whole-tree").out.splitlines()[4:12] == [
        "[turn, pot 60]",
        "oop check",
        "  ip check [river, pot 60]",
        "    oop check",
        "      ip check [showdown, pot 60]",
        "      ip all in 30",
        "        oop fold",
        "        oop call [showdown, pot 120]",
    ]
    needed = cli("postflop", "spot.toml", "--dry-run", "--json").json["bytes"]
    for bits in (16, 32):
        assert needed[str(bits)] == sum(a.nbytes for a in rl.trainer("spot.toml", bits=bits)._engine.arrays().values())
    assert rl.postflop("spot.toml").node("bet").table("range").columns["call"] == pytest.approx([0.5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--board", "Td9d6h"], "Missing: oop, ip, pot, stack"),
        ([*FLAGS, "--line", "raise"], "The actions there are"),
        ([*FLAGS, "--by", "colour"], "Unknown grouping"),
        ([*FLAGS, "--player", "btn"], "Unknown player"),
        ([*FLAGS, "--streets", "turn"], "needs --out"),
        ([*FLAGS, "--streets", "flop", "--out", "s.rgl"], "has no flop to save"),
        ([*FLAGS, "--report", "page.pdf"], "must end in .html"),
        ([*FLAGS, "--target-pct", "0"], "above 0"),
        ([*FLAGS, "--algorithm", "outcome"], "dcfr"),
        (["bad.toml"], "line 1"),
        (["none.toml"], "Cannot read none.toml"),
        (["kuhn.rgl"], "not a postflop solution"),
    ],
)
def test_bad_commands(cli, arguments, message):
    Path("bad.toml").write_text("board = Td9d6h")
    rl.solve("kuhn", iterations=1, out="kuhn.rgl")
    cli("postflop", *arguments).refuses(message)
