"""rl.explain, beside a plain enumeration."""

from collections import Counter, defaultdict

import plain
import pytest
from conftest import INPUTS, example
from hypothesis import given
from random_games import Recalled, any_games, random_tables, shared_games

import regretless as rl
from regretless.games.goofspiel import Goofspiel

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")


def assert_agrees(game, tables, slow_game=None):
    slow, reaches = slow_game or game, defaultdict(Counter)
    for state, reach in plain.histories(slow, tables):
        if (turn := slow.turn(state)) >= 0:
            reaches[turn, slow.view(state, turn)][state] += reach
    for (player, view), states in list(reaches.items())[:: len(reaches) // 8 + 1]:
        found, beliefs, values = rl.explain(game, tables, player, view), Counter(), Counter()
        for state, reach in states.items():
            beliefs[state[0] if slow_game else state] += reach / states.total()
            for action in slow.actions(state):
                values[action] += reach / states.total() * plain.value(slow, tables, slow.play(state, action))[player]
        assert (found.exact, found.reach) == (True, pytest.approx(states.total()))
        assert found.action_values == pytest.approx(dict(values))
        assert dict(found.beliefs) == pytest.approx(dict(beliefs))
        assert found.mix == pytest.approx(tables[player][view])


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


def test_a_queen_that_faces_a_bet_in_kuhn():
    found = rl.explain("kuhn", rl.solve("kuhn").strategy, 1, "Qb")
    assert found.action_values == pytest.approx({"p": -1, "b": -1}, abs=1e-3)
    assert "75.0%  player 0 sees Kb" in str(found)


@pytest.mark.parametrize("game", [rl.game("leduc"), example("perudo").Perudo(1, 3)], ids=["compiled", "python"])
def test_sampled_games_agree(game):
    tables = random_tables(game, 2)
    view = max(list(tables[1])[-40:], key=lambda view: rl.explain(game, tables, 1, view).reach)
    exact, sampled = rl.explain(game, tables, 1, view), rl.explain(game, tables, 1, view, games=40_000)
    assert not sampled.exact
    assert sampled.reach == pytest.approx(exact.reach, rel=0.1)
    assert sampled.action_values == pytest.approx(exact.action_values, abs=float(sampled.notes[0].split()[-3]) * 2)
    assert dict(sampled.beliefs) == pytest.approx(dict(exact.beliefs), abs=0.04)


def test_simultaneous_moves_give_the_users_own_state():
    game = Goofspiel(2, "open", "random", "difference", 2)
    state = game.play(game.start(), 2)
    found = rl.explain(game, "uniform", 1, game.view(state, 1))
    assert (found.beliefs, found.action_values) == ([(state, 1)], {1: -0.25, 2: 0.25})


def test_a_game_with_cycles():
    game = example("pig").Pig(10)
    found = rl.explain(game, rl.solve(game).strategy, 0, (0, 0, 0))
    assert found.action_values["roll"] == pytest.approx(2 * 0.709424 - 1, abs=1e-5)
    assert found.reach > 1


def test_a_view_that_is_never_reached():
    tables = rl.solve("kuhn").strategy
    always_bets = [{view: {"b": 1} for view in tables.player(0)}, {"Kp": {"b": 1}, "Qp": {"p": 1}, "Jp": {"p": 1}}]
    found = rl.explain("kuhn", always_bets, 0, "Qpb")
    assert (found.reach, len(found.beliefs)) == (0, 1)  # only a king would have bet
    assert found.action_values == pytest.approx({"p": -1, "b": -2})
    assert "never comes here" in found.notes[0]


def test_a_view_that_is_not_there():
    with pytest.raises(rl.Error, match="Player 0 has no view 'Kb'. Player 1 has"):
        rl.explain("kuhn", "uniform", 0, "Kb")
    with pytest.raises(rl.Error, match="Did you mean 'Ks r'"):
        rl.explain("leduc", "uniform", 1, "ks r")
    with pytest.raises(rl.Error, match="never came up in 100 games"):
        rl.explain("coup", "rules", 0, "nothing", games=100)


def test_from_the_command_line(cli):
    data = cli("explain", "kuhn", "uniform", "--view", "Kb", "--json").json
    assert (data["player"], data["action_values"], len(data["beliefs"])) == (1, {"p": -1, "b": 2}, 2)
    perudo = f"{example('perudo').__file__}:Perudo(1)"
    assert "State(hands=" in cli("explain", perudo, "uniform", "--player", 1, "--view", "([4],(1,5))").out
    view = next(view for view in rl.solve("coup", iterations=20).strategy if "my turn" in view)
    assert "player " in cli("explain", "coup", "uniform", "--view", view, "--games", 20_000).out
    lottery = rl.game(INPUTS / "lottery.efg")
    view = lottery.view(lottery.start(), 0)
    assert "the start" in cli("explain", INPUTS / "lottery.efg", "uniform", "--view", view).out
    cli("explain", "kuhn", "uniform", "--view", "A").refuses("No player has the view")


def test_a_plain_view_in_a_remembering_game_gets_its_memory(monkeypatch):
    monkeypatch.setattr("regretless.agents.explanation._HINTS", 1)
    game = rl.remembering("kuhn")
    for view, memory in ("Kb", "('Kb',)"), ("Kpb", "('K', 'p', 'Kpb')"):
        with pytest.raises(rl.Error, match="whole memory") as caught:
            rl.explain(game, "uniform", None, view)
        assert memory in str(caught.value)


def test_a_bot_for_plain_views_is_told_about_memories():
    def bot(player, view, actions):
        return actions[view.startswith("K")]

    with pytest.raises(AttributeError) as caught:
        rl.match(rl.remembering("kuhn"), [bot, "uniform"], 4)
    assert "whole memory" in caught.value.__notes__[0]
    with pytest.raises(IndexError) as plain_error:
        rl.match("kuhn", [lambda player, view, actions: view[9], "uniform"], 4)
    assert not hasattr(plain_error.value, "__notes__")
