"""Backward induction and best responses, on the graph of states."""

import plain
import pytest

import regretless as rl


def test_backward_solves_sticks():
    solution = rl.solve("sticks(sticks=200)")
    assert (solution.algorithm, solution.stopped_by) == ("backward", "solved")
    assert (solution.value, solution.exploitability) == ((1, -1), 0)
    assert all(solution.strategy[left][(left - 1) % 4] == 1 for left in range(2, 201) if left % 4 != 1)
    assert rl.solve("sticks(sticks=201)", seconds=100).value == (-1, 1)


def test_tic_tac_toe_is_a_draw_and_the_strategy_never_loses():
    game = rl.game("tic_tac_toe")
    solution = rl.solve(game)
    assert (solution.infosets, solution.value, solution.exploitability) == (4520, (0, 0), 0)
    for seat in (0, 1, None):
        seen, states = set(), [game.start()]
        while states:
            if (state := states.pop()) in seen:
                continue
            seen.add(state)
            if (turn := game.turn(state)) == rl.END:
                assert seat is None or game.payoffs(state)[seat] >= 0
            else:
                mix = solution.strategy[game.view(state, turn)]
                states += [game.play(state, move) for move in mix if turn != seat or mix[move]]
    assert len(seen) == 5478


def test_best_responses_over_states_match_the_plain_version():
    game = rl.game("sticks(sticks=9)")
    assert rl.value(game, "uniform") == pytest.approx(plain.value(game, [{}, {}]))
    assert rl.exploitability(game, "uniform") == pytest.approx(plain.exploitability(game, [{}, {}]))
    response = rl.best_response(game, "uniform", 1)
    assert rl.value(game, response.strategy)[1] == pytest.approx(response.value)


def test_cfr_on_a_game_of_states_is_measured_exactly():
    assert rl.solve("sticks(sticks=10)", "cfr+", iterations=300).exploitability < 1e-3


def test_backward_refuses_hidden_information():
    with pytest.raises(rl.Error, match="pin down"):
        rl.solve("kuhn", "backward")


class Piles(rl.Game):
    """Take one from either of two piles. Whoever takes the last wins, so only the total's parity matters."""

    def __init__(self, size):
        self.size = size

    def start(self):
        return self.size, self.size

    def turn(self, state):
        return sum(state) % 2 if any(state) else rl.END

    def actions(self, state):
        return [pile for pile in (0, 1) if state[pile]]

    def play(self, state, action):
        return state[0] - 1 + action, state[1] - action

    def view(self, state, player):
        return state

    def payoffs(self, state):
        return -1, 1


def test_a_python_game_that_backward_solves_is_measured():
    game = Piles(399)
    solution = rl.solve(game, "backward")
    assert solution.infosets == 160_000 - 1
    assert rl.exploitability(game, solution.strategy) == 0
    assert rl.value(game, "uniform") == (-1, 1)
