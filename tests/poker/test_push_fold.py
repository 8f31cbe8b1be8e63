"""Push/fold charts, and the linear learner."""

from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import forms_of

import regretless as rl
from regretless import cards
from regretless.agents.matches import self_play
from regretless.agents.strategies import agent_for
from regretless.cards.deck import CLASS_SIZES
from regretless.engines.tree.tree_form import TreeForm


@pytest.mark.parametrize(
    ("stack", "ante", "value", "shove", "call"),
    [
        (5, 0, 0.05620067, 0.715, 0.621),
        (10, 0, -0.04537075, 0.583, 0.374),
        (15, 0, -0.12722700, 0.457, 0.286),
        (20, 0, -0.18318972, 0.402, 0.217),
        (10, 0.125, -0.04973848, 0.629, 0.423),
    ],
)
@pytest.mark.parametrize("algorithm", [None, "lp"])
def test_reference_values(stack, ante, value, shove, call, algorithm):
    result = rl.push_fold(stack, ante, algorithm, target=1e-8)
    assert result.value == pytest.approx(value, abs=3e-8)
    assert (result.shove, result.call) == pytest.approx((shove, call), abs=0.003)


def test_values_and_gains_match_all_1326_hands():
    result = rl.push_fold(8, 0.2, "cfr", iterations=4)
    shoves, calls = (
        np.array([result.solution.strategy[f"{blind}:{name}"][action] for name in cards.CLASSES])[
            cards.deck.CLASS_OF_HAND
        ]
        for blind, action in (("SB", "shove"), ("BB", "call"))
    )
    possible, showdown = ~cards.preflop_conflicts(), 8 * (2 * cards.preflop_equities() - 1)
    shoved = np.average(calls * showdown + (1 - calls) * 1.2, axis=1, weights=possible)
    called = np.average(-showdown, axis=0, weights=possible * shoves[:, None])
    assert result.value == pytest.approx(np.mean(shoves * shoved - (1 - shoves) * 0.7))
    hand = cards.Range("Kh5h").weights.argmax()
    assert (result.shove_gains["K5s"], result.call_gains["K5s"]) == pytest.approx(
        (shoved[hand] + 0.7, called[hand] + 1.2)
    )


def test_the_direct_form_is_the_machines_tree():
    forms, strategy = (
        forms_of("push_fold(stack=7, ante=0.1)"),
        rl.push_fold(7, 0.1, "cfr", iterations=3).solution.strategy,
    )
    direct, walked = forms.tree().evaluate(strategy), TreeForm(forms.played.walked).evaluate(strategy)
    assert (*direct.value, *direct.best_values) == pytest.approx((*walked.value, *walked.best_values))


@pytest.mark.parametrize(("algorithm", "most"), [("outcome", 0.01), ("results", 0.08), ("external", 0.005)])
def test_sampled_learners_run_on_it(algorithm, most):
    assert rl.push_fold(10, algorithm=algorithm, iterations=3e6).exploitability < most


def test_drawn_deals_have_the_listed_odds():
    strategy = rl.push_fold(10, algorithm="cfr", iterations=2).solution.strategy
    played = forms_of("push_fold").played
    low, high = self_play(played, agent_for(played, strategy), 0.5).interval[0]
    assert rl.value("push_fold", strategy)[0] == pytest.approx((low + high) / 2, abs=high - low)


def test_the_table_of_stacks_has_gaps():
    table = rl.push_fold_table(np.arange(1, 20.1, 0.5))
    assert table.shove["AA"] == table.call["AA"] == [(1, 20)]
    assert len(table.shove["63s"]) == 2
    assert table.call["32o"] == [(1, 2.5)]
    assert "* 63s: 1 to 2, " in table._repr_svg_()


def test_a_mixed_hand_is_partly_filled(tmp_path):
    result = rl.push_fold(10)
    result.save_chart(tmp_path / "chart.svg")
    cells = [group for group in ElementTree.parse(tmp_path / "chart.svg").iter() if group.get("text-anchor")]
    filled = [float(cell[2].get("width")) / float(cell[1].get("width")) for cell in cells]
    assert len(cells) == 2 * 169
    assert np.dot(filled[:169], CLASS_SIZES) / 1326 == pytest.approx(result.shove, abs=2e-4)
    assert any(0.05 < share < 0.95 for share in filled)


def test_from_the_command_line(cli):
    data = cli("pushfold", "--stack", 10, "--json").json
    assert data["value"] == pytest.approx(-0.04537075, abs=2e-6)
    assert data["exploitability"] <= 1e-6
    assert cards.Range(data["call_range"]).combinations / 1326 == pytest.approx(data["call"], abs=2e-4)
    assert "Small blind shoves 58.3%: 22+,A2s+" in cli("pushfold", "--stack", "10bb", "--chart", "c.svg").out
    assert cli("pushfold", "--stack", "1-3", "--step", 1, "--json").json["stacks"] == [1, 2, 3]
    assert "3+" in cli("pushfold", "--stack", "1 - 3").out
    assert "Weight of high rank" in cli("pushfold", "--algorithm", "linear-q", "--iterations", 100).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--stack 0.9", "cannot post"),
        ("--stack 1 --ante 0.1", "cannot post"),
        ("--stack -5", "above 0"),
        ("--stack nan", "above 0"),
        ("--stack deep", "not a number"),
        ("--ante -1", "ante must be"),
        ("--stack 1-9999", "Raise --step"),
        ("--chart c.png", ".svg"),
        ("--option stack=3", "Unknown"),
    ],
)
def test_bad_input(cli, arguments, message):
    cli("pushfold", *arguments.split()).refuses(message)


def test_linear_q_lands_near_the_published_run():
    runs = [rl.push_fold(10, algorithm="linear-q", seed=seed) for seed in range(3)]
    weights = [run.solution.details["weights"] for run in runs]
    assert runs[0].solution.iterations == 10**7
    assert 0.51 <= np.mean([run.shove for run in runs]) <= 0.57
    assert 0.45 <= np.mean([run.call for run in runs]) <= 0.50
    assert np.mean([one["bias"] + one["small blind"] for one in weights]) == pytest.approx(9.5, abs=0.05)
    assert np.mean([one["high rank"] for one in weights]) == pytest.approx(6.17, abs=0.1)


def test_linear_q_takes_users_features_and_resumes_without_them(tmp_path):
    options = {"features": lambda player, view, action: {action: True}, "rate": 0.001, "decay": 1e9}
    game = rl.matrix_game([[3, 1], [0, -2]], [["up", "down"], ["left", "right"]])
    rl.solve(game, "linear-q", iterations=30_000, out=tmp_path / "run.rgl", **options)
    solution = rl.load(tmp_path / "run.rgl", game).run(30_000)
    assert solution.details == rl.solve(game, "linear-q", iterations=60_000, **options).details
    assert solution.details["weights"] == pytest.approx({"up": 2, "down": -1, "left": -1.5, "right": 0.5}, abs=0.1)
    assert solution.exploitability == 0


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (None, "needs features"),
        (lambda *_: [np.nan], "'feature 0' at view"),
        (lambda *_: 3, "list"),
        (lambda *_: [1e3], "bound"),
    ],
)
def test_wrong_features_are_refused(features, message):
    with pytest.raises(rl.Error, match=message):
        rl.solve("kuhn", "linear-q", features=features, iterations=1000)
