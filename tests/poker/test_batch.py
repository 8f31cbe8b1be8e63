"""One spot on many flops, without a cluster."""

import csv
import itertools

import numpy as np
import pytest

import regretless as rl
from regretless import cards
from regretless.poker.postflop import batching
from regretless.poker.postflop.flops import flop_text, weighted_flops

SPOT = {"oop": "AA,KQs", "ip": "JJ,A5s", "pot": 20, "stack": 15, "bets": "a", "iterations": 5}
FLAGS = [f"--{name}={value}" for name, value in SPOT.items()]


def rows_in(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_row_is_what_postflop_gives(tmp_path):
    (row,) = rl.batch(flops=["7h kd As"], out=tmp_path / "f.csv", **SPOT).rows
    alone = rl.postflop(board="AsKd7h", **SPOT)
    assert (row["flop"], row["ev_oop"], row["exploitability_pct"]) == ("AsKd7h", alone.ev[0], alone.exploitability_pct)
    assert row["equity_ip"] == pytest.approx(cards.equity(SPOT["oop"], SPOT["ip"], "AsKd7h")[1], abs=1e-6)
    assert row["check"] + row["all in 15"] == pytest.approx(1)
    assert rl.batch(flops="AsKd7h", out=tmp_path / "f.csv", **SPOT).rows == [row]


def test_matchups_count_the_deals():
    (row,) = rl.batch(flops="AsKd7h", **SPOT).rows
    hands = [cards.HANDS[cards.Range(SPOT[name]).without("AsKd7h").weights > 0].tolist() for name in ("oop", "ip")]
    assert row["matchups"] == sum(len({*one, *other}) == 4 for one, other in itertools.product(*hands))


def test_the_mean_over_all_flops_is_the_equity_before_them(monkeypatch):
    def equity_alone(common, flop):
        share = cards.equity("AA", "KK", flop_text(flop))[0]
        return dict.fromkeys(["ev_oop", "ev_ip", "equity_oop", "equity_ip", "check", "all in 15"], share)

    monkeypatch.setattr(batching, "solve_flop", equity_alone)
    result = rl.batch(**SPOT | {"oop": "AA", "ip": "KK"})
    assert (len(result.rows), sum(row["weight"] for row in result.rows)) == (1755, 22100)
    assert result.mean["equity_oop"] == pytest.approx(cards.equity("AA", "KK")[0], abs=1e-9)


def test_it_skips_what_is_done_also_after_ctrl_c(cli, tmp_path, monkeypatch):
    solve, solved = batching.solve_flop, []

    def until_the_third(common, flop):
        solved.append(flop_text(flop))
        if len(solved) == 3:
            raise KeyboardInterrupt
        return solve(common, flop)

    monkeypatch.setattr(batching, "solve_flop", until_the_third)
    command = ["batch", "--flops", "AsKd7h,AhAdAc,9h8h2c,Th6d3c", "--out", "f.csv", *FLAGS]
    stopped = cli(*command)
    assert (stopped.code, len(rows_in(tmp_path / "f.csv"))) == (130, 2)
    assert "Solved: 2, left: 2." in stopped.out
    assert "Solved: 2, already done: 2." in cli(*command).out
    assert cli(*command, "--json").json["solved"] == 0
    assert solved == ["AsKd7h", "AhAdAc", "9h8h2c", "9h8h2c", "Th6d3c"]


def test_a_flop_that_leaves_no_deal_has_an_empty_row(tmp_path):
    for _ in range(2):
        result = rl.batch(flops="AhAdAc,9h8h2c", out=tmp_path / "f.csv", **SPOT | {"oop": "AA"})
        assert (result.rows[0]["matchups"], result.rows[0]["ev_oop"]) == (0, None)
        assert result.mean["ev_oop"] == pytest.approx(result.rows[1]["ev_oop"])


def test_a_file_saved_by_a_spreadsheet_keeps_what_was_added(tmp_path):
    path = tmp_path / "f.csv"
    first = rl.batch(flops="AsKd7h", out=path, **SPOT).rows
    header, row = path.read_text().replace(",", ";").replace(".", ",").splitlines()
    edited = f"note;;{header}\nmy façade;;{row}\n"
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-16"))
    both = rl.batch(flops="AsKd7h 9h8h2c:0.5", out=path, **SPOT)
    assert (both.solved, both.rows[:1]) == (1, first)
    assert path.read_text(encoding="utf-8-sig").startswith(edited)
    assert rl.batch(flops="AsKd7h 9h8h2c:0.5", out=path, **SPOT).rows == both.rows


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pot": 21}, "another spot"),
        ({"ip": "JJ"}, "another spot"),
        ({"iterations": 6}, "other limits"),
        ({"bets": "50%"}, "no column 'bet 10'"),
        ({"flops": "AsKd7h:2"}, "the weight 1, not 2"),
    ],
)
def test_rows_of_another_batch_are_not_mixed_in(tmp_path, change, cause):
    rl.batch(flops="AsKd7h", out=tmp_path / "f.csv", **SPOT)
    before = (tmp_path / "f.csv").read_bytes()
    with pytest.raises(rl.Error, match=cause):
        rl.batch(**{"flops": "AsKd7h", "out": tmp_path / "f.csv"} | SPOT | change)
    assert (tmp_path / "f.csv").read_bytes() == before


@pytest.mark.parametrize("lock", ["root | KsQs | check", "check, check, 2c | check"])
def test_a_lock_on_one_suit_cannot_stand_for_all(lock):
    with pytest.raises(rl.Error, match="suits alike, and a lock"):
        rl.batch(locks=[lock], **SPOT)


def test_a_spot_in_toml_needs_no_board(cli, tmp_path):
    (tmp_path / "spot.toml").write_text('oop = "KQs, AA"\nip = "JJ,A5s"\npot = 20\nstack = 15\nbets = "a"\n')
    (tmp_path / "flops.txt").write_text("AsKd7h\n")
    assert cli("batch", "spot.toml", "--flops", "flops.txt", "--iterations", 5, "--out", "f.csv", "--json").json[
        "solved"
    ]
    assert not rl.batch(flops="AsKd7h", out="f.csv", **SPOT).solved


@pytest.mark.parametrize(
    "flops",
    [
        "AsKd7h:0.5,9h8h2c",
        "as kd 7h: .5  9♥8♥2♣",
        "# Pio\nAsKd7h:0.5\n\n9h8h2c:1.0 # wet\n",
        'Flop,Weight\n"AsKd7h","0.5"\n9h8h2c,1',
        "note,weight,flop\ndry,0.5,AsKd7h\n,1,9h8h2c",
        "board;weight\nAsKd7h;0,5\n9h8h2c;1",
        "[As, Kd, 7h]\t0.5\n[9h, 8h, 2c]",
        ["AsKd7h:0.5", np.array([30, 26, 0])],
        {"7hKdAs": 0.5, ("9h", "8h", "2c"): 1},
    ],
)
def test_flops_as_people_list_them(flops):
    assert {flop_text(flop): weight for flop, weight in weighted_flops(flops).items()} == {"AsKd7h": 0.5, "9h8h2c": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--flops", "AsKd7hQc"], "not a flop"),
        (["--flops", "AsKd7h\nAsKd"], "Line 2"),
        (["--flops", "AsAs7h"], "As is there twice"),
        (["--flops", "AsKd7h,7hKdAs"], "listed twice"),
        (["--flops", "AsKd7h:0"], "weight of AsKd7h"),
        (["--flops", "AsKd7h:-1"], "not a flop"),
        (["--flops", "AsKd7h,#DIV/0!"], "not a flop"),
        (["--flops", "flop,weight\nAsKd7h,\n9h8h2c,2"], "Line 2 of the flops: a row needs"),
        (["--flops", " "], "empty"),
        (["--flops", "none.txt"], "Cannot read"),
        (["--flops", "AsAdAh", "--oop", "AA"], "No deal is possible"),
        (["--out", "f.csv", "--ip", "AsKs"], "treat all suits alike, and ip"),
        (["--flops", "AsKd7h", "--out", "mine.csv"], "not written by a batch"),
        (["--flops", "AsKd7h", "--out", "f.xlsx"], ".csv"),
        ([], "need --out"),
    ],
)
def test_bad_input(cli, tmp_path, arguments, cause):
    (tmp_path / "mine.csv").write_text("name,age\nAda,36\n")
    cli("batch", *FLAGS, *arguments).refuses(cause)
