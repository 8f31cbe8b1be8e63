import io
import sys

import pytest
from conftest import BUILT_IN
from random_games import RandomGame, random_tables

import regretless as rl


def test_intervals_cover_the_exact_mean():
    game = rl.game("kuhn")
    strategy = rl.solve(game).strategy
    uniform = rl.solve(game, "cfr", iterations=1).strategy
    first = rl.value(game, [strategy.player(0), uniform.player(1)])[0]
    second = rl.value(game, [uniform.player(0), strategy.player(1)])[1]
    matches = [rl.match(game, [strategy, "uniform"], games=2001, seed=seed) for seed in range(300)]
    covered = sum(low <= (first + second) / 2 <= high for (low, high), _ in (one.interval for one in matches))
    assert 275 <= covered <= 295
    assert matches[0].mean[0] == pytest.approx(-matches[0].mean[1])
    assert matches[0] == rl.match(game, [dict(strategy), "uniform"], games=2001, seed=0)


def test_the_last_strategy_fills_the_spare_seats_of_a_python_game():
    game = RandomGame(5, players=3)
    one, other = random_tables(game, 1), random_tables(game, 2)
    exact = sum(rl.value(game, [(one if p == seat else other)[p] for p in range(3)])[seat] for seat in range(3)) / 3
    result = rl.match(game, [one, other], games=10**6)
    assert result.mean == pytest.approx((exact, -exact / 2), abs=0.006)


def test_a_large_game_is_played_by_key_or_by_label():
    game = "liars_dice(dice=3)"
    strategy = rl.solve(game, "outcome", iterations=3000).strategy
    by_key, by_label = (rl.match(game, [s, "uniform"], games=2000) for s in (strategy, rl.Strategy([dict(strategy)])))
    assert by_key.mean == by_label.mean
    assert 0 < by_key.unseen[0] < 1
    with pytest.raises(rl.Error, match="another game"):
        rl.match(game, [rl.solve("kuhn").strategy, "uniform"])


def test_greedy_plays_the_most_likely_move():
    strategy = rl.Strategy([{left: {1: 0.4, 2: 0.6} if left == 3 else {1: 1} for left in (3, 1)}, {}])
    assert strategy.greedy().player(0)[3] == {1: 0, 2: 1}
    game = "sticks(sticks=3, take=2)"
    assert (
        rl.match(game, [strategy, "uniform"], greedy=True).mean[0] > rl.match(game, [strategy, "uniform"]).mean[0] + 0.1
    )


def test_match_from_the_command_line(cli):
    cli("solve", "tic_tac_toe", "--out", "best.rgl")
    data = cli("match", "tic_tac_toe", "uniform", "best.rgl", "--games", "1e4", "--seed", 1, "--json").json
    assert data["interval"][1][0] < data["mean"][1] == -data["mean"][0] > 0.8
    assert "95% interval" in cli("match", "tic_tac_toe", "best.rgl", "uniform", "--greedy").out
    cli("match", "kuhn", "best.rgl", "uniform").refuses("does not")
    cli("match", "kuhn", "uniform", "uniform", "uniform").refuses("1 to 2")
    cli("match", "kuhn", "uniform", "--games", 0).refuses("games must be")


@pytest.fixture
def play(cli, monkeypatch):
    def run(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return cli("play", *arguments, "--seed", 1)

    return run


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_game_can_be_played(name, cli, monkeypatch):
    def first_move(prompt):
        return prompt.removeprefix("Your move (").removesuffix("): ").split(", ")[0]

    monkeypatch.setattr("builtins.input", first_move)
    result = cli("play", name, "--strategy", "uniform", "--games", 4)
    assert (result.code, result.out.count("You get")) == (0, 4)


def test_mistyping_and_end_of_input(play):
    result = play("tak 9\n\nt\n 3 \nTAKE 1\n", "sticks(sticks=12)", "--seat", 0)
    assert result.code == 0
    assert "'tak 9' is not one of the moves" in result.out
    assert "That could be take 1 or take 2 or take 3" in result.out
    assert result.out.count("Bot: take") == 2


def test_the_bots_card_stays_hidden_until_the_end(play):
    before, _, after = play("check\nfold\n", "toy_poker(ranks='23456789')", "--games", 1).out.partition("You had")
    own, other = after[1], after.partition("Bot had ")[2][0]
    assert own != other
    assert f"You hold {own}." in before
    assert other not in before.partition("of 2.")[2]


def test_a_learning_bot_shows_its_hats_and_is_saved(play):
    result = play("1\n1\n", "sticks(sticks=3, take=1)", "--learn", "--seat", 0, "--games", 1, "--out", "bot.rgl")
    assert "before, where it moved:\n2 | new" in result.out
    assert "after, where it moved:\n2 | {1: 2}" in result.out
    again = play("1\n1\n", "sticks(sticks=3, take=1)", "--learn", "--strategy", "bot.rgl", "--seat", 0).out
    assert "2 | {1: 2}" in again
    assert "2 | {1: 3}" in again


def test_a_learning_bot_can_start_from_a_trained_table(play, cli):
    cli("solve", "sticks(sticks=3, take=1)", "--algorithm", "hats", "--iterations", 10, "--out", "run.rgl")
    out = play("1\n1\n", "sticks(sticks=3, take=1)", "--learn", "--strategy", "run.rgl", "--seat", 0).out
    assert "2 | {1: 12}" in out
