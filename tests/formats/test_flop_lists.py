"""Lists and tables of flops, and the file of a batch."""

import re
import shutil
import warnings
from pathlib import Path

import pytest
from conftest import INPUTS

import regretless as rl
from regretless.formats.file_layout import stating
from regretless.poker.postflop.flops import weighted_flops

SPOT = {"oop": "AA,KQs", "ip": "JJ,A5s", "pot": 20, "stack": 15, "bets": "a", "iterations": 2}
FLAGS = [f"--{name}={value}" for name, value in SPOT.items()]


def read(flops, **layout):
    """The weights, and the warnings."""
    with warnings.catch_warnings(record=True) as caught, stating(**layout):
        warnings.simplefilter("always")
        weights = weighted_flops(INPUTS / flops if flops.startswith("flops-") else flops)
    return list(weights.values()), " ".join(str(one.message) for one in caught)


@pytest.mark.parametrize(
    ("flops", "weights"),
    [
        ("flops-freq.csv", [0.5, 3]),
        ("flops-title-comma.txt", [0.5, 3]),
        ("flops-pct.txt", [0.5, 0.25]),
        ("flops-title-rows.csv", [0.5, 1.25, 1200]),
        ("My flops, March\n\nAsKd7h 0.5\n9h8h2c 3", [0.5, 3]),
        ("Study plan, flops\nAsKd7h\n9h8h2c", [1, 1]),
        ("Flop weights, 2024\nboard,weight\nAsKd7h,0.5\n9h8h2c,3", [0.5, 3]),
        ("flop weight\nAsKd7h 0.5\n9h8h2c 3", [0.5, 3]),
        ("card1,card2,card3,weight\nAs,Kd,7h,0.5\n9h,8h,2c,3", [0.5, 3]),
        (",flop,prob\n0,AsKd7h,0.5\n1,9h8h2c,3", [0.5, 3]),
        ('"flop","weight"\n"1","AsKd7h",0.5\n"2","9h8h2c",3', [0.5, 3]),
        ("| Flop | Weight |\n|---|--:|\n| AsKd7h | 50% |\n| 9h8h2c | 3 |", [0.5, 3]),
        ("board texture,board,bet frequency,weight\ndry,AsKd7h,0.9,0.5\nwet,9h8h2c,0.2,3", [0.5, 3]),
        ("sep=;\nFlop;Freq.\nAsKd7h;0,5\n9h8h2c;1.200", [0.5, 1200]),
        ('flop,weight\nAsKd7h,"0,5"\n9h8h2c,3', [0.5, 3]),
        ("AsKd7h:1/2, 9h8h2c:1,200.5, 2c2d2h:12,5 %", [0.5, 1200.5, 0.125]),
        ("AsKd7h:0,5,9h8h2c:1.25,10h9c2d", [0.5, 1.25, 1]),
        ("AsKd7h:1.125\n9h8h2c:2", [1.125, 2]),
    ],
)
def test_clear_flops_are_read_without_a_warning(flops, weights):
    assert read(flops) == (weights, "")


@pytest.mark.parametrize(
    ("flops", "cause", "weights", "layout", "settled"),
    [
        (
            "flops-thousand.txt",
            "1,200 was read as 1.2, but could be 1200.*--decimal",
            [1.2, 24],
            {"decimal": "."},
            [1200, 24],
        ),
        ("flops-thousand.txt", "--decimal comma", [1.2, 24], {"decimal": ","}, [1.2, 24]),
        (
            "Flop;Gewicht\nAsKd7h;0,5\n9h8h2c;3",
            "--weight-column gewicht",
            [1, 1],
            {"weight_column": "Gewicht"},
            [0.5, 3],
        ),
        ("flop,ev\nAsKd7h,5\n9h8h2c,3", "'ev' was not read", [1, 1], {"weight_column": "none"}, [1, 1]),
        (
            "flop,bet frequency\nAsKd7h,0.5\n9h8h2c,1",
            "read as the weights",
            [0.5, 1],
            {"weight_column": "none"},
            [1, 1],
        ),
        ("flop,weight\nAsKd7h,1,5\n9h8h2c,3", "line 2 has more cells", [1, 3], None, None),
        ("flop,count,weight\nAsKd7h,4,0.5", "'count' was read as the", [4], {"weight_column": "weight"}, [0.5]),
        ("flop,weight,flop,weight\nAsKd7h,4,9h8h2c,3", "two columns are headed 'flop'", [4], None, None),
        ("ak7r\n9h8h2c", "line 1, 'ak7r', was skipped", [1], None, None),
        ("Ax Kx 7x\n9h8h2c", "was skipped as a title", [1], None, None),
        ("\u0410sXd7h:2\n9h8h2c", "was skipped as a title", [1], None, None),
        ("cards,ev\nAsKd7h,5\n9h8h2c,3", "under 'ev' were read as weights", [5, 3], None, None),
    ],
)
def test_a_doubt_is_named(flops, cause, weights, layout, settled):
    found, warned = read(flops)
    assert found == weights
    assert re.search(cause, warned)
    if layout:
        assert read(flops, **layout) == (settled, "")


@pytest.mark.parametrize(
    ("flops", "cause"),
    [
        ("AsKd7x\n9h8h2c", "Line 1"),
        ("AsKx7h:2\n9h8h2c", "Line 1"),
        ("AK7r\n9h8h2c", "Line 1"),
        ("Flops\nAsKd7h\nTotal", "Line 3"),
        ('flop,weight\nAsKd7h,"1,200"', "line 2.*--decimal"),
        ("flop,weight\n", "not a flop"),
        ("AsKd7h:1.2.3", "not a number"),
    ],
)
def test_a_mistake_is_not_taken_for_a_title(flops, cause):
    with pytest.raises(rl.Error, match=cause):
        read(flops)


def test_the_command_says_what_it_read(cli):
    Path("f.csv").write_bytes("flop;вес\nAsKd7h;0,5\n".encode("cp1251"))
    done = cli("batch", *FLAGS, "--flops", "f.csv", "--encoding", "cp1251", "--weight-column", "вес")
    assert done.err == "Read f.csv: 1 flop, weights in the column 'вес', decimal commas.\n"
    assert rl.batch(flops="f.csv", encoding="cp1251", weight_column="вес", **SPOT).rows[0]["weight"] == 0.5


def test_a_batch_goes_on_below_its_title(cli):
    first = rl.batch(flops="AsKd7h", out="f.csv", **SPOT).rows
    Path("f.csv").write_text(titled := f"My report,,\n,,\n{Path('f.csv').read_text()}")
    assert (
        "Read f.csv: 1 done, lines 1 to 2 skipped." in cli("batch", *FLAGS, "--flops=AsKd7h,9h8h2c", "--out=f.csv").err
    )
    again = rl.batch(flops="AsKd7h,9h8h2c", out="f.csv", **SPOT)
    assert (again.solved, again.rows[:1]) == (0, first)
    assert Path("f.csv").read_text().startswith(titled)


def test_a_batchs_edits_that_would_be_misread_are_named(cli):
    rl.batch(flops="AsKd7h", out="f.csv", **SPOT)
    heading, row = Path("f.csv").read_text().splitlines()
    Path("f.csv").write_text(f"{row}\n{heading}\n")
    cli("batch", *FLAGS, "--flops=AsKd7h", "--out=f.csv").refuses("line 1 is a flop's row")
    cells = dict(zip(heading.split(","), row.split(","), strict=True)) | {"equity_oop": "94.9"}
    Path("f.csv").write_text(f"{heading}\n{','.join(cells.values())}\n")
    assert "equity_oop is a share of 1" in cli("batch", *FLAGS, "--flops=AsKd7h", "--out=f.csv").err


def test_the_flops_decimal_mark_is_not_a_new_batchs(cli):
    Path("flops.csv").write_text("flop;weight\nAsKd7h;0,5\n")
    assert cli("batch", *FLAGS, "--flops=flops.csv", "--decimal=comma", "--chip=0.5", "--out=f.csv").code == 0
    assert Path("f.csv").read_text().splitlines()[1].startswith("AsKd7h,0.5,")


def test_a_titled_batch_of_another_spot_is_known_for_one(cli):
    shutil.copy(INPUTS / "batch-title-rows.csv", "f.csv")
    cli("batch", *FLAGS, "--stack=100", "--flops=AsKd7h", "--out=f.csv").refuses("line 4 was solved for another spot")
