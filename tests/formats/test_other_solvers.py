"""PioSolver's trees and TexasSolver's commands. Each amount expected here is worked out beside it."""

import json
import os
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from conftest import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import Range
from regretless.engines.vector.betting import Kind
from regretless.poker.postflop.solving import spot_game
from regretless.support.errors import FormatError, PathError

pytestmark = pytest.mark.filterwarnings("error::regretless.GameWarning")
PIO = "#Type#NoLimit\n#Range0#AA,33\n#Range1#KK\n#Board#{board}\n#Pot#{pot}\n#EffectiveStacks#{stack}\n"
TEXAS = "set_pot {pot}\nset_effective_stack {stack}\nset_board {board}\nset_range_oop AA,33\nset_range_ip KK\n"
FLOP, TURN, RIVER = "Js,9h,7d", "Js,9h,7d,4s", "Js,9h,7d,4s,2c"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(text, name="spot.txt"):
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def pio(*lines, board=RIVER, pot=100, stack=1000):
    """Its own lines are the 7th and on."""
    return PIO.format(board=board.replace(",", " "), pot=pot, stack=stack) + "\n".join(lines)


def texas(*lines, board=RIVER, pot=100, stack=1000):
    """Its own lines are the 6th and on."""
    return TEXAS.format(board=board, pot=pot, stack=stack) + "\n".join(lines)


def both(street, field, value):
    return f"#{street}Config.{field}#{value}\n#{street}ConfigIP.{field}#{value}"


def actions(game, *line):
    node = game.vector.root
    for action in line:
        node = node.children[action]
        node = node.children[""] if node.leads_on else node
    return ", ".join(node.children)


def longest_lines(game):
    """As Pio's add_line writes them: each mover's total for the hand, as far as a bet with no bet below it."""
    start = game.vector.root.put_in[0]

    def below(node, totals):
        while node.leads_on:
            node = node.children[""]
        for action, child in node.children.items() if node.kind is Kind.DECISION else ():
            line = (*totals, round(child.put_in[node.mover] - start))
            yield from list(below(child, line)) or [line] * (action not in ("check", "call", "fold"))

    return {"add_line " + " ".join(map(str, line)) for line in below(game.vector.root, ())}


def outside(name):
    path = Path(os.environ.get("REGRETLESS_OUTSIDE", "outside"), "trees", name)
    if not path.is_file():
        pytest.skip(f"{path} is absent")
    return path


def test_a_real_header_makes_the_very_lines_that_pio_made_of_it(saved):
    rows = (path := outside("25bbHU-2sizes.txt")).read_text().splitlines()
    theirs = {row.strip() for row in rows if row.startswith("add_line")}
    header = rl.game(saved("\n".join(row for row in rows if row.startswith("#"))))
    assert len(theirs) == 266
    assert longest_lines(header) == theirs
    assert rl.game(path).name == header.name
    script = rl.game(saved("\n".join(row for row in rows if not row.startswith("#"))))
    assert script.vector.betting.outline == header.vector.betting.outline
    assert np.allclose(script.vector.ranges, header.vector.ranges)


def test_the_two_real_files_of_one_spot_open_alike():
    ours = rl.game(outside("benchmark_piosolver.txt"))
    with pytest.warns(rl.GameWarning, match="--target-pct 0.3 --iterations 200 --threads 6"):
        theirs = rl.game(outside("benchmark_texassolver.txt"))
    assert np.array_equal(ours.vector.ranges, theirs.vector.ranges)
    assert actions(ours, "bet 10") == actions(theirs, "bet 10") == "fold, call, raise 25, all in 95"


@pytest.mark.parametrize("name", ["spot-pio.txt", "spot-texassolver.txt"])
def test_a_file_opens_wherever_a_spot_does(name, cli, saved):
    """With a bet of half the pot, 6 aces and 2 bluffs bet, and the caller is left indifferent: 8 / 12 of 60."""
    path = INPUTS / name
    assert rl.postflop(path, target_pct=0.01).ev[0] == pytest.approx(40, abs=0.02)
    assert "oop bet 30" in rl.plan_postflop(str(path), stack=300, bets="50%")["tree"]
    assert rl.game(saved(path.read_text(), "no suffix")).name == rl.game(path).name
    assert json.loads(cli("postflop", path, "--pot", 90, "--iterations", 9, "--json").out)["node"]["pot"] == 90
    assert cli("solve", path, "--iterations", 2).code == 0
    with pytest.warns(rl.GameWarning, match="no sizes for the flop"):
        assert rl.batch(path, "Kh8d5c", iterations=1).solved == 1


def test_a_solution_is_saved_and_refined_with_its_sizing(saved, tmp_path):
    path = saved(pio(both("River", "BetSize", "2e30"), both("River", "RaiseSize", "3x"), "#MergeSimilarBets#True"))
    rl.postflop(path, iterations=2, out=tmp_path / "run.rgl")
    loaded = rl.load_postflop(tmp_path / "run.rgl")
    assert loaded.node("bet 30, raise 90").solve(iterations=2).node().actions == ("fold", "call", "raise 210")


UNIFIED = ["#UseUnifiedRaiseAfterRaise#True", "#UnifiedRaiseAfterRaise#2x", "#UseUnifiedBetAfterRaise#True"]
TWO_STREETS = [both(street, field, 50) for street in ("Turn", "River") for field in ("BetSize", "RaiseSize")]
ADDING = ["#RiverConfig.AddAllin#True", "#RiverConfig.BetSize#50"]
SMALL = [both("River", "BetSize", 10), both("River", "RaiseSize", "3x")]


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        (pio("#RiverConfig.BetSize#25 75,2", pot=250), (), "check, bet 5, bet 62, bet 188"),  # 62.5 and 187.5
        (pio(*TWO_STREETS, board=TURN, pot=101), ("bet 50", "call"), "check, bet 100"),  # 150.5 in all
        (pio(*TWO_STREETS, board=TURN, pot=103), ("bet 52",), "fold, call, raise 156"),  # 155.5
        (pio(*TWO_STREETS, board=TURN, pot=105), ("bet 52",), "fold, call, raise 156"),  # 156.5
        (pio(*SMALL), ("bet 10", "raise 30"), "fold, call, raise 70"),  # 10 + 60
        (pio("#RiverConfig.BetSize#4e, 2e150 e75 20c", stack=4000), (), "check, bet 20, bet 75, bet 100, bet 150"),
        (pio("#RiverConfig.BetSize#e2000 allin 0"), (), "check, all in 1000"),
        (pio("#RiverConfig.BetSize#670 671", "#AllinThreshold#67"), (), "check, bet 670, all in 1000"),
        (pio(*ADDING, "#AddAllinOnlyIfLessThanThisTimesThePot#1000"), (), "check, bet 50"),
        (pio(*ADDING, "#AddAllinOnlyIfLessThanThisTimesThePot#1001"), (), "check, bet 50, all in 1000"),
        (pio(*ADDING, "#RiverConfigIP.AddAllin#True"), ("check",), "check"),
        (pio(*TWO_STREETS, "#RiverConfig.AddAllin#True", board=TURN), ("check", "bet 50", "call"), "check"),
        (pio(*TWO_STREETS, "#RiverConfig.DonkBetSize#9", board=TURN), ("check", "bet 50", "call"), "check, bet 18"),
        # 100 is 20 from 120, which is 10% of its pot of 200. 90 is then 30 from 120, and 16% of 190.
        (pio("#RiverConfig.BetSize#90 100 120", "#MergeSimilarBets#True"), (), "check, bet 90, bet 120"),
        (pio("#RiverConfig.BetSize#100 120", "#MergeSimilarBetsThreshold#12"), (), "check, bet 100, bet 120"),
        (pio(*SMALL, "#CapEnabled#True", r"#CapPerStreet#0\n0\n2"), ("bet 10",), "fold, call, all in 1000"),
        (pio(*SMALL, "#CapEnabled#True", r"#CapPerStreet#2\n2\n0"), ("bet 10",), "fold, call, raise 30"),
        (pio(*SMALL, "#CapEnabled#True", "#Cap#3"), ("bet 10", "raise 30"), "fold, call, all in 1000"),
        (pio(*SMALL, "#CapEnabled#True", "#Cap#1"), (), "check, all in 1000"),
        (pio(*TWO_STREETS, "#TurnConfigIP.Dont3bet#True", board=TURN), ("check", "bet 50", "raise 150"), "fold, call"),
        (pio(*TWO_STREETS, *UNIFIED, board=TURN), ("bet 50", "call", "bet 100"), "fold, call, raise 300"),
        (pio(*TWO_STREETS, *UNIFIED, board=TURN), ("bet 50", "raise 150"), "fold, call, raise 250"),
        (
            pio(*TWO_STREETS, *UNIFIED, "#UnifiedBetAfterRaise#10", board=TURN),
            ("bet 50", "raise 150", "call", "check", "bet 40"),
            "fold, call, raise 80",
        ),
        (pio(*SMALL, "#ForceOOPBet#True"), (), "bet 10"),
        (pio("#RiverConfigIP.BetSize#10", "#ForceIPBet#True"), ("check",), "bet 10"),
        (pio(*SMALL, r"#RemovedLines_2#Bet 10, Raise 3x\\0Check, Bet 10\\0"), ("bet 10",), "fold, call"),
        (pio(*SMALL, r"#ExtraLines_2#\\0Check, Bet 7c\\0Check, Bet 2e40"), ("check",), "check, bet 7, bet 10, bet 40"),
        (pio("#RiverConfig.BetSize#10 900", "#AllinThreshold#67", "#RemovedLines_2#Bet 900"), (), "check, bet 10"),
        (pio(both("River", "BetSize", "10 20"), "#RemovedLines#Bet, Fold"), ("bet 20",), "call"),
        (pio("add_line 0 30 90", "add_line 0 1000", "remove_line 0 30 0"), ("check", "bet 30"), "call, raise 90"),
        (pio("add_line 5", "clear_lines", "add_line 20 20 70", board=TURN), ("bet 20", "call"), "check, bet 50"),
        (texas("set_bet_sizes oop,river,bet,25,75", pot=250), (), "check, bet 63, bet 188"),
        (texas("set_bet_sizes oop,river,bet,33", pot=6.5, stack=97.5), (), "check, bet 2"),
        (texas("set_bet_sizes oop,river,bet,620,621"), (), "check, bet 620, all in 1000"),  # 620 + 50 is 67%
        (texas("set_bet_sizes oop,river,bet,950,951", "set_allin_threshold 1"), (), "check, bet 950, all in 1000"),
        (texas("set_bet_sizes oop,river,bet,10", "set_bet_sizes oop,river,bet,20,"), (), "check, bet 20"),
        (
            texas(
                "set_bet_sizes ip,turn,bet,50",
                "set_bet_sizes oop,river,bet,50",
                "set_bet_sizes oop,river,allin",
                board=TURN,
            ),
            ("check", "bet 50", "call"),
            "check, all in 950",
        ),
        (
            texas(
                "set_bet_sizes oop,river,bet,10",
                *(f"set_bet_sizes {p},river,raise,50" for p in ("ip", "oop")),
                stack=10**4,
            ),
            ("bet 10", "raise 70", "raise 190", "raise 430"),
            "fold, call",
        ),
        (
            texas("set_bet_sizes oop,river,bet,10", "set_bet_sizes ip,river,allin", "set_raise_limit 1"),
            ("bet 10",),
            "fold, call",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_each_rule_of_the_other_solvers(saved, text, line, expected):
    assert actions(rl.game(saved(text)), *line) == expected


def test_pio_rounds_the_total_for_the_hand_and_not_the_bet(saved):
    game = rl.game(saved(pio("#TurnConfig.BetSize#1c", "#RiverConfig.BetSize#50", board=TURN, pot=99)))
    assert actions(game, "bet 1", "call") == "check, bet 51"  # 1 + 50.5 goes up to 52


def test_the_new_options_need_no_file():
    spot = {"board": TURN, "oop": "AA", "ip": "KK", "pot": 100, "stack": 1000}
    game = rl.game("postflop", **spot, bets="50, 55; raised: 10", raises="3x", max_raises="raised: 1", merge="5%")
    assert actions(game) == "check, bet 55"
    assert actions(game, "bet 55", "raise 165") == "fold, call"
    assert actions(game, "bet 55", "raise 165", "call") == "check, bet 43"
    for options, message in ({"sizing": "gto"}, "Unknown sizing"), ({"merge": 12}, "merge must be a share"):
        with pytest.raises(rl.Error, match=message):
            rl.game("postflop", **spot, **options)


def test_lines_by_name_follow_another_pot(saved):
    path = saved(pio(both("River", "BetSize", "10 30"), "#RemovedLines_2#Bet 30", "#ExtraLines_2#Bet 55"))
    assert actions(spot_game(path, {"pot": 200})) == "check, bet 20, bet 110"


def test_rake_counts_only_where_it_is_enabled(saved):
    rake = "#Rake.Fraction#0,05", "#Rake.Cap#3"
    for lines, expected in (rake, 0), ((*rake, "#Rake.Enabled#True"), 3), (("build_tree", "set_rake 0.02 9"), 2):
        assert sum(rl.postflop(saved(pio(*lines)), iterations=1).ev) == pytest.approx(100 - expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pio("#ICM.Payouts#5", "#ICM.Enabled#True"), r"ICM.Enabled \(line 8\) is not used"),
        (pio("#MinimumBetsize#5"), r"MinimumBetsize \(line 7\) is not used"),
        (pio("#RiverConfig.BetSise#5", "#Novelty#False"), r"\(line 7\) is not .* mean 'RiverConfig.BetSize'\?$"),
        (pio("#FlopConfig.DonkBetSize#30", board=FLOP), r"DonkBetSize \(line 7\) is not used"),
        (pio("#ForceOOPBet#True"), r"ForceOOPBet \(line 7\) is not used"),
        (pio(*SMALL, "#ForceIPBet#True"), r"ForceIPBet \(line 11\) is read as no check behind"),
        (pio(*SMALL, "#RemovedLines_2#Bet 33"), r"\(line 11\) has 'Bet 33', which is left out"),
        (pio(*SMALL, "#ExtraLines#Bet 10, Raise 33"), "read as chips"),
        (pio(*SMALL, "#CapEnabled#True", "#CapMode#Limit"), r"CapMode \(line 12\)"),
        (pio("force_line 0 30", "go"), r"force_line \(line 7\), go \(line 8\) are not used"),
        (pio("build_tree", "set_board 2c2d2h"), r"set_board \(line 8\) is not used, since only the first"),
        (pio("set_pot 0 0 80"), r"set_pot \(line 7\) differs from the header"),
        (pio("#RiverConfig.BetSize#50", "add_line 40"), r"add_line \(line 8\) and the like make another tree"),
        ("My tree\n" + pio(), r"'My tree' \(line 1\) is not used"),
        (texas("set_accuracy 0.5", "dump_result a.json"), r"dump_result \(line 7\) are not used.*--target-pct 0.5"),
        (texas("build_tree", "set_pot 5"), r"set_pot \(line 7\) is not used"),
        (texas("start_solve", "set_board 2c,2d,2h"), r"set_board \(line 7\) is not used"),
        (texas("set_bet_size oop,river,bet,50"), r"\(line 6\) is not .* mean 'set_bet_sizes'"),
        (texas("set_bet_sizes ip,river,donk,50"), r"\(line 6\) is not used"),
        (texas("set_bet_sizes ip,river,raise,3x"), "300% of the pot"),
        (texas("set_bet_sizes ip,river,bet,0.75"), "only 0.75% of the pot"),
        (texas("set_allin_threshold 67"), r"\(line 6\) is above 1"),
        (texas("set_bet_sizes oop,river,bet,100", "set_bet_sizes ip,river,raise,25"), r"\(line 7\) .* minimum raise"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_what_is_not_honoured_is_named_with_its_line(saved, text, message):
    with pytest.warns(rl.GameWarning, match=message) as caught:
        rl.game(saved(text))
    assert len(caught) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pio(pot="lots"), "line 5, Pot: 'lots' is not a number"),
        (pio(stack=1.234), "line 6, EffectiveStacks: .* two decimals"),
        (pio(board="Js Js 2c"), "line 4, Board: "),
        (pio().replace("KK", "KZ"), "line 3, Range1: .*KZ"),
        (pio().replace("KK", "KK,\nQQ"), "line 4, 'QQ', is neither"),
        (pio().replace("NoLimit", "Limit"), "line 1, Type: only NoLimit"),
        (pio("#Pot#50"), "line 7, Pot: line 5 has given it another value"),
        (pio("#AllinThreshold 67"), "line 7, .* lacks the #"),
        (pio("#RiverConfig.BetSize#3x"), "line 7, RiverConfig.BetSize: .* multiple"),
        (pio("#RiverConfig.AddAllin#Maybe"), "line 7, .* neither True nor False"),
        (pio("#CapEnabled#True", "#CapPerStreet#3"), "line 8, .* three numbers"),
        (pio("#ExtraLines_2#Limp"), "line 7, .* 'limp' is not Check"),
        (pio("#RemovedLines_2#Check"), "line 7, .* no action"),
        (pio("add_line 50 60"), "line 7, add_line: '60' is below the minimum raise"),
        (pio("add_line 50 50 70"), "line 7, add_line: the betting is over"),
        (pio("add_line 50", "remove_line 50 0", "remove_line 50 50"), "line 9, remove_line: .* no action"),
        (pio("set_pot 5 10 0"), "line 7, set_pot: "),
        ("#PreflopConfiguration\n#PreflopRangeOOP#1 1", "line 1 belongs to a preflop tree"),
        (texas(pot=-1), "line 1, set_pot: "),
        (texas("set_bet_sizes oop,preflop,bet,50"), "line 6, set_bet_sizes: "),
        (texas("set_bet_sizes oop,river,bet,half"), "line 6, set_bet_sizes: 'half'"),
        (texas("QQ,JJ"), "line 6, 'QQ,JJ', is no command"),
        (texas().replace("set_pot 100", ""), "Missing: pot"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_fault_gets_its_line(saved, text, message):
    with pytest.raises(FormatError, match=f"Cannot read .*spot.txt: .*{message}"):
        rl.game(saved(text))


def test_other_files_are_refused_for_what_they_are(saved):
    for name, data, message in (
        ("range.txt", "AA,KK", "Cannot tell what .* PioSolver tree or TexasSolver"),
        ("empty.txt", "", "it is empty"),
        ("picture.png", b"\x89PNG\0\0\1", "Cannot tell what"),
        ("tree.cfr", pio(), "solved PioSolver tree"),
        ("long.txt", pio() + " " * 10**7, "at most 5 MB"),
    ):
        with pytest.raises(rl.Error, match=message):
            rl.postflop(saved(data, name))
    with pytest.raises(PathError, match="Did you mean"):
        rl.postflop(INPUTS / "spot-poi.txt")


@pytest.mark.parametrize(
    "text", [pio(*SMALL, stack=50), texas("set_bet_sizes oop,river,bet,10,20")], ids=["pio", "texas"]
)
def test_a_file_is_read_as_people_save_it(saved, text):
    def tree(form):
        return rl.game(saved(form)).vector.tree_key()

    for form in (
        text.replace("\n", "\r\n").encode("utf-16"),
        text.encode("utf-8-sig"),
        "# My spot\n\n" + text.replace("\n", "  \n\n\t"),
        text.replace("\n", " // as before\n"),
        text.replace(" ", "\xa0").replace(",", ", "),
        text.upper(),
    ):
        assert tree(form) == tree(text)


SIZES = st.lists(st.sampled_from(["33", "75", "150", "e", "3e60", "a"]), max_size=2).map(" ".join)


@settings(max_examples=20)
@given(SIZES, SIZES, SIZES, st.integers(7, 90), st.integers(10, 150))
def test_a_script_of_a_trees_own_lines_is_that_tree(saved, bets, raises, donks, pot, stack):
    sizes = [both(street, "BetSize", bets) + "\n" + both(street, "RaiseSize", raises) for street in ("Turn", "River")]
    header = pio(*sizes, f"#RiverConfig.DonkBetSize#{donks}", "#AllinThreshold#67", board=TURN, pot=pot, stack=stack)
    game = rl.game(saved(header))
    lines = sorted(longest_lines(game))
    weights = " ".join(map(str, Range("AA,33").weights))
    assert rl.game(saved("\n".join([header, f"set_range OOP {weights}", *lines]))).name == game.name
    assert rl.game(saved(pio(*lines, board=TURN, pot=pot, stack=stack))).vector.tree_key() == game.vector.tree_key()


@settings(max_examples=100)
@given(st.data(), st.sampled_from([*"#,\n -0.:", "", "1e99", "nan", "\\0", "a", "3x"]))
def test_a_damaged_file_opens_or_is_refused(saved, data, piece):
    edited = pio(*SMALL, "#ExtraLines_2#Bet 7c, Raise 50", "#Cap#2", "#CapEnabled#1", "add_line 0 10 30", stack=40)
    text = data.draw(st.sampled_from([edited, texas("set_bet_sizes oop,river,bet,50", "set_accuracy 0.5")]))
    place = data.draw(st.integers(0, len(text)))
    with warnings.catch_warnings(), suppress(rl.Error):
        warnings.simplefilter("ignore", rl.GameWarning)
        assert rl.game(saved(text[:place] + piece + text[place + 1 :])).vector.root.children
