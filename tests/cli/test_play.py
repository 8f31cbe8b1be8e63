"""A person against a bot, at the terminal."""

import io
import re
import sys
from dataclasses import make_dataclass

import pytest
from conftest import BUILT_IN, example

import regretless as rl
from regretless.agents.menu import ask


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
    assert other not in before.partition("to 1.")[2]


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


@pytest.mark.parametrize(("typed", "chosen"), [("3 red", 0), ("Card(3, black)", 1), ("0,-1", 2), ("0 1", 3)])
def test_a_move_may_be_typed_without_its_brackets(typed, chosen, monkeypatch):
    card = make_dataclass("Card", ["rank", "suit"], frozen=True)
    moves = [card(3, "red"), card(3, "black"), (0, -1), (0, 1)]
    answers = iter([typed])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    assert ask({repr(move): move for move in moves}) == moves[chosen]


@pytest.mark.parametrize(
    ("menu", "typed", "chosen"),
    [
        ({"check": "c", "bet": "r"}, ["2"], "r"),
        ({"check": "c", "bet": "r"}, ["3", "0", "1)"], "c"),
        ({"take 3": 3, "take 1": 1, "pass": "pass"}, ["1"], 1),  # a label wins over a number
        ({"pass": "pass", "1": 1, "2": 2}, ["2"], 2),
        ({"pass": "pass", "1": 1, "2": 2}, ["3"], 2),
        ({"5": 5, "12": 12}, ["1", "2", "5"], 5),  # a square that is taken plays no other
        ({"draw 0": "draw 0", "draw 1": "draw 1", "draw 2": "draw 2"}, ["2"], "draw 2"),
        ({"2 of clubs": ("c", 2), "9 of clubs": ("c", 9)}, ["2"], ("c", 9)),
    ],
)
def test_a_move_by_its_number(menu, typed, chosen, monkeypatch, capsys):
    answers = iter(typed)
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    assert ask(menu) == chosen
    assert next(answers, None) is None
    for number, entry in re.findall(r"(\d+)\) (.+?)(?:  |$)", capsys.readouterr().out, re.MULTILINE):
        answers = iter([number])
        assert ask(menu) == menu[entry]  # every number that is shown does what it says


@pytest.mark.parametrize("remembers", [False, True])
def test_from_python_with_a_games_own_words(remembers, monkeypatch, capsys):
    game = example("love_letter").LoveLetter((1, 1, 2, 3, 4, 8), 0)
    game.action_text = lambda action, own=game.action_text: f"{own(action)}\x1b[2J"
    game = rl.remembering(game) if remembers else game
    monkeypatch.setattr("builtins.input", lambda prompt: "1")
    payoffs = rl.play(game, rl.search(game, simulations=20), games=4, seed=1)
    out = capsys.readouterr().out
    assert [float(won) for won in re.findall(r"You get (\S+),", out)] == payoffs
    assert re.findall(r"You are in seat (\d)", out) == list("0101")
    assert re.search(r"You hold \w+ and \w+\. Unseen.*\n  1\) [A-Z]\w+", out)
    assert "\x1b" not in out


def test_methods_of_those_names_with_other_arguments_are_ignored(monkeypatch, capsys):
    game = example("pig").Pig(5)
    game.render_for = game.action_text = lambda: "mine"
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n"))
    rl.play(game, example("pig").heuristic, seat=0, seed=1)
    assert "You see: (0, 0, 0)\n  1) roll" in capsys.readouterr().out


def test_enums_and_fields_go_by_their_names(monkeypatch, capsys):
    from agents.test_functions import Guessing

    monkeypatch.setattr(sys, "stdin", io.StringIO("black\n"))
    rl.play(Guessing(), "uniform", seat=0, seed=1)
    assert "You see: Seen(hint=RED, round=0)\n  1) Guess(suit=RED)" in capsys.readouterr().out


def test_a_saved_run_in_place_of_a_game(cli, monkeypatch):
    cli("solve", "kuhn", "--iterations", 5, "--out", "run.rgl")
    monkeypatch.setattr("sys.stdin", io.StringIO("quit\n"))
    played = cli("play", "run.rgl", "--strategy", "uniform")
    assert (played.code, "Game 1" in played.out) == (0, True)
    cli("eval", "run.rgl", "uniform").refuses("run.rgl is a saved run")
