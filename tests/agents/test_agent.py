"""An agent that gives only `mix` can do all that the built-in ones can."""

import random

import pytest
from conftest import forms_of

import regretless as rl
from regretless.agents.agent import Agent, Uniform
from regretless.agents.exploiting import exploit_agent
from regretless.agents.matches import Seating, play_games, summarise
from regretless.agents.strategies import agent_for
from regretless.support.run_loop import Limits


class AlwaysBets(Agent):
    def mix(self, player, view, actions):
        return [action == "b" for action in actions]


@pytest.fixture
def kuhn():
    return forms_of("kuhn").played


def test_it_plays_a_match_and_is_exploited_as_its_strategy_is(kuhn):
    strategy = {view: {"b": 1} for view in rl.solve("kuhn", iterations=1).strategy}
    tally = play_games(kuhn.machine, Seating([AlwaysBets(), Uniform()], [0, 1]), 5, Limits(2000))
    assert summarise([0, 1], tally) == rl.match("kuhn", [strategy, "uniform"], 2000, seed=5)
    found = exploit_agent(kuhn, AlwaysBets(), Limits(2000), None, 5, False)
    assert found.attempts[0] == rl.exploit("kuhn", strategy, iterations=2000, seed=5).attempts[1]


def test_it_acts_in_a_state(kuhn):
    state = kuhn.game.start()
    while kuhn.game.turn(state) == rl.CHANCE:
        state = kuhn.game.play(state, next(iter(kuhn.game.chances(state))))
    assert {AlwaysBets().act(kuhn.game, state, random.Random(seed)) for seed in range(20)} == {"b"}
    assert {Uniform().act(kuhn.game, state, random.Random(seed)) for seed in range(20)} == {"b", "p"}


def test_one_that_reads_states_says_that_a_view_is_not_enough():
    with pytest.raises(rl.Error, match="cannot choose from a view alone"):
        agent_for(forms_of("coup").played, "rules").mix(0, "a view", ["income"])
