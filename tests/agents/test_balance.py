"""rl.balance, beside a plain enumeration."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import plain
import pytest
from conftest import BUILT_IN, ROOT, example
from hypothesis import given
from random_games import Recalled, any_games, random_tables, shared_games

import regretless as rl

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")


def enumerated(game, tables):
    value, wins, draws = np.zeros(game.players), np.zeros(game.players), 0
    actions = [Counter() for _ in range(game.players)]
    for state, reach in plain.histories(game, tables):
        if (turn := game.turn(state)) == rl.END:
            payoffs = np.array(game.payoffs(state))
            best = payoffs == payoffs.max()
            value, draws = value + reach * payoffs, draws + reach * best.all()
            wins = wins + reach * best / best.sum() * (not best.all())
        elif turn != rl.CHANCE:
            actions[turn].update({action: reach * odds for action, odds in plain.mix_at(game, tables, state).items()})
    return value, wins, draws, sum(own.total() for own in actions), actions


def assert_agrees(game, tables, slow_game=None):
    found, (value, wins, draws, length, actions) = rl.balance(game, tables), enumerated(slow_game or game, tables)
    assert (found.exact, found.games, found.interval) == (True, None, tuple((one, one) for one in found.value))
    assert [*found.value, *found.wins, found.draws, found.length] == pytest.approx([*value, *wins, draws, length])
    assert list(found.actions) == [pytest.approx(dict(own)) for own in actions]


@given(any_games | shared_games)
def test_it_agrees_with_an_enumeration(game):
    assert_agrees(game, random_tables(game, 1))


@given(shared_games)
def test_and_with_perfect_recall(game):
    assert_agrees(rl.remembering(game), random_tables(Recalled(game), 1), Recalled(game))


@pytest.mark.parametrize("name", ["kuhn(3)", "leduc", "sticks(7)", "bluff(sides=3)", "rock_paper_scissors"])
def test_and_in_built_in_games(name):
    game = rl.game(name)
    assert_agrees(game, random_tables(game, 1))


def test_a_game_with_cycles():
    pig = example("pig")
    game = pig.Pig(10)
    exact = rl.balance(game)
    assert exact.exact
    assert exact.wins[0] == pytest.approx(0.709424, abs=1e-6)
    assert exact.notes[-1].startswith("The strategy was trained by backward")
    exact, sampled = rl.balance(game, pig.heuristic), rl.balance(game, pig.heuristic, games=20_000)
    assert exact.length == pytest.approx(sampled.length, rel=0.03)


def test_each_interval_holds_the_exact_figure_about_19_times_in_20():
    game, held = rl.game("leduc"), Counter()
    exact = rl.balance(game, "uniform")
    for seed in range(300):
        one = rl.balance(game, "uniform", games=400, seed=seed)
        for name, figure, (low, high) in [
            ("value", exact.value[1], one.interval[1]),
            ("wins", exact.wins[0], one.wins_interval[0]),
            ("draws", exact.draws, one.draws_interval),
            ("length", exact.length, one.length_interval),
            ("actions", exact.actions[1]["r"], one.actions_interval[1]["r"]),
        ]:
            held[name] += (low <= figure <= high) / 300
    assert dict(held) == pytest.approx(dict.fromkeys(held, 0.95), abs=0.035)
    assert (one.exact, one.games) == (False, 400)
    assert "covers the luck of those games alone" in one.notes[0]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_game(name, monkeypatch):
    monkeypatch.setattr("regretless.api.questioning.USUAL_GAMES", 500)
    found = rl.balance(name, "uniform")
    assert sum(found.wins) + found.draws == pytest.approx(1)
    assert sum(sum(own.values()) for own in found.actions) == pytest.approx(found.length)
    assert "Uses in a game" in str(found)


def test_it_says_when_the_strategy_lacks_views_or_no_seat_can_win():
    assert "does not know" in rl.balance("kuhn", {"K": {"b": 1}}).notes[0]
    team = rl.matrix_game([[[1, 0], [0, 2]], [[1, 0], [0, 2]]])
    assert all("go by the value" in rl.balance(team, "uniform", games=games).notes[-1] for games in (None, 100))


def test_it_prints_the_games_own_words_and_no_rounding_noise():
    assert "Guard Princess" in str(rl.balance(example("love_letter").LoveLetter((1, 1, 2, 3, 4, 8), 0), "uniform"))
    assert "+0.00000  +0.00000" in str(rl.balance(rl.matrix_game([[0.1, -0.3], [0.7, -0.5]]), "uniform"))


def test_a_match_reports_by_seat():
    game = rl.game("kuhn(3)")
    tables = random_tables(game, 1)
    result = rl.match(game, [tables, "uniform"], 300_000)
    for seat in range(3):
        alone = rl.value(game, [tables[at] if at == seat else {} for at in range(3)])[seat]
        others = [
            rl.value(game, [tables[at] if at == one else {} for at in range(3)])[seat]
            for one in range(3)
            if one != seat
        ]
        assert (result.by_seat[0][seat], result.by_seat[1][seat]) == pytest.approx((alone, np.mean(others)), abs=0.02)
        assert np.ptp(result.by_seat_interval[0][seat]) == pytest.approx(0.023, abs=0.01)
    assert np.mean(result.by_seat, axis=1) == pytest.approx(result.mean)


def test_from_the_command_line(cli):
    assert cli("balance", "kuhn", "--json").json["value"][0] == pytest.approx(-1 / 18, abs=1e-4)
    assert "± " in cli("balance", "coup", "rules", "--games", 500).out
    sweep = cli("balance", "sticks", "--vary", "sticks=4,5,6", "--json").json["results"]
    assert [(one["options"]["sticks"], one["wins"][0]) for one in sweep] == [(4, 1), (5, 0), (6, 1)]
    pig = ROOT / "examples" / "pig.py"
    assert "goal" in cli("balance", pig, f"{pig}:heuristic", "--vary", "goal=5,10").out
    assert "(2, 1)" in cli("balance", "liars_dice(sides=2)", "uniform", "--vary", "dice=(1,1),(2,1)").out
    cli("balance", "kuhn", "--vary", "players").refuses("sticks=10,15,20")
    cli("balance", "kuhn", "--vary", "players=2,99").refuses("players must be")
    cli("balance", "kuhn", "--vary", "cards=2").refuses("Unknown kuhn option")
    cli("balance", "sticks", "--vary", "sticks=4,5", "--vary", "take=1,2").refuses("one option at a time")
    cli("balance", "kuhn", "--plot", "a.png").refuses("needs --vary")


def test_a_sweep_is_plotted(cli):
    pytest.importorskip("matplotlib")
    assert cli("balance", "kuhn", "uniform", "--vary", "players=2,3", "--games", 99, "--plot", "a.svg").code == 0
    rl.plot({"<b>$x$\x1b": rl.balance("kuhn", "uniform")}, "b.svg")
    assert "seat 2" in Path("a.svg").read_text(encoding="utf-8")
    assert ElementTree.parse("b.svg").getroot().tag.endswith("svg")
