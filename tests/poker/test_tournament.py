import json
import pickle
import runpy
import signal
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import LEARNERS

import regretless as rl
from regretless.cards import CLASSES, Range

QUICK = {"iterations": 30}


@pytest.fixture(scope="module")
def three():
    return rl.tournament([15, 5, 9], [50, 30, 20], ante=0.125, threads=2)


@pytest.fixture(scope="module")
def six():
    return rl.tournament([12, 20, 7, 15, 9, 11], big_blind_ante=1, **QUICK)


def frequencies(result):
    return [100 * decision.frequency for decision in result.decisions]


@pytest.mark.parametrize(
    ("prizes", "ranges", "values"),
    [
        (None, [35.1, 62.8, 23.2, 29.7, 45.7, 19.3], [0.268, -0.059, -0.209]),
        ([50, 30, 20], [31.9, 66.2, 8.7, 12.1, 29.1, 1.8], [34.09, 33.13, 32.79]),
    ],
)
def test_three_equal_stacks(prizes, ranges, values):
    result = rl.tournament([7.5] * 3, prizes, threads=2)
    assert frequencies(result) == pytest.approx(ranges, abs=2)
    assert result.value == pytest.approx(values, abs=0.012)
    assert sum(result.value) == pytest.approx(100 if prizes else 0, abs=1e-9)
    assert result.stopped_by == "target"
    assert max(high for _, high in result.gain_intervals) < 0.002


def test_three_unequal_stacks(three):
    assert [(one.seat, one.all_in) for one in three.decisions] == [
        *[(0, []), (1, []), (1, [0])],
        *[(2, [0]), (2, [1]), (2, [0, 1])],
    ]
    assert frequencies(three) == pytest.approx([64.0, 71.0, 19.9, 16.0, 59.4, 25.7], abs=2)
    assert three.value == pytest.approx([39.39, 27.75, 32.86], abs=0.012)
    assert three.exploitability == pytest.approx(np.mean(three.gains))
    assert "no guarantee of an equilibrium" in str(three)


def test_nine_players_count_the_folded_cards():
    """With those ignored, the last three would be 37.9, 47.2 and 77.3."""
    result = rl.tournament([7.5] * 9, ante=0.1, iterations=110, threads=2)
    first_in = [100 * result.decision(seat).frequency for seat in ("UTG", "HJ", "CO", "BTN", "SB")]
    assert first_in == pytest.approx([17.3, 29.9, 32.8, 41.3, 69.3], abs=3)
    assert len(result.decisions) == 510
    for decision in (one for one in result.decisions if len(one.all_in) in (2, 3, 4)):
        assert decision.hands["KK"] == 1
        assert decision.hands["72o"] == 0


@pytest.mark.parametrize(("stack", "ante"), [(10, 0), (3, 0.125), (17.3, 0.1)])
def test_two_equal_stacks_are_the_exact_push_fold(stack, ante):
    ours, theirs = rl.tournament([stack, stack], ante=ante), rl.push_fold(stack, ante, target=1e-8)
    shove, call = ours.decisions
    assert (ours.exact, ours.deals, ours.notes) == (True, 0, ())
    assert ours.value == pytest.approx([theirs.value, -theirs.value], abs=1e-6)
    assert ours.exploitability < 1e-6
    assert (shove.frequency, call.frequency) == pytest.approx((theirs.shove, theirs.call), abs=1e-3)
    assert shove.gains == pytest.approx(theirs.shove_gains, abs=2e-3)
    assert call.gains == pytest.approx(theirs.call_gains, abs=2e-3)


def test_gains_are_those_of_the_exact_best_responses():
    rough = rl.tournament([10, 10], iterations=3)
    names = {"SB first in": "SB", "BB vs SB": "BB"}
    same = {f"{names[view[: view.index(':')]]}:{view.split()[-1]}": mix for view, mix in rough.strategy.items()}
    assert rough.exploitability == pytest.approx(rl.exploitability("push_fold", same))
    assert rough.exploitability > 0.001


def test_heads_up_prizes_only_rescale_the_chips():
    money, chips = rl.tournament([10, 30], [70, 30]), rl.tournament([10, 30])
    assert money.exact
    assert money.value[0] == pytest.approx(30 + 40 * (10 + chips.value[0]) / 40, abs=1e-5)
    assert not rl.tournament([10, 30], [70, 30], field=[20], **QUICK).exact


def test_chips_and_blinds_are_big_blinds():
    chips = rl.tournament([2400, 1600, 4000], [2, 1], ante=25, field=[1000], blinds=(100, 200), **QUICK)
    blinds = rl.tournament([12, 8, 20], [2, 1], ante=0.125, field=[5], **QUICK)
    assert (chips.stacks, chips.value, chips.decisions) == (blinds.stacks, blinds.value, blinds.decisions)


def test_threads_change_nothing_and_a_seed_does(six):
    again, other = (
        rl.tournament([12, 20, 7, 15, 9, 11], big_blind_ante=1, **QUICK, **one) for one in ({"threads": 3}, {"seed": 1})
    )
    assert (again.value, again.gains, again.decisions) == (six.value, six.gains, six.decisions)
    assert other.value != six.value


def test_risk_premiums(three, six):
    now, won, lost = rl.icm([15, 5, 9], [50, 30, 20])[2], rl.icm([6, 5, 18], [50, 30, 20])[2], 20
    assert three.risk_premiums[2][0] == pytest.approx((now - lost) / (won - lost) - 0.5)
    assert three.risk_premiums[2][2] is None
    assert {premium for row in six.risk_premiums for premium in row} == {0, None}


def test_a_bounty_widens_the_calls_of_those_who_cover_it(three):
    hunted = rl.tournament([15, 5, 9], [50, 30, 20], ante=0.125, bounties=[0, 20, 0], **QUICK)
    assert hunted.decision("BB vs SB").frequency > three.decision("BB vs SB").frequency + 0.2
    assert hunted.risk_premiums[2][1] < 0
    assert sum(hunted.value) == pytest.approx(120)


@pytest.mark.parametrize(
    ("stacks", "names"),
    [([10, 0.5, 10], ["BTN first in", "BB vs BTN, SB"]), ([10, 0.8], ["SB first in"]), ([0.2, 3], [])],
)
def test_short_blinds(stacks, names, tmp_path):
    result = rl.tournament(stacks, **QUICK)
    assert [decision.name for decision in result.decisions] == names
    assert sum(result.value) == pytest.approx(0, abs=1e-9)
    assert "Could gain" in str(result)
    result.save_chart(tmp_path / "chart.svg")
    assert len(result.strategy) == 169 * len(names)


def test_the_rest_is_solved_around_a_lock():
    result = rl.tournament([7.5] * 3, locks={"BB": "15%", "BB vs BTN, SB": "none"}, iterations=60)
    assert [one.locked for one in result.decisions] == [False] * 3 + [True] * 3
    assert result.decision("BB vs SB").range == result.decision(2, [0]).range == Range("15%")
    assert result.decision("BB", ["SB", "BTN"]).frequency == 0
    assert result.decision("SB").frequency == 1
    assert result.lock_costs[:2] == [0, 0]
    assert result.lock_costs[2] > 0.2
    assert max(result.gains) < 0.002
    assert "Locks cost" in str(result)
    assert "no seat that keeps to the locks can" in str(result)
    assert "keeps to the locks" in result._repr_svg_()


def test_a_decision_that_play_never_gets_to_is_marked():
    result = rl.tournament([10] * 3, locks="BTN | none", iterations=5)
    assert [one.name for one in result.decisions if not one.reach] == ["SB vs BTN", "BB vs BTN", "BB vs BTN, SB"]
    assert str(result).count("(out of play)") == result._repr_svg_().count("(out of play)") == 3


def test_out_of_play_the_ranges_are_still_solved():
    """If the first seat's folds tell nothing, the others play the table without it."""
    result = rl.tournament([7.5] * 4, locks="CO | any", iterations=150, threads=2)
    names = ["BTN", "SB", "SB vs BTN", "BB vs BTN", "BB vs SB", "BB vs BTN, SB"]
    assert not any(result.decision(name).reach for name in names)
    shares = [100 * result.decision(name).frequency for name in names]
    assert shares == pytest.approx([35.1, 62.8, 23.2, 29.7, 45.7, 19.3], abs=2.5)


@pytest.mark.parametrize("prize", [1e-3, 1, 100, 5e6])
def test_gains_fit_their_cells_whatever_the_prizes(prize):
    call = rl.tournament([10, 10], [prize]).decisions[1]
    figures = [cell.figure for cell in call._charts()[0].cells]
    step = float(call._caption().partition("in units of ")[2].rstrip(".") or 1)
    assert max(map(len, figures)) <= 5
    assert float(figures[0]) * step == pytest.approx(call.gains["AA"], rel=0.01)


def test_a_seat_that_is_all_in_from_the_ante_need_not_be_named():
    result = rl.tournament([0.1, 12, 8, 9, 10], ante=0.125, iterations=3)
    assert result.decision("BTN").all_in == result.decision("BTN first in").all_in == [0]
    assert result.decision("BB vs CO") is result.decision("BB vs HJ, CO")
    assert result._repr_svg_().count('font-size="15"') == 3
    assert "BB vs HJ, CO " in str(result)


def test_a_lock_heads_up_gets_the_exact_best_response():
    result = rl.tournament([10, 10], locks="big blind calls: 22+, A2+, KQo:0.5")
    calls = {f"BB:{name}": {"call": share, "fold": 1 - share} for name, share in result.decisions[1].hands.items()}
    assert result.value[0] == pytest.approx(rl.best_response("push_fold", calls, 0).value)
    assert result.decisions[1].hands["KQo"] == 0.5


@pytest.mark.parametrize(
    ("locks", "message"),
    [
        ("BB 15%", "a bar and a range"),
        ({"CO": "15%"}, "'co' is not a seat"),
        ({"SB vs BB": "15%"}, "BB does not act before SB"),
        ({"BB first in": "15%"}, "no decision"),
        ({(2, (5,)): "15%"}, "from 0 to 2"),
        ({"BB": "AhKh"}, "suits of AKs"),
        ("BB | 15", "is '15%'"),
        ({"BB": "lots"}, "not a hand"),
        ({None: "15%"}, "Name decisions"),
        (5, "locks must be"),
    ],
)
def test_bad_locks(locks, message):
    with pytest.raises(rl.Error, match=message):
        rl.tournament([10] * 3, locks=locks)


@pytest.mark.parametrize(
    "name",
    ["BB vs UTG, BTN", "bb v. btn+lj", "Big Blind calls the button and UTG", "5 vs 0/3", "seat 5  against UTG & BU"],
)
def test_names_of_a_decision(six, name):
    assert six.decision(name) is six.decision(5, [0, 3])


def test_a_name_for_several_decisions_is_refused(six):
    assert six.decision("CO") is six.decision("co shoves") is six.decision(2)
    for name in ("BB", "CO calls", "first in"):
        with pytest.raises(rl.Error, match="Choose one"):
            six.decision(name)


def test_a_decision_is_also_its_json(three):
    decision = three.decision("BB vs BTN")
    data = json.loads(json.dumps(dict(decision)))
    assert (data["seat"], data["all_in"], data["hands"]["AA"], list(data["gains"])) == (2, [0], 1, list(CLASSES))
    assert Range(data["range"]).combinations / 1326 == pytest.approx(decision["frequency"], abs=1e-3)
    assert all((gain > 0) == (decision.hands[name] > 0.5) for name, gain in decision.gains.items() if abs(gain) > 0.1)
    with pytest.raises(rl.Error, match=r"hands\['AA'\]"):
        assert "AA" in decision
    assert pickle.loads(pickle.dumps(three)).decisions == three.decisions


def test_charts(three, six, tmp_path):
    def titles(svg):
        return [one.text for one in ElementTree.fromstring(svg).iter() if one.get("font-size") == "15"]

    assert len(titles(three._repr_svg_())) == 6
    assert [title.split()[0] for title in titles(six._repr_svg_())] == ["UTG", "HJ", "CO", "BTN", "SB"]
    assert titles(six.decision("SB vs CO")._repr_svg_()) == [f"SB vs CO calls {six.decision(4, [2]).frequency:.1%}"]
    six.save_chart(tmp_path / "bb.svg", ["BB", "BB vs SB"])
    assert len(titles((tmp_path / "bb.svg").read_text())) == 31
    assert "Risk premium" in three._repr_html_()


def test_notes():
    result = rl.tournament([30, 40, 5], [50, 30, 20, 10], target=1e-9, iterations=2)
    assert sum(result.value) == pytest.approx(100)
    for words in ("4 prizes for 3 players", "before the target of 1e-09", "above 25 big blinds"):
        assert words in " ".join(result.notes)
    assert "nothing is at stake" in str(rl.tournament([10, 10], [1, 1]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stacks": [5000, 3000]}, "shortest stack is 3000"),
        ({"stacks": [12, 8], "blinds": (100, 200)}, "largest stack is 0.06"),
        ({"stacks": [2400, 1600], "blinds": (100, 200), "big_blind_ante": 1}, "ante is 0.005"),
        ({"stacks": [12, 8], "ante": 12.5}, "ante is 12.5"),
        ({"stacks": [12, 8], "prizes": [1], "field": [25000]}, "field average"),
    ],
)
def test_amounts_in_another_unit_get_a_warning(options, message):
    with pytest.warns(rl.GameWarning, match=message):
        rl.tournament(**options, iterations=1)


def test_a_target_stops_it_early():
    result = rl.tournament([10] * 3, target=0.02)
    assert (result.stopped_by, result.iterations) == ("target", 25)
    assert max(high for _, high in result.gain_intervals) <= 0.02


def test_ctrl_c_gives_a_measured_answer():
    (timer := threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])).start()
    try:
        result = rl.tournament([10] * 3, seconds=100)
    finally:
        timer.cancel()
    assert result.stopped_by == "interrupt"
    assert result.deals > 0
    assert "interrupted" in str(result)


def test_a_match_plays_the_same_game(three):
    match = rl.match(three.game, [three.strategy, "uniform"], games=30_000)
    assert match.mean[0] > 100 / 3 + 0.3
    balance = rl.balance(three.game, three.strategy, games=200_000)
    assert balance.value == pytest.approx(three.value, abs=0.04)


@pytest.mark.parametrize("algorithm", [name for name in LEARNERS if name != "regret-matching"])
def test_learners_learn_it(algorithm, monkeypatch):
    monkeypatch.setattr("regretless.poker.tournament.runs._DEALS_A_SEAT", 30_000)
    learned = rl.solve("tournament", algorithm, iterations=200_000).strategy
    before, after = (rl.tournament([10] * 3, strategy=one) for one in ("uniform", learned))
    assert after.exploitability < 0.75 * before.exploitability
    assert (after.iterations, after.stopped_by) == (0, "nothing")


def test_an_exported_bot_plays_the_ranges(three, tmp_path):
    rl.save_bot(three.strategy, tmp_path / "bot.py")
    choose = runpy.run_path(str(tmp_path / "bot.py"))["choose"]
    assert [choose(2, f"BB vs BTN: {hand}", ["fold", "call"]) for hand in ("QQ", "T5o")] == ["call", "fold"]


def test_exact_methods_point_to_the_solver():
    with pytest.raises(rl.Error, match=r"rl\.tournament"):
        rl.exploitability("tournament", "uniform")
    assert "rl.tournament" in str(rl.solve("tournament", iterations=10))


def test_a_function_is_measured_and_another_games_strategy_is_refused(six):
    maniac = rl.tournament([10, 10], strategy=lambda player, view, actions: actions[1])
    assert maniac.value == pytest.approx([0, 0], abs=1e-9)
    assert min(maniac.gains) > 0.1
    with pytest.raises(rl.Error, match="for 6 players"):
        rl.tournament([10, 10], strategy=six.strategy)
    with pytest.raises(rl.Error, match="only measured"):
        rl.tournament([10, 10], strategy="uniform", seconds=1)


def test_the_drill_deals_the_decision_and_scores_it(three, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda _: "fold")
    answers = three.drill("BB vs BTN, SB", hands="QQ+, 72o", games=12, seed=1)
    gains = three.decision("BB vs BTN, SB").gains
    assert {one["decision"] for one in answers} == {"BB vs BTN, SB"}
    for one in answers:
        name = "72o" if one["hand"][0] == "7" else one["hand"][0] * 2
        assert (one["gain"], one["loss"]) == (gains[name], max(gains[name], 0))
    right, out = sum(not one["loss"] for one in answers), capsys.readouterr().out
    assert 0 < right < 12
    assert f"Score: {right} of 12 right" in out
    assert out.count("BTN shoves with 15.\nSB calls with 5.") == out.count("Showdown: BTN") == 12
    assert "Your worst decisions" in out
    assert out.count(f"Before the hand it was {rl.icm([15, 5, 9], [50, 30, 20])[2]:.6g}") == 12
    assert out.count("You are the BB.") == out.count("You have 7.875 big blinds.") == 12


def test_the_drill_skips_seats_without_a_decision(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "All in")
    result = rl.tournament([10, 0.5, 10], **QUICK)
    assert [one["action"] for one in result.drill(games=4)] == ["shove", "call"] * 2
    with pytest.raises(rl.Error, match="no decision"):
        result.drill(seat="SB")
    assert len(rl.tournament([10, 10], locks="SB | none").drill("BB", games=2)) == 2
