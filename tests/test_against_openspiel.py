import pytest

import regretless as rl

pyspiel = pytest.importorskip("pyspiel")

GAMES = {"kuhn": "kuhn_poker", "kuhn(players=3)": "kuhn_poker(players=3)", "leduc": "leduc_poker"}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("algorithm", "solver"), [("cfr", "CFRSolver"), ("cfr+", "CFRPlusSolver")])
def test_the_first_fifty_iterations(name, algorithm, solver):
    game = pyspiel.load_game(GAMES[name])
    theirs, ours = getattr(pyspiel, solver)(game), rl.trainer(name, algorithm)
    for _ in range(50):
        theirs.evaluate_and_update_policy()
        expected = pyspiel.nash_conv(game, theirs.average_policy()) / game.num_players()
        assert ours.run(1).exploitability == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "their_name"),
    [
        ("kuhn(players=4)", "kuhn_poker(players=4)"),
        ("leduc(players=3)", "leduc_poker(players=3)"),
        ("liars_dice(dice=2, sides=2)", "liars_dice(numdice=2,dice_sides=2)"),
        ("liars_dice(sides=4)", "liars_dice(dice_sides=4)"),
    ],
)
def test_larger_games_have_the_same_views_and_values(name, their_name):
    game = pyspiel.load_game(their_name)
    uniform = pyspiel.UniformRandomPolicy(game)
    expected = pyspiel.expected_returns(game.new_initial_state(), uniform, -1, True)
    solution = rl.solve(name, "cfr", iterations=1)
    assert solution.value == pytest.approx(expected, abs=1e-9)
    assert solution.infosets == len(uniform.policy_table())
