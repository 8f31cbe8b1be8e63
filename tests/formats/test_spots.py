"""Spots as people write them: in TOML, with ranges in files, and with numbers that could mean something else."""

import shutil
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from conftest import INPUTS
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import Range

pytestmark = pytest.mark.filterwarnings("error::regretless.GameWarning")
SPOT = {"board": "Td9d6hQc2s", "oop": "AA", "ip": "KK", "pot": 100, "stack": 300}
TOML = 'board = "Td9d6hQc2s"\noop = "AA"\nip = "KK"\npot = 100\nstack = 300\n'


def spot(**options):
    return rl.game("postflop", **SPOT | options)


def bets(game):
    return list(game.vector.root.children)[1:]


def oop_of(game):
    return Range(game.vector.ranges[0])


def test_a_decimal_comma_in_a_size_gets_a_warning():
    for read in (rl.game, lambda path: rl.postflop(path, iterations=1).game):
        with pytest.warns(rl.GameWarning, match="'37,5%' is read as two sizes") as told:
            assert bets(read(INPUTS / "spot-comma.toml")) == ["bet 5", "bet 37"]
        assert len(told) == 1


@pytest.mark.parametrize("sizes", ["66,7", "66,67", "12,5; ip: 50", "25%, 62,5 %", "12,500c", "12 500c", "25,37,5"])
@pytest.mark.parametrize("name", ["bets", "raises"])
def test_other_numbers_that_a_comma_splits(name, sizes):
    with pytest.warns(rl.GameWarning, match=f"In {name}, .* is read as two sizes"):
        spot(**{name: sizes}, max_raises=1)


@pytest.mark.parametrize(
    "sizes", ["33,75", "33,75,150", "25,50,75%", "37%,5%", "37, 5%", "37.5%,75%", "50,2e", [37, 5]]
)
def test_plain_lists_get_none(sizes):
    assert len(bets(spot(bets=sizes, max_raises=0))) > 1


@pytest.mark.parametrize(
    "options",
    [
        {"raises": "2,5x"},
        {"bets": "1,200c"},
        {"bets": "33,3"},
        {"pot": "5,5"},
        {"rake": "2,5%"},
        {"locks": "bet 6,6 | fold"},
    ],
)
def test_a_refusal_names_the_comma(options):
    with pytest.raises(rl.Error, match="decimal (point|mark is a point)"):
        spot(**options)


def test_numbers_as_text():
    written = spot(pot="1,200", stack="$3 000", rake="5 %", rake_cap="1_0", locks="bet 792 | call=0,25; fold=75%")
    assert (written.vector.pot, written.vector.stakes.rake, written.vector.stakes.rake_cap) == (1200, 0.05, 10)
    assert written.options["locks"] == (("bet 792", "any", (("call", 0.25), ("fold", 0.75))),)
    node = rl.postflop(written, bets="100%", locks=(), iterations=1).node("check,bet 1,200,call")
    assert node.line == "check, bet 1200, call"


def test_a_lock_on_each_line():
    locks = ["root | AA | check", "check, bet | call=1/3, fold=2/3"]
    assert spot(locks="\n".join(locks) + "\n").options == spot(locks=locks).options


def test_sizes_that_whole_chips_merge():
    with pytest.warns(rl.GameWarning, match="25%, 33%, 40% all become 2.*--chip 0.01"):
        assert bets(rl.game(INPUTS / "spot-bb.toml")) == ["bet 2"]
    trees = [bets(rl.postflop(INPUTS / "spot-bb.toml", chip=chip, iterations=1).game) for chip in (1, 0.5, 0.01)]
    assert trees == [["bet 2"], ["bet 1.5", "bet 2", "bet 2.5"], ["bet 1.5", "bet 1.98", "bet 2.4"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pot": 6, "bets": "25%"}, "25% becomes 2, which is 33%"),
        ({"pot": 2, "bets": "10%"}, "10% becomes 1"),
        ({"bets": "1.5c"}, "1.5c becomes 2"),
        ({"pot": 4, "bets": "50%", "raises": "2.2x, 2.1x"}, "2.2x, 2.1x all become"),
        ({"pot": 0.06, "stack": 1, "bets": "25%, 33%"}, "Use larger amounts"),
    ],
)
def test_other_sizes_that_rounding_moves_far(options, message):
    with pytest.warns(rl.GameWarning, match=message):
        spot(**options, max_raises=1)


@given(st.sampled_from(["0.01", "0.25", "1", "5"]), st.integers(100, 20_000), st.integers(5, 150))
def test_a_bet_is_the_nearest_multiple_of_the_chip(chip, cents, percent):
    solution = rl.postflop(spot(pot=cents / 100, stack=1000, bets=percent, raises="a", chip=chip), iterations=1)
    exact, chip = Fraction(cents * percent, 10_000), Fraction(chip)
    amount = Fraction(solution.node(f"bet {percent}%").line.split()[1]) if exact > chip / 2 else chip
    assert bets(solution.game) == [f"bet {float(amount):g}"]
    assert amount % chip == 0
    assert -chip / 2 < amount - exact <= chip / 2 or amount == chip


def test_the_chip_is_saved_only_where_it_is_set(tmp_path):
    assert "chip" not in spot().options
    rl.postflop(INPUTS / "spot-bb.toml", chip=0.5, iterations=1, out=tmp_path / "spot.rgl")
    assert bets(rl.load_postflop(tmp_path / "spot.rgl").game) == ["bet 1.5", "bet 2", "bet 2.5"]
    for chip in (0, 0.001, 301, "fine"):
        with pytest.raises(rl.Error, match="chip"):
            spot(chip=chip)


def test_the_commands_take_a_chip(cli):
    assert "oop bet 1.98\n" in cli("postflop", INPUTS / "spot-bb.toml", "--chip", 0.01, "--dry-run").out


def test_a_spots_range_file_is_beside_it(cli):
    path = INPUTS / "spot-rangefile.toml"
    assert oop_of(rl.game(path)) == oop_of(rl.postflop(path, iterations=1).game) == Range("AA,QQ:0.5").without("Qc")
    assert cli("postflop", path, "--json", "--iterations", 1).json["node"]["ranges"][0]["weight"] == 7.5

    shutil.copy(path, "alone.toml")
    cli("postflop", "alone.toml").refuses("range-later.txt")
    assert cli("postflop", "alone.toml", "--oop", "AA", "--iterations", 1).code == 0


def test_a_range_file_wherever_a_range_goes(cli):
    for name in ("btn.rng", "btn", "KK"):
        shutil.copy(INPUTS / "range-monker.rng", name)
    for name in ("btn.rng", "btn", "@KK", Path("KK")):
        assert oop_of(spot(oop=name)).combinations == 8
        assert cli("equity", name if name != Path("KK") else "@KK", "QQ", "--json").json["combinations"] == [8, 6]
    assert oop_of(spot(oop="KK", ip="AA")) == Range("KK")
    (row,) = rl.batch(flops="Td9d6h", oop="btn.rng", ip="QQ", pot=100, stack=50, iterations=1).rows
    assert row["matchups"] == 8 * 6


def test_a_saved_spot_needs_no_range_file(cli):
    Path("btn.txt").write_text("AA,QQ:0.5")
    with pytest.raises(rl.Error, match="is an input"):
        rl.postflop(**SPOT | {"oop": "btn.txt"}, out="btn.txt")
    rl.postflop(**SPOT | {"oop": "btn.txt"}, out="spot.rgl")
    Path("btn.txt").unlink()
    assert oop_of(rl.load_postflop("spot.rgl").game).combinations == 7.5


@pytest.mark.parametrize("encoding", ["cp1251", "cp932"])
def test_files_in_a_named_encoding(cli, encoding):
    Path("Баттон.txt").write_text("# Баттон\r\nAA,QQ", encoding)
    Path("spot.toml").write_text(TOML.replace("AA", "Баттон.txt"), encoding)
    assert oop_of(rl.postflop("spot.toml", encoding=encoding, iterations=1).game).combinations == 9
    assert cli("postflop", "spot.toml", "--encoding", encoding, "--dry-run").code == 0
    assert cli("equity", "Баттон.txt", "KK", "--encoding", encoding, "--json").json["combinations"] == [12, 6]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rake_cap = 2,5", "decimal point"),
        ("bets = \u201c50%\u201d", "curly"),
        ("bets = 50%", "text quoted"),
        ('oop = "C:\\Users\\me\\btn.txt"', "single quotes"),
        ('oop = "ranges\\btn.txt"', "single quotes"),
        ('oop = "notes.txt"', "notes.txt: 'Button' is not a hand"),
    ],
)
def test_a_refused_file_has_its_cause(cli, line, cause):
    Path("notes.txt").write_text("Button")
    Path("spot.toml").write_text(TOML.replace('oop = "AA"\n', "") + line + "\n")
    cli("postflop", "spot.toml").refuses(cause)


def in_openspiels_order(hands):
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]
    cards = {frozenset(hand): weight for hand, weight in zip(rl.cards.HANDS.tolist(), hands.weights, strict=True)}
    return [float(cards[frozenset(rl.cards.parse_cards(hand))]) for hand in combinations(deck, 2)]


def test_weights_on_the_board_get_a_warning_until_the_order_is_named(cli):
    meant = Range("22+,A2s+:0.5,KTo+").without(SPOT["board"])
    listed = in_openspiels_order(meant)
    Path("oop.txt").write_text(" ".join(map(str, listed)))
    for hands in (listed, "oop.txt"):
        with pytest.warns(rl.GameWarning, match="cards of the board Td9d6hQc2s. In OpenSpiel's order, none"):
            as_pio = oop_of(spot(oop=hands))
        assert as_pio == oop_of(spot(oop=hands, hand_order="pio")) != meant
        assert oop_of(spot(oop=hands, hand_order="openspiel")) == meant

    Path("spot.toml").write_text(TOML.replace("AA", "oop.txt") + 'hand_order = "openspiel"')
    assert oop_of(rl.game("spot.toml")) == meant
    share, command = rl.cards.equity(meant, "KK", SPOT["board"]), ["equity", "oop.txt", "KK", "--board", SPOT["board"]]
    assert cli(*command, "--hand-order", "openspiel", "--json").json["equity"] == list(share)
    with pytest.raises(rl.GameWarning, match="--hand-order"):
        cli(*command)
    with pytest.warns(rl.GameWarning, match="cards of the board"):
        rl.cards.equity(listed, "KK", SPOT["board"])


def test_whole_classes_show_the_order():
    hands = Range("22+,A2s+:0.5,KTo+")
    assert oop_of(spot(oop=hands.weights)) == hands.without(SPOT["board"])
    with pytest.warns(rl.GameWarning, match="treat the suits differently"):
        rl.batch(flops="Td9d6h", oop=in_openspiels_order(hands), ip="AA", pot=100, stack=9, iterations=1)


@pytest.mark.parametrize(
    "text",
    [
        "AA, // the range\nAKs:0.5",
        "hand,weight\nAA,1\nAKs,0.5",
        "Button opens\n\nWeight;Combo;EV\n1;AA;3,5\n0,5;AKs;-1",
        "hand\tfrequency (%)\taction\nAA\t100\traise\nAKs\t50\tcall",
        "| Hand | Weight |\n|---|---|\n| AA | 100% | \n| AKs | 1/2 |",
    ],
)
def test_a_range_as_a_table(text, tmp_path):
    (tmp_path / "r.csv").write_text(text)
    assert oop_of(spot(oop=tmp_path / "r.csv")) == Range("AA,AKs:0.5").without(SPOT["board"])


@pytest.mark.parametrize(
    ("text", "cause"), [("hand,weight\nAA,75\nKK,55", "'AA:75' must be from 0 to 1"), ("hand,weight\nAA,", "line 2")]
)
def test_a_range_tables_weights_are_never_hands(text, cause, tmp_path):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(rl.Error, match=cause):
        spot(oop=tmp_path / "r.csv")


def test_a_nodes_combinations_are_a_range_file(cli):
    solution = rl.postflop(**SPOT | {"oop": "AA,87s,43s"}, iterations=5, out="s.rgl")
    line = ["--line", "bet 66", "--player", "oop"]
    Path("r.csv").write_text(cli("postflop", "s.rgl", *line, "--by", "combination", "--format", "csv").out)
    rows = solution.node("bet 66").table("combination", "oop").rows()
    assert oop_of(spot(oop="r.csv")) == Range(",".join(f"{row['hand']}:{row['weight']}" for row in rows))
