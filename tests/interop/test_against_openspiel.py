import pytest

import regretless as rl

pyspiel = pytest.importorskip("pyspiel")

GAMES = {"kuhn": "kuhn_poker", "kuhn(players=3)": "kuhn_poker(players=3)", "leduc": "leduc_poker"}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("algorithm", "solver"), [("cfr", "CFRSolver"), ("cfr+", "CFRPlusSolver")])
def test_the_first_fifty_iterations(name, algorithm, solver):
    game = pyspiel.load_game(GAMES[name])
    theirs, ours = getattr(pyspiel, solver)(game), rl.trainer(name, algorithm)
    for done in range(1, 51):
        theirs.evaluate_and_update_policy()
        solution = ours.run(1)
        if done <= 5 or done % 10 == 0:  # their measuring is slow, and a difference would stay in the average
            expected = pyspiel.nash_conv(game, theirs.average_policy()) / game.num_players()
            assert solution.exploitability == pytest.approx(expected, abs=1e-9)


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


@pytest.mark.parametrize(
    "name",
    [
        "kuhn_poker",
        "kuhn_poker(players=3)",
        "leduc_poker",
        "goofspiel(num_cards=4,imp_info=True)",
        "liars_dice(dice_sides=3)",
        "matrix_rps",
        "first_sealed_auction(max_value=4)",
        "tiny_hanabi",
    ],
)
def test_openspiel_measures_an_exported_policy_as_we_do(name):
    from open_spiel.python.algorithms.exploitability import nash_conv

    game = rl.game(f"openspiel:{name}")
    solution = rl.solve(game, "dcfr", iterations=7)
    policy = rl.to_openspiel(game, solution.strategy)
    assert nash_conv(policy.game, policy) / game.players == pytest.approx(solution.exploitability, abs=1e-9)
    assert pyspiel.nash_conv(policy.game, policy.table()) / game.players == pytest.approx(
        solution.exploitability, abs=1e-9
    )


@pytest.mark.parametrize("name", ["connect_four", "negotiation", "pig(winscore=10)"])
def test_a_game_that_does_not_fit_is_sampled(name, tmp_path):
    solution = rl.solve(f"openspiel:{name}", iterations=20, out=tmp_path / "run.rgl")
    assert solution.algorithm == "outcome"
    assert solution.exploitability is None
    assert rl.load(tmp_path / "run.rgl", f"openspiel:{name}").run(1).iterations == 21
    with pytest.raises(rl.Error, match="sampled algorithm"):
        rl.solve(f"openspiel:{name}", "cfr")


def test_a_traversal_that_outgrows_its_estimate_gives_up():
    with pytest.raises(rl.Error, match="One traversal"):
        rl.solve("openspiel:pig(winscore=10)", "external", iterations=20)


def test_parameters_can_be_spaced_or_passed_as_keywords():
    spaced, keywords = rl.game("openspiel:kuhn_poker( players = 3 )"), rl.game("openspiel:kuhn_poker", players=3)
    assert spaced.name == keywords.name == "openspiel:kuhn_poker(players=3)"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kun_poker", "Did you mean 'kuhn_poker'"),
        ("kuhn_poker(player=3)", "Did you mean 'players'"),
        ("kuhn_poker(players=3", "brackets"),
        ("kuhn_poker(players=1)", "cannot load"),
        ("mfg_crowd_modelling", "mean-field"),
    ],
)
def test_wrong_names_are_refused(name, message, cli):
    cli("solve", f"openspiel:{name}").refuses(message)
