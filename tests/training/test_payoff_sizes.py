"""Targets, tolerances and verdicts follow the payoffs in play, whatever their units, offset or penalties."""

import re
from pathlib import Path

import numpy as np
import plain
import pytest
from conftest import INPUTS
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from random_games import RandomGame, seeds

import regretless as rl
from regretless.engines.engine import Engine
from regretless.engines.graph.form import GraphForm
from regretless.engines.tree import lp

SMALL = np.array([[2.0, -1, -1], [-1, 1, 1]])  # whose value is 0.2
units = st.sampled_from([1e-9, 1e-5, 1, 1e4, 1e9])
shifts = st.sampled_from([0, 1e3, -1e6, 1e9])
penalties = st.sampled_from([1e4, 1e6, 1e9, 1e12, 1e20])


class Disguised(RandomGame):
    """The same duel in other units, with a shift. With a penalty, each turn also offers a move that loses it."""

    def __init__(self, seed, unit=1, shift=0, penalty=0, hides=True):
        super().__init__(seed, depth=3)
        self.unit, self.shift, self.penalty, self.hides = unit, shift, penalty, hides

    def turn(self, state):
        return rl.END if state and state[-1][1] == "!" else super().turn(state)

    def actions(self, state):
        return super().actions(state) + "!" * bool(self.penalty)

    def view(self, state, player):
        return super().view(state, player) if self.hides else state

    def payoffs(self, state):
        mover, move, _ = state[-1]
        won = self.penalty * (-1, 1)[mover] if move == "!" else super().payoffs(state)[0]
        return (won + self.shift) * self.unit, -(won + self.shift) * self.unit


def with_penalties(matrix, penalty):
    """One more row and column, which no one would play."""
    result = np.pad(matrix, (0, 1))
    result[-1, :-1], result[:-1, -1] = -penalty, penalty
    return result


def default_target(solution):
    return float(re.search(r"exploitability (\S+) or", solution.notes[0])[1])


@pytest.mark.parametrize(("size", "algorithm"), [("1e9", "lp"), ("1e6", "lp"), ("1e6", None), ("1e9", None)])
def test_a_penalty_that_no_one_pays_leaves_the_value(size, algorithm):
    solution = rl.solve(str(INPUTS / f"matrix-penalty-{size}.csv"), algorithm)
    assert solution.stopped_by == ("solved" if algorithm else "target")
    assert solution.value[0] == pytest.approx(0.2, abs=1e-12 if algorithm else 2e-6)
    assert algorithm or default_target(solution) == 1e-6


@given(seeds, units, shifts, penalties | st.just(0))
def test_lp_solves_a_disguised_matrix(seed, unit, shift, penalty):
    matrix = np.random.default_rng(seed).integers(-9, 10, (4, 5)).astype(float)
    value = rl.solve(rl.matrix_game(matrix), "lp").value[0]
    disguised = ((with_penalties(matrix, penalty) if penalty else matrix) + shift) * unit
    solution = rl.solve(rl.matrix_game(disguised), "lp")
    assert solution.stopped_by == "solved"
    assert solution.value[0] / unit - shift == pytest.approx(value, abs=1e-8 + 1e-14 * abs(shift))


@given(seeds, units, shifts, penalties | st.just(0), st.booleans())
def test_exact_algorithms_solve_a_disguised_tree(seed, unit, shift, penalty, hides):
    value = plain.lp_value(Disguised(seed, hides=hides))
    solution = rl.solve(Disguised(seed, unit, shift, penalty, hides), "lp" if hides else "backward")
    assert solution.stopped_by == "solved"
    assert solution.value[0] / unit - shift == pytest.approx(value, abs=1e-7 + 1e-14 * abs(shift))


@settings(max_examples=15)
@given(seeds, units, shifts, penalties | st.just(0), st.booleans())
def test_the_default_target_follows_a_disguised_game(seed, unit, shift, penalty, as_tree):
    matrix = np.random.default_rng(seed).normal(size=(3, 3))
    if as_tree:
        game, value = Disguised(seed, unit, shift, penalty), plain.lp_value(Disguised(seed))
    else:
        game = rl.matrix_game(((with_penalties(matrix, penalty) if penalty else matrix) + shift) * unit)
        value = rl.solve(rl.matrix_game(matrix), "lp").value[0]
    solution = rl.solve(game)
    assume(solution.algorithm != "backward")
    assert solution.stopped_by == "target"
    assert solution.exploitability <= default_target(solution) <= 1.1e-4 * unit
    assert solution.value[0] / unit - shift == pytest.approx(value, abs=2e-4)


def test_only_the_default_warms_up_and_it_resumes_exactly(tmp_path):
    game = rl.matrix_game(with_penalties(SMALL, 1e9))
    assert "forgotten" in rl.plan(game).why
    assert "forgotten" not in rl.plan(game, "pdcfr+").why + rl.plan(rl.matrix_game(SMALL / 7)).why
    whole = rl.solve(game, iterations=300)
    rl.solve(game, iterations=3, out=tmp_path / "run.rgl")
    assert rl.load(tmp_path / "run.rgl", game).run(297).strategy == whole.strategy
    assert whole.exploitability < 1e-6 < 0.1 < rl.solve(game, "pdcfr+", iterations=300).exploitability


@pytest.mark.parametrize(
    ("game", "target"),
    [
        ("kuhn", 1e-6),
        ("leduc", 1e-5),
        ("push_fold", 1e-5),
        ("push_fold(stack=200)", 1e-4),
        ("push_fold(stack=1e6)", 1e-4),
        ("postflop(board='Td9d6hQc2s', oop='JJ+', ip='TT-88', pot=5, stack=2e6, bets='a')", 1e-4),
        (rl.matrix_game([[5], [-1e6]]), 1e-6),
        (rl.matrix_game([[0, 1], [-1, 0], [-1e9, -1e9]]), 1e-6),
        (rl.matrix_game([[1e6, -1e6, 1e7], [-1e6, 1e6, 0.5]]), 10),  # here the large payoffs are in play
        (rl.matrix_game([SMALL * 1e6, -SMALL]), 1e-6),
        (rl.matrix_game(SMALL + 1e12), 1e-6),
        (rl.matrix_game([[0]]), 1e-6),
    ],
)
def test_default_targets(game, target, monkeypatch):
    monkeypatch.setattr(Engine, "default_seconds", 0.2)
    assert default_target(rl.solve(game)) == target


@pytest.mark.parametrize("algorithm", [None, "lp"])
def test_a_loss_that_no_one_can_avoid_is_not_at_stake(algorithm, tmp_path):
    lines = ['EFG 2 R "" { "A" "B" }', 'c "" 1 "" { "storm" 1/2 "calm" 1/2 } 0', 't "" 1 "" { -2e9 2e9 }']
    lines.append('p "" 1 1 "row" { "a" "b" } 0')
    for number, row in enumerate(SMALL * 2):
        lines.append('p "" 2 1 "column" { "x" "y" "z" } 0')
        lines += [f't "" {2 + 3 * number + place} "" {{ {won} {-won} }}' for place, won in enumerate(row)]
    (tmp_path / "storm.efg").write_text("\n".join(lines))
    solution = rl.solve(str(tmp_path / "storm.efg"), algorithm)
    assert solution.stopped_by in ("solved", "target")
    assert solution.value[0] + 1e9 == pytest.approx(0.2, abs=1e-4)


@pytest.mark.parametrize("matrix", [with_penalties(SMALL, 1e9), SMALL + 1e12])
def test_a_target_is_not_refused_for_payoffs_that_are_not_in_play(matrix):
    game = rl.matrix_game(matrix)
    assert rl.plan(game, target=1e-6).form == "tree"
    assert rl.solve(game, target=1e-6).stopped_by == "target"
    for call in (rl.plan, rl.solve):
        with pytest.raises(rl.Error, match="finer than rounding"):
            call(game, target=1e-30)


@given(units, shifts, penalties.filter(lambda penalty: penalty < 1e14) | st.just(0))
def test_payoffs_that_do_not_add_up_are_not_hidden(unit, shift, penalty):
    dilemma = np.array([[3.0, 0], [5, 1]])
    rows, columns = (with_penalties(own, penalty) if penalty else own for own in (dilemma, -dilemma.T))
    general = rl.matrix_game((np.array([rows, -columns]) + shift) * unit)
    with pytest.raises(rl.Error, match="add up to the same"):
        rl.solve(general, "lp")
    constant = rl.matrix_game((np.array([rows / 3, 0.1 - rows / 3]) + shift) * unit)
    assert rl.check(constant).notes == ()


@pytest.mark.parametrize("shift", [0, 1e9, 1e15])
def test_backward_tells_close_payoffs_apart(shift, tmp_path):
    ends = [f't "" {number} "" {{ {int(shift) + won} }}' for number, won in enumerate([1, 2, 2], 1)]
    (tmp_path / "one.efg").write_text("\n".join(['EFG 2 R "" { "A" }', 'p "" 1 1 "v" { "a" "b" "c" } 0', *ends]))
    game = rl.game(str(tmp_path / "one.efg"))
    assert rl.solve(game, "backward").strategy["v"] == {"a": 0, "b": 0.5, "c": 0.5}
    assert rl.exploitability(game, "uniform") == pytest.approx(1 / 3)
    assert rl.best_response(game, "uniform").value == shift + 2


def test_a_shift_costs_exploitability_no_digits():
    game = rl.matrix_game(SMALL + 1e15)
    assert rl.exploitability(game, "uniform") == pytest.approx(1 / 6)
    assert rl.best_response(game, "uniform", 1).value == -1e15


def test_an_answer_that_is_wrong_is_never_called_exact(cli, monkeypatch):
    monkeypatch.setattr(lp, "_RESCALINGS", 0)
    monkeypatch.setattr(GraphForm, "solve", lambda form: np.ones(form.layout.views.slots))
    for command in (["solve", INPUTS / "matrix-penalty-1e9.csv", "--algorithm", "lp"], ["solve", "sticks"]):
        out = cli(*command).out
        assert "exactly" not in out
        assert "not an equilibrium" in out
        assert cli(*command, "--json").json["stopped_by"] == "rounding"


def test_values_are_printed_in_significant_digits(cli):
    tiny = INPUTS / "matrix-tiny.csv"
    assert "+2e-14  -2e-14" in cli("solve", tiny, "--algorithm", "lp", "--out", "tiny.rgl").out
    assert "+2e-14  -2e-14" in cli("show", "tiny.rgl").out
    assert "+2e-14  -2e-14" in cli("eval", tiny, "tiny.rgl").out
    Path("shifted.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in SMALL + 1e9))
    assert "+1000000000.2  -1000000000.2" in cli("solve", "shifted.csv").out
    Path("even.csv").write_text("0,-0.1,0.7\n0.1,0,-0.3\n-0.7,0.3,0\n")
    assert re.search(r"Value +\+0  \+0\n", cli("solve", "even.csv", "--algorithm", "lp").out)


def test_a_run_that_a_penalty_stalls_points_to_lp(monkeypatch):
    monkeypatch.setattr("regretless.training.solvers.DEFAULT_SECONDS", 0.05)
    game = rl.matrix_game([[2, -1], [-1, 1], [5, -1e9]])
    stalled = rl.solve(game)
    assert stalled.stopped_by != "target"
    assert "try the algorithm lp" in stalled.notes[1]
    assert rl.solve(game, "lp").value[0] == pytest.approx(0.2, abs=1e-8)
