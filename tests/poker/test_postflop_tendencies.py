"""Locks by category, wildcard and array, forbidden actions, and totals."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import Range
from regretless.poker.postflop.tendencies import shifted

TURN = {
    "board": "Kh7h2d9d",
    "oop": "99-33,KJs+,AQ,T8s",
    "ip": "77+,AK,QJs,A5s",
    "pot": 100,
    "stack": 150,
    "raises": "a",
}
RIVER = TURN | {"board": "Kh7h2d9d4s", "bets": "33%,75%", "stack": 300}
FLAGS = [part for name, value in RIVER.items() for part in (f"--{name}", value)]


@pytest.fixture(scope="module")
def turn():
    return rl.postflop(**TURN, target_pct=0.3)


@pytest.fixture(scope="module")
def river():
    return rl.postflop(**RIVER)


def frequency(solution, line, action, by="range", row="range"):
    table = solution.node(line).table(by)
    return table.columns[action][table.hands.index(row)]


@given(st.integers(0, 1000), st.floats(0, 1))
def test_a_total_is_met_at_the_least_loss_that_a_linear_program_finds(seed, share):
    optimize, rng = pytest.importorskip("scipy.optimize"), np.random.default_rng(seed)
    mix, evs, weights = rng.dirichlet([0.5] * 3, 8).T, rng.normal(size=(3, 8)), rng.dirichlet([1] * 8)
    moved = shifted(mix, evs, weights, np.ones((3, 8), bool), np.array([True, False, False]), share)
    assert moved.min() >= 0
    assert [*moved.sum(axis=0), moved[0] @ weights] == pytest.approx([1] * 8 + [share])
    # The action only gains, or only loses, and the others only give, or only take.
    rises = np.array([[True], [False], [False]]).repeat(8, 1) == (share > mix[0] @ weights)
    bounds = np.column_stack([np.where(rises, mix, 0).ravel(), np.where(rises, 1, mix).ravel()])
    equations = np.vstack([np.tile(np.eye(8), 3), np.append(weights, np.zeros(16))])
    best = optimize.linprog(-(evs * weights).ravel(), A_eq=equations, b_eq=[1] * 8 + [share], bounds=bounds)
    assert (moved * evs * weights).sum() == pytest.approx(-best.fun, abs=1e-6)


@pytest.mark.parametrize(
    ("line", "totals"),
    [("check, bet 75", {"fold": 0.6}), ("check, bet 33", {"fold": 0.1, "all in 300": 0.2}), ("", {"check": 0.35})],
)
@pytest.mark.parametrize("limit", [{}, {"iterations": 20}])
def test_totals_hold_in_the_new_solution(river, line, totals, limit):
    lock = f"{line} | total {', '.join(f'{action}={share}' for action, share in totals.items())}"
    exploit = rl.postflop(river.locked(lock), **limit)
    assert {action: frequency(exploit, line, action) for action in totals} == pytest.approx(totals, abs=5e-4)
    assert exploit.iterations == 20 if limit else exploit.exploitability_pct <= 0.1
    assert rl.exploitability(exploit.game, exploit.strategy) == pytest.approx(exploit.exploitability_pct, abs=1e-4)


def test_totals_share_a_decision_with_each_other_and_with_other_locks(river):
    at = "x, bet 75"
    two = rl.postflop(river, locks=[f"{at} | total fold=50%", f"{at} | total raise=20%", f"{at} | AQ | total fold=20%"])
    assert [frequency(two, at, action) for action in ("fold", "all in 300")] == pytest.approx([0.5, 0.2], abs=5e-4)
    assert frequency(two, at, "fold", "made", "ace high") == pytest.approx(0.2, abs=5e-4)
    locks = [f"{at} | total fold=30%, never raise", f"{at} | set | fold"]
    for mixed in rl.postflop(river.locked(locks)), rl.postflop(**RIVER, locks=locks[::-1]):
        assert [frequency(mixed, at, action) for action in ("fold", "call")] == pytest.approx([0.3, 0.7], abs=5e-4)
        assert frequency(mixed, at, "fold", "made", "set") == pytest.approx(1)
    with pytest.warns(rl.GameWarning, match="moves on from the total"):
        again = mixed.locked(f"{at} | total fold=70%")
    assert frequency(rl.postflop(again), at, "fold") == pytest.approx(0.7, abs=5e-4)
    with pytest.raises(rl.Error, match="leave a total of 100.0% at best, not 30.0%"):
        river.locked([f"{at} | fold", f"{at} | total fold=30%"])


def test_a_total_starts_from_a_sound_solution_of_the_spots_own_locks(river):
    lock = "x, bet 75 | total fold=60%"
    expected = rl.postflop(river, locks=lock).ev
    rough, checking = rl.postflop(**RIVER, iterations=2), rl.postflop(river.locked("root | bet 75"))
    for source in rough, checking:
        assert rl.postflop(source, locks=lock).ev == pytest.approx(expected, abs=0.2)
    assert "had an error of" in rl.postflop(rough.locked(lock)).notes[-1]


def test_a_run_with_totals_and_a_limit_is_saved_so_that_it_can_go_on(tmp_path):
    first = rl.postflop(**RIVER, locks="x, bet 75 | total fold=60%", iterations=15, out=tmp_path / "a.rgl")
    assert rl.load_postflop(tmp_path / "a.rgl").ev == pytest.approx(first.ev)
    assert rl.postflop(tmp_path / "a.rgl", iterations=5).iterations == 20


def test_the_gain_of_an_exploit_is_what_the_toy_game_gives():
    """Aces and air against kings, for half the pot. Folding always lets all the air win the pot."""
    toy = rl.postflop(board="Js9h7d4s2c", oop="AA,33", ip="KK", pot=60, stack=30, bets="a", target_pct=0.001)
    exploit = rl.postflop(toy, locks="all in | total fold=100%", target_pct=0.001)
    assert exploit.lock_effect["gain"] == pytest.approx((20, -20), abs=0.01)
    assert exploit.lock_effect["unadjusted"] == pytest.approx((40, 20), abs=0.05)
    assert "the EV of oop goes from 40.00 to 60.00" in exploit.notes[-1]


def test_a_total_for_a_category_and_for_each_card(turn):
    exploit = rl.postflop(turn.locked("x, x, A?, x | total bet=25%\nx | set | total check=50%"), target_pct=0.5)
    assert frequency(exploit, "x", "check", "category", "set") == pytest.approx(0.5, abs=5e-4)
    assert exploit.card_table("x, x, A?, x").columns["ip check"] == pytest.approx([0.75] * 4, abs=5e-4)


def test_a_total_from_the_command_line_is_saved_and_refined(cli):
    shown = cli("postflop", *FLAGS, "--lock", "x, bet 75 | total fold=60%", "--out", "a.rgl", "--json").json
    saved = rl.load_postflop("a.rgl")
    assert frequency(saved, "x, bet 75", "fold") == pytest.approx(0.6, abs=5e-4)
    assert shown["lock_effect"]["gain"][1] == pytest.approx(saved.ev[1] - rl.postflop(**RIVER).ev[1], abs=1e-4)
    assert "They are on 'check, bet 75'. The same player's earlier play is held too, on 'root'." in saved.notes[0]
    second = cli("postflop", "a.rgl", "--lock", "x, bet 75 | total fold=20%", "--json").json
    assert second["ev"] == pytest.approx(rl.postflop(**RIVER, locks="x, bet 75 | total fold=20%").ev, abs=0.15)
    assert pickle.loads(pickle.dumps(saved)).ev == saved.ev
    part = saved.node("x").solve(locks="bet 33 | total call=30%")
    assert frequency(part, "bet 33", "call") == pytest.approx(0.3, abs=5e-4)


@pytest.mark.parametrize("bits", [16, 32, 64])
def test_forbidding_an_action_is_worth_what_removing_it_is(bits):
    removed = rl.postflop(**RIVER, remove_lines=["bet 33", "bet 75", "check, bet 33, fold"], target_pct=0.02)
    forbidden = rl.postflop(**RIVER, locks=["root | never bet", {"x, bet 33": {"fold": 0}}], target_pct=0.02, bits=bits)
    assert forbidden.stopped_by == "target"
    assert forbidden.ev == pytest.approx(removed.ev, abs=0.05)
    assert (frequency(forbidden, "", "check"), frequency(forbidden, "x, bet 33", "fold")) == pytest.approx((1, 0))
    assert frequency(forbidden.best_response("oop"), "", "check") == pytest.approx(1)
    assert forbidden.node("x").exploitability_pct == pytest.approx(forbidden.exploitability_pct, abs=1e-3)


def test_forbidding_leaves_other_hands_free_and_fixed_ones_fixed():
    solution = rl.postflop(**RIVER, locks=["x | AA | bet 33", "x | QQ | bet 75", "x | pair | never bet 75"])
    node = solution.node("x")
    assert frequency(solution, "x", "bet 33", "class", "AA") == pytest.approx(1)
    assert frequency(solution, "x", "bet 75", "class", "QQ") == 0
    assert frequency(solution, "x", "bet 75", "category", "set") > 0.1
    assert frequency(node.solve(bets="33%,75%,a"), "", "bet 75", "class", "QQ") == 0


def test_a_wildcard_is_each_of_its_cards_and_keeps_the_symmetry(turn):
    wild = {"x, x, ?": {"flush, underpair": "check"}, "x, x, ?h, x": {"AK": "bet"}}
    cards = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs" if rank + suit not in TURN["board"]]
    listed = {f"x, x, {card}": wild["x, x, ?"] for card in cards}
    listed |= {f"x, x, {card}, x": {"AK": "bet"} for card in cards if card[1] == "h"}
    one, other = (rl.postflop(**TURN, locks=locks, strategy=turn.strategy) for locks in (wild, listed))
    assert (*one.ev, one.exploitability_pct) == pytest.approx((*other.ev, other.exploitability_pct), abs=1e-4)
    assert one.exploitability_pct > 2 * turn.exploitability_pct
    assert one._spot.cells < other._spot.cells
    assert frequency(one, "x, x, 3h", "check", "category", "flush") == 1
    assert frequency(one.node("x, x, 3h").solve(iterations=2), "x", "bet 66", "class", "AKo") == 1


def test_an_array_locks_each_hand_to_its_own_mix(river, tmp_path):
    mix = river.node("x").strategy[::-1].copy()
    free = Range("AA").weights > 0
    mix[:, free] = np.nan
    for given_as in mix, dict(zip(river.node("x").actions, mix, strict=True)):
        rl.postflop(river.locked({"x": given_as}), out=tmp_path / "a.rgl")
        played = rl.load_postflop(tmp_path / "a.rgl").node("x").strategy
        np.testing.assert_allclose(played[:, ~free], mix[:, ~free], atol=1e-6)
        assert rl.load_postflop(tmp_path / "a.rgl").node("x").table().losses.keys().isdisjoint(["AA"])
        assert played[:, free].max(axis=0).min() > 0.4  # so not uniform


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        ("x, bet | fold=60%", "write as in 'total fold=60%'"),
        ("x, bet | total fold=60%, call=50%", "add up to 1.1"),
        ("x | total check=60%, bet=30%", "must add up to 1, not 0.9"),
        ("x | total bet=30%, bet 66=30%", "two totals"),
        ("x, bet | total fold=20%, fold=70%", "two totals"),
        ("x, x, K | check", "comes one card"),
        ({"x": np.zeros((2, 1326))}, "has no hand"),
        ("x, bet | folds 60%", "write 'total fold=60%'"),
        ("x, x | no bets", "write \\? for any"),
        ("x, bet | total fold", "takes actions with shares"),
        ("x, bet | total fold=60", "not one from 0 to 1"),
        ("x | never check, bet", "every action is forbidden"),
        (["x | never check", "x | AA | never bet"], "forbid every action"),
        ("x | never raise", "'raise' is not in the tree"),
        ("x | flush | check", "none of the hands flush"),
        ("x, x, ?, Kh | check", "After 'check, check, \\?', 'Kh' is not in the tree"),
        ({"x": np.ones((2, 1326))}, "must be from 0 to 1 and add up to 1"),
        ({"x": np.ones((1, 1326))}, "has 1 rows"),
        ({"x": np.ones((2, 169))}, "needs 1,326 probabilities"),
    ],
)
def test_a_bad_lock_is_named(turn, lock, message):
    with pytest.raises(rl.Error, match=message):
        rl.postflop(turn.locked(lock), iterations=1)


def test_a_total_needs_a_solution_and_few_enough_boards():
    with pytest.raises(rl.Error, match="needs a solution"):
        rl.game("postflop", **TURN, locks="x | total bet=30%")
    with pytest.raises(rl.Error, match="2,352 boards"):
        rl.postflop(**TURN | {"board": "Kh7h2d"}, locks="x, x, ?, x, x, ? | total bet=30%")
