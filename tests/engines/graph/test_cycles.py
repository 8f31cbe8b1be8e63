"""Games that can come back to a state."""

import itertools

import numpy as np
import pytest
from conftest import EPISODE_LEARNERS, example
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from random_games import SharedStates, seeds

import regretless as rl


class Listed(rl.Game):
    """A state's name gives its turn and where its moves lead. A number ends the game, and is the first player's."""

    def __init__(self, **states):
        self.states = states

    def start(self):
        return next(iter(self.states))

    def turn(self, state):
        return self.states[state][0] if state in self.states else rl.END

    def actions(self, state):
        return self.states[state][1:]

    def chances(self, state):
        return dict.fromkeys(self.actions(state), 1 / len(self.actions(state)))

    def play(self, state, action):
        return action

    def view(self, state, player):
        return state

    def payoffs(self, state):
        return state, -state


def states_of(game):
    found = [game.start()]
    for state in found:
        found += [after for after in dict.fromkeys(moves_of(game, state).values()) if after not in found]
    return found


def moves_of(game, state):
    turn = game.turn(state)
    moves = [] if turn == rl.END else game.chances(state) if turn == rl.CHANCE else game.actions(state)
    return {move: game.play(state, move) for move in moves}


def chain_value(game, mix_at):
    """The first player's, by squaring the Markov chain's matrix. Play that never ends gets nothing."""
    states = states_of(game)
    steps, paid = np.zeros((len(states), len(states))), np.zeros(len(states))
    for at, state in enumerate(states):
        if (turn := game.turn(state)) == rl.END:
            steps[at, at], paid[at] = 1, game.payoffs(state)[0]
            continue
        for move, odds in (game.chances(state) if turn == rl.CHANCE else mix_at(state)).items():
            steps[at, states.index(game.play(state, move))] += odds
    return np.linalg.matrix_power(steps, 1 << 16)[0] @ paid


@settings(max_examples=120)
@given(st.builds(SharedStates, seeds, layers=st.just(4), width=st.just(2), hidden=st.just(False), back=st.just(0.6)))
def test_value_iteration_finds_the_minimax_over_pure_strategies(game):
    def pure(player):
        own = [state for state in states_of(game) if game.turn(state) == player]
        for moves in itertools.product(*map(game.actions, own)):
            yield {state: {move: 1} for state, move in zip(own, moves, strict=True)}

    value = max(min(chain_value(game, (mine | theirs).get) for theirs in pure(1)) for mine in pure(0))
    solution = rl.solve(game)
    assert (solution.algorithm, solution.stopped_by) == ("backward", "solved")
    assert solution.value[0] == pytest.approx(value, abs=1e-8)
    assert rl.best_response(game, "uniform", 0).value == pytest.approx(
        max(chain_value(game, lambda state, mine=mine: mine.get(state) or uniform(game, state)) for mine in pure(0)),
        abs=1e-8,
    )


@pytest.mark.parametrize(("again", "value"), [(6, 3), ("roll", 1.5)])
def test_a_game_of_chance_alone(again, value):
    game = Listed(roll=(rl.CHANCE, 1, 2, again))
    assert rl.solve(game).value[0] == pytest.approx(value)
    assert rl.balance(game, "uniform").value[0] == pytest.approx(value)
    if again != "roll":
        assert rl.solve(game, "cfr", form="graph", iterations=2).value[0] == pytest.approx(value)


def uniform(game, state):
    return dict.fromkeys(game.actions(state), 1 / len(game.actions(state)))


def test_a_value_that_an_early_sweep_overrates_does_not_stay_on_a_cycle():
    # Going pays 2 at once, or later -8, with a way back that puts all of it in one component.
    game = Listed(
        wait=(0, "wait", "go"), go=(rl.CHANCE, 2, "slow"), slow=(rl.CHANCE, "go", "on"), on=(rl.CHANCE, -8, "back"),
        back=(rl.CHANCE, "slow", "wait"),
    )  # fmt: skip
    solution = rl.solve(game)
    assert (solution.value[0], solution.exploitability, solution.strategy["wait"]["wait"]) == (0, 0, 1)


@pytest.mark.parametrize("leak", [1e-5, 1e-9])
def test_a_slow_way_out_of_a_cycle_is_followed_or_warned_of(leak):
    game = Listed(enter=(0, "loop"), loop=(rl.CHANCE, "loop", 1))
    game.chances = lambda state: {"loop": 1 - leak, 1: leak}
    if leak > 1e-6:
        assert rl.value(game, "uniform")[0] == pytest.approx(1, abs=1e-8)
    else:
        with pytest.warns(rl.GameWarning, match="before it settled"):
            rl.value(game, "uniform")


def test_a_forgetful_bot_is_measured_where_memories_have_no_keys():
    pig = example("pig").Pig(10)
    assert rl.exploitability(rl.remembering(pig), "uniform") == rl.exploitability(pig, "uniform") > 0


def test_a_winner_moves_on_and_a_loser_stays():
    assert rl.solve(Listed(here=(0, "here", 1))).value == pytest.approx((1, -1))
    assert rl.solve(Listed(here=(0, "here", -1))).value == (0, 0)


def test_endless_play_pays_nothing_in_a_match_too():
    game, staying = Listed(here=(0, "here", 5)), {"here": {"here": 1}}
    assert rl.value(game, staying) == (0, 0)
    assert rl.match(game, [staying, "uniform"], 4).mean == (-2.5, 2.5)


def test_a_state_without_a_way_out_is_a_slip():
    with pytest.raises(rl.Error, match=r"for ever.*Moves that lead there: player 0 'pit'"):
        rl.check(Listed(edge=(0, 1, "pit"), pit=(1, "pit")))


def test_so_is_a_game_with_no_end_at_all():
    with pytest.raises(rl.Error, match="for ever"):
        rl.solve(Listed(here=(0, "there"), there=(1, "here")))


def test_pig():
    solution = rl.solve(example("pig").Pig(10))
    assert (solution.value[0] + 1) / 2 == pytest.approx(0.709424, abs=1e-6)
    assert solution.exploitability < 1e-10


def test_a_walk_may_wind_through_more_states_than_a_game_may_have_moves():
    class Ring(Listed):
        def turn(self, state):
            return rl.END if state < 0 else 0

        def actions(self, state):
            return "back to the start", "on", "stop"

        def start(self):
            return 0

        def play(self, state, action):
            return {"on": (state + 1) % 110_000, "stop": -1}.get(action, 0)

    assert rl.check(Ring()).infosets == 110_000


@pytest.mark.filterwarnings("ignore::regretless.GameWarning")
@settings(max_examples=10)
@given(st.builds(SharedStates, seeds, back=st.just(0.4)))
def test_hidden_cycles_are_sampled_and_have_an_exact_value(game):
    assume("earlier state" in rl.plan(game).why)
    solution = rl.solve(game, iterations=300, threads=2)
    assert (solution.algorithm, solution.exploitability) == ("outcome", None)
    assert rl.value(game, "uniform")[0] == pytest.approx(
        chain_value(game, lambda state: uniform(game, state)), abs=1e-9
    )
    with pytest.raises(rl.Error, match="earlier state"):
        rl.solve(game, "cfr")
    assert rl.solve(rl.remembering(game), iterations=5).exploitability is None


@pytest.mark.filterwarnings("ignore::regretless.GameWarning")
def test_the_default_finds_the_equilibrium_of_a_game_that_is_replayed_on_a_tie():
    game = Listed(throw=(rl.ALL,))
    game.choices = lambda state, player: (0, 1, 2)
    game.play = lambda state, hands: ("throw", 2, -1)[(hands[0] - hands[1]) % 3]
    solution = rl.solve(game, iterations=10**6)
    assert solution.value[0] == pytest.approx(0.5, abs=1e-3)
    assert list(solution.strategy.player(0)["throw"].values()) == pytest.approx([1 / 3] * 3, abs=0.02)
    assert any("rl.exploit" in note for note in solution.notes)


@pytest.mark.parametrize("algorithm", EPISODE_LEARNERS)
def test_learners_play_pig(algorithm):
    game = example("pig").Pig(10)
    assert rl.solve(game, algorithm, iterations=100_000).exploitability < rl.exploitability(game, "uniform") / 2
