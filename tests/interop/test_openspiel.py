"""OpenSpiel's games as its users hand them over, and our policies as they use them."""

import pickle
import random

import pytest
from conftest import run_python

import regretless as rl

pyspiel = pytest.importorskip("pyspiel")

BREAKTHROUGH = "breakthrough(rows=3,columns=2)"
REPEATED = "repeated_game(stage_game=matrix_pd(),num_repetitions=3)"  # its observations leave out which round it is
GOOFSPIEL = "goofspiel(num_cards=4,points_order=descending)"
OPEN_GAMES = [
    BREAKTHROUGH,
    REPEATED,
    "pig(winscore=3,horizon=5,diceoutcomes=2)",
    "catch(rows=4,columns=3)",
    GOOFSPIEL,
    "goofspiel(num_cards=3,players=3,points_order=ascending,returns_type=total_points)",
]


def random_strategy(game):
    """A mix for each of each player's views."""
    rng, shape = random.Random(0), rl.solve(game, "cfr", iterations=1).strategy
    weights = [
        {view: {action: rng.random() ** 3 for action in mix} for view, mix in shape.player(player).items()}
        for player in range(game.players)
    ]
    return [
        {view: {action: weight / sum(mix.values()) for action, weight in mix.items()} for view, mix in table.items()}
        for table in weights
    ]


def worth(policy, states, player, responds):
    """Expectimax over OpenSpiel's own states, by one who knows every move but those that are being made at once.

    `states` are those that differ only in such moves, each with its probability.
    """
    state = states[0][0]
    if state.is_terminal():
        return sum(weight * other.returns()[player] for other, weight in states)
    mover, is_simultaneous = state.current_player(), policy.game.get_type().short_name.startswith("turn_based")

    def onward(children):
        if is_simultaneous and 0 <= mover < policy.game.num_players() - 1:
            return worth(policy, children, player, responds)
        return sum(worth(policy, [child], player, responds) for child in children)

    if mover == player and responds:
        return max(onward([(one.child(action), weight) for one, weight in states]) for action in state.legal_actions())
    return onward(
        [
            (one.child(action), weight * share)
            for one, weight in states
            for action, share in (one.chance_outcomes() if mover < 0 else policy.action_probabilities(one).items())
        ]
    )


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_games_of_perfect_information_are_measured_exactly(name):
    game = rl.game(f"openspiel:{name}")
    strategy = random_strategy(game)
    policy = rl.to_openspiel(game, strategy)
    start = [(policy.game.new_initial_state(), 1.0)]
    best, value = ([worth(policy, start, seat, responds) for seat in range(game.players)] for responds in (True, False))
    assert sum(best) - sum(value) > 0.01
    assert rl.exploitability(game, strategy) == pytest.approx((sum(best) - sum(value)) / game.players, abs=1e-12)
    for player in range(game.players) if name != REPEATED else ():
        response = rl.best_response(game, strategy, player)
        assert response.value == pytest.approx(best[player], abs=1e-12)
        assert rl.value(game, response.strategy)[player] == pytest.approx(best[player], abs=1e-12)


def test_a_best_response_that_needs_more_than_the_views_is_refused():
    game = rl.game(f"openspiel:{REPEATED}")
    with pytest.raises(rl.Error, match="part of the past that this game's views leave out"):
        rl.best_response(game, random_strategy(game), 1)


def test_a_board_that_settles_the_future_is_solved_backward(cli):
    result = cli("solve", f"openspiel:{BREAKTHROUGH}", "--out", "run.rgl", "--json").json
    assert (result["algorithm"], result["exploitability"]) == ("backward", 0)
    assert cli("eval", f"openspiel:{BREAKTHROUGH}", "run.rgl", "--json").json["exploitability"] == 0


@pytest.mark.parametrize("name", [GOOFSPIEL, f"turn_based_simultaneous_game(game={GOOFSPIEL})"])
def test_goofspiel_with_open_bids_is_solved_to_a_target(name):
    game = rl.game(f"openspiel:{name}")
    solution = rl.solve(game, target=1e-3)
    policy = rl.to_openspiel(game, solution.strategy)
    assert 0 < solution.exploitability <= 1e-3
    assert pyspiel.exploitability(policy.game, policy.table()) == pytest.approx(solution.exploitability, abs=1e-12)
    with pytest.raises(rl.Error, match="lp needs perfect recall"):
        rl.solve(game, "lp")


def test_views_that_forget_hidden_moves_stay_unmeasured():
    with pytest.warns(rl.GameWarning, match="imperfect recall"):
        assert rl.exploitability("openspiel:liars_dice_ir(dice_sides=3,recall_length=1)", "uniform") is None


@pytest.mark.parametrize(
    ("make", "value"),
    [
        (lambda: pyspiel.load_game("kuhn_poker"), -1 / 18),
        (lambda: "openspiel:python_kuhn_poker", -1 / 18),
        (lambda: pyspiel.load_efg_game(pyspiel.get_kuhn_poker_efg_data()), -1 / 18),
        (lambda: pyspiel.create_matrix_game([[2, -1], [-1, 1]], [[-2, 1], [1, -1]]), 0.2),
    ],
)
def test_game_objects_and_games_in_python_are_solved(make, value, tmp_path):
    solution = rl.solve(make(), target=1e-6, out=tmp_path / "run.rgl")
    assert solution.value[0] == pytest.approx(value, abs=1e-5)
    policy = rl.to_openspiel(make(), rl.load(tmp_path / "run.rgl", make()).strategy())
    assert pyspiel.exploitability(policy.game, policy.table()) == pytest.approx(solution.exploitability, abs=1e-12)


def test_a_game_in_python_is_found_by_a_fresh_process():
    assert run_python("import regretless as rl; print(rl.game('openspiel:python_kuhn_poker').players)") == "2\n"


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("nim", {"pile_sizes": "5"}, {"pile_sizes": "5"}),
        ("nim", {"pile_sizes": 5}, {"pile_sizes": "5"}),
        ("nim(pile_sizes=5)", {}, {"pile_sizes": "5"}),
        ("nim(pile_sizes='2;3')", {"is_misere": "False"}, {"pile_sizes": "2;3", "is_misere": False}),
        ("kuhn_poker", {"players": "3"}, {"players": 3}),
        ("go(komi=6,board_size=5)", {}, {"komi": 6.0}),
    ],
)
def test_parameters_get_the_types_that_their_game_declares(name, options, expected):
    game = rl.game(f"openspiel:{name}", **options)
    for again in (game, rl.game(game.name), pickle.loads(pickle.dumps(game))):
        assert again.rules.get_parameters().items() >= expected.items()


@pytest.mark.parametrize(
    "make",
    [
        lambda: "openspiel:kuhn_poker",
        lambda: "openspiel:python_kuhn_poker",
        lambda: "openspiel:goofspiel(num_cards=3)",
        lambda: f"openspiel:{BREAKTHROUGH}",
        lambda: pyspiel.load_game("nim", {"pile_sizes": "5"}),
        lambda: pyspiel.load_game("goofspiel", {"num_cards": 3}),
    ],
)
def test_a_policy_is_pickled_for_another_process(make, tmp_path):
    policy = rl.to_openspiel(make(), rl.solve(make(), "cfr", iterations=3).strategy)
    (tmp_path / "policy").write_bytes(pickle.dumps(policy))
    code = "import pickle; print(pickle.load(open('policy', 'rb')).table())"
    assert run_python(code, cwd=tmp_path) == f"{policy.table()}\n"


def test_a_game_that_openspiel_cannot_make_again_is_not_pickled():
    game = rl.game(pyspiel.create_matrix_game([[2, -1], [-1, 1]], [[-2, 1], [1, -1]]))
    with pytest.raises(pickle.PicklingError, match="from its name and parameters"):
        pickle.dumps(game)


def test_a_table_of_observations_has_the_keys_of_a_tabular_policy():
    from open_spiel.python.algorithms.get_all_states import get_all_states

    game = rl.game("openspiel:catch(rows=4,columns=3)")
    policy = rl.to_openspiel(game, random_strategy(game))
    states = get_all_states(policy.game, include_terminals=False, include_chance_states=False).values()
    expected = {state.observation_string(): policy.action_probabilities(state) for state in states}
    assert {key: dict(mix) for key, mix in policy.table().items()} == expected


def test_a_table_warns_where_one_key_stands_for_two_players():
    game = rl.game("openspiel:breakthrough(rows=4,columns=2)")
    with pytest.warns(rl.GameWarning, match="one key to states that differ"):
        rl.to_openspiel(game, "uniform").table()
