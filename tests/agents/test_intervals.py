"""How often intervals hold the true mean, and whether they say so when they may not."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import INPUTS
from scipy import stats

import regretless as rl
from regretless.agents.intervals import student

LOTTERY = str(INPUTS / "lottery.efg")


class Gamble(rl.Game):
    """One player, who has no choice but to draw a payoff."""

    players = 1

    def __init__(self, odds):
        self.odds = odds

    def start(self):
        return "start"

    def turn(self, state):
        return {"start": 0, "draw": rl.CHANCE}.get(state, rl.END)

    def actions(self, state):
        return ["draw"]

    def chances(self, state):
        return self.odds

    def play(self, state, action):
        return action

    def view(self, state, player):
        return "start"

    def payoffs(self, state):
        return [state]


def holds(interval, mean):
    return interval[0] <= mean <= interval[1]


def doubts(result):
    return any("cannot be trusted" in note for note in result.notes)


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 7, 30, 10**6])
def test_students_t_matches_scipy(freedom):
    assert student(freedom + 0.5) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


def test_a_lottery_has_a_note_and_an_interval_that_allows_for_the_prize():
    game = rl.game(LOTTERY)
    for seed in range(20):  # the prize comes up under some of these
        result = rl.match(game, ["uniform"], seed=seed)
        assert doubts(result)
        assert holds(result.interval[0], 4.000001)


@pytest.mark.parametrize("prize", [1e7, -1e7])
def test_a_prize_that_never_came_up_is_doubted_though_the_results_vary(prize):
    result = rl.match(Gamble({-1: 0.5, 1: 0.5 - 1e-7, prize: 1e-7}), ["uniform"], 10_000)
    assert "never came up" in result.notes[0]


def test_a_prize_that_came_up_a_few_times_is_doubted():
    result = rl.match(Gamble({-1: 0.5, 1: 0.4995, 1e4: 0.0005}), ["uniform"], 10_000)
    assert "a few games supply" in result.notes[0]


@pytest.mark.parametrize("games", [4, 6, 10, 20])
def test_few_games_have_a_note_and_still_cover_the_mean(games):
    game = rl.game("kuhn")
    results = [rl.match(game, ["uniform", "uniform"], games, seed) for seed in range(300)]
    assert all(map(doubts, results))
    assert np.mean([holds(one.interval[0], 0) for one in results]) >= 0.92


@pytest.mark.parametrize("name", ["kuhn", "leduc", "kuhn(players=3)", "rock_paper_scissors", "coup", "push_fold"])
def test_an_ordinary_match_has_no_note(name):
    game = rl.game(name)
    assert rl.match(game, ["uniform", "uniform"], 3000).notes == ()
    assert not doubts(rl.exploit(game, "uniform", iterations=100, games=3000))


def test_a_mean_that_cannot_vary_has_no_width_and_no_note():
    for game in ("kuhn", rl.matrix_game([[0.1, 0.7], [0.3, 0.2]]), Gamble({0: 1})):
        result = rl.match(game, ["uniform"], 100)
        assert (result.interval, result.notes) == (((0, 0),), ())


def test_the_exploiter_doubts_its_interval_too():
    game = rl.game("kuhn")
    strategy = SimpleNamespace(choose=rl.solve(game).strategy.choose, new_game=tuple)  # so no exact figure takes over
    results = [rl.exploit(game, strategy, iterations=1, games=4, seed=seed) for seed in range(150)]
    assert all(map(doubts, results))
    assert np.mean([holds(one.interval, 0) for one in results]) >= 0.9  # a learner that knows nothing gains nothing


def test_an_environment_doubts_few_games():
    pytest.importorskip("pettingzoo")
    assert doubts(rl.match_pettingzoo("tictactoe_v3", ["uniform", "uniform"], 4))
    assert not doubts(rl.match_pettingzoo("tictactoe_v3", ["uniform", "uniform"], 60))


def test_the_command_line_gives_the_note(cli):
    assert "cannot be trusted" in cli("match", LOTTERY, "uniform").out
    assert "cannot be trusted" in cli("match", "kuhn", "uniform", "uniform", "--games", 4, "--json").json["notes"][0]
    exploit = "eval", "coup", "uniform", "--exploit", "--iterations", 100, "--games", 4
    assert "cannot be trusted" in cli(*exploit).out
    assert "cannot be trusted" in cli(*exploit, "--json").json["exploit"]["notes"][-1]


@pytest.mark.parametrize(("unit", "shift"), [(1e-5, 0), (1e-13, 0), (1e13, 0), (1, 1e9)])
def test_the_command_line_prints_significant_digits(cli, unit, shift):
    rows = (np.array([[3, 1], [0, 0.5]]) * unit + shift).tolist()
    Path("game.csv").write_text("".join(f"{left!r},{right!r}\n" for left, right in rows))
    Path("top.json").write_text('{"row": {"0": 1}, "column": {"0": 1}}')
    match = "match", "game.csv", "top.json", "uniform", "--games", 1000
    exploit = "eval", "game.csv", "uniform", "--exploit", "--iterations", 1000
    _, mean, low, _, high, _ = cli(*match).out.splitlines()[1].split()
    data = cli(*match, "--json").json
    assert [float(mean), float(low), float(high)] == pytest.approx(
        [data["mean"][0], *data["interval"][0]], abs=0.01 * unit
    )
    gain = cli(*exploit).out.split("Exploiter's gain")[1].split(",")[0]
    found = cli(*exploit, "--json").json["exploit"]
    assert float(gain) == pytest.approx(found["gain"], rel=1e-3)
