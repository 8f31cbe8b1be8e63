"""A person against a bot, at the terminal."""

import io
import sys
from dataclasses import make_dataclass

import pytest
from conftest import BUILT_IN

from regretless.cli.terminal import ask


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


@pytest.mark.parametrize(("typed", "chosen"), [("3 red", 0), ("Card(3, black)", 1), ("0,-1", 2), ("0 1", 3)])
def test_a_move_may_be_typed_without_its_brackets(typed, chosen, monkeypatch):
    card = make_dataclass("Card", ["rank", "suit"], frozen=True)
    moves = [card(3, "red"), card(3, "black"), (0, -1), (0, 1)]
    answers = iter([typed])
    monkeypatch.setattr("builtins.input", lambda prompt: next(answers))
    assert ask({repr(move): move for move in moves}) == moves[chosen]
