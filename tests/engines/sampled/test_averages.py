"""Monte Carlo CFR's average strategy is unbiased, with any number of players."""

import numpy as np
import plain
import pytest
from random_games import RandomGame

import regretless as rl
from regretless.rules import played

METHODS = ["outcome", "external", "cs"]


@pytest.mark.parametrize("algorithm", METHODS)
@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize(("players", "seed"), [(1, 7), (2, 7), (3, 7), (3, 6), (4, 3)])
def test_the_expected_sums_are_the_full_trees(algorithm, linear, players, seed):
    """Regrets too large for training to move fix the policy. It leaves some actions out, and so some of the game."""
    game, rounds = RandomGame(seed, players, depth=3), 200_000
    trainer = rl.trainer(game, algorithm, linear=linear)
    cells, entries = trainer._engine._counters.cells, trainer.table().entries()
    cells[:, 0] = np.random.default_rng(seed).choice([-1, -1, 1, 3], len(cells)) * 1e30
    regrets = [{} for _ in range(players)]
    for (player, view, action), regret in zip(entries, cells[:, 0], strict=True):
        regrets[player].setdefault(view, {})[action] = regret
    policy = [
        {view: dict(zip(row, plain.proportional([*row.values()]), strict=True)) for view, row in table.items()}
        for table in regrets
    ]
    iterations = trainer.run(rounds * players if algorithm == "outcome" else rounds).iterations
    truth = plain.average_terms(game, policy)
    expected = np.array([truth[entry] for entry in entries])
    found = cells[:, 1] / rounds / (iterations / 2 if linear else 1)
    assert expected.min() == 0 < 0.2 < expected.max()
    assert found == pytest.approx(expected, rel=0.04, abs=0.01)
    assert not found[expected == 0].any()


class Deterrent(rl.Game):
    """`first` stays out, or comes in and gives `second` a dominant move. Any other players are idle.

    Once `first` has learned to stay out, only the average can bring `second` round to that move.
    """

    def __init__(self, players, first, second):
        self.players, self.first, self.second = players, first, second

    def start(self):
        return ""

    def turn(self, state):
        return {"": self.first, "in": self.second}.get(state, rl.END)

    def actions(self, state):
        return ["fight", "yield"] if state else ["in", "out"]

    def play(self, state, action):
        return action

    def view(self, state, player):
        return state

    def payoffs(self, state):
        won = {"out": 0, "fight": -3, "yield": 4}[state]
        return [won * ((player == self.first) - (player == self.second)) for player in range(self.players)]


@pytest.mark.parametrize("algorithm", METHODS)
@pytest.mark.parametrize("seats", [(2, 0, 1), (3, 0, 1), (3, 0, 2), (3, 1, 0), (3, 2, 1), (5, 1, 3)])
@pytest.mark.parametrize("threads", [1, 2])
def test_the_average_moves_where_no_one_goes(algorithm, seats, threads):
    """By luck `first` may stay out from the start. Then `second` has no regrets, and truly plays half and half."""
    game, fights = Deterrent(*seats), []
    for seed in range(8):
        trainer = rl.trainer(game, algorithm, seed=seed, threads=threads, linear=False)
        fights.append(trainer.run(50_000).strategy.player(game.second)["in"]["fight"])
        table = trainer.table()
        has_learned = table.regrets[table.entries().index((game.second, "in", "fight"))] > 0
        assert fights[-1] == pytest.approx(1 if has_learned else 0.5, abs=0.01)
    assert max(fights) > 0.99


def test_so_does_a_learners():
    game, learner = Deterrent(3, 1, 0), rl.Learner("outcome", players=3, seed=1)
    for _ in range(4000):
        episode, state = learner.episode(), game.start()
        while (player := game.turn(state)) != rl.END:
            state = episode.choose(player, state, game.actions(state))
        episode.finish(game.payoffs(state))
    assert learner.strategy().player(0)["in"]["fight"] > 0.98


@pytest.mark.parametrize("algorithm", METHODS)
@pytest.mark.parametrize("walked", [True, False])
def test_three_player_kuhn_keeps_improving(algorithm, walked, monkeypatch):
    if not walked:
        monkeypatch.setattr(played, "WALKED_NODES", 1)
    trainer, unit = rl.trainer("kuhn(players=3)", algorithm), 10 if algorithm == "outcome" else 1
    early, late = trainer.run(2000 * unit).exploitability, trainer.run(200_000 * unit).exploitability
    assert late < min(early / 3, 0.006)
