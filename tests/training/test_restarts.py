"""Restarts, in games whose equilibria do not all pay the same."""

import pytest

import regretless as rl

# From uniform play, both settle on the safe 7. The 10 needs them to trust each other.
PAYOFFS = [[10, -30, 0], [-30, 7, 6], [0, 6, 5]]
CLIMBING = rl.matrix_game([PAYOFFS, PAYOFFS])


def test_one_run_says_that_others_may_pay_more():
    solution = rl.solve(CLIMBING)
    assert solution.value == pytest.approx((7, 7), abs=1e-3)
    assert "Other equilibria may pay more" in solution.notes[-1]
    assert not any("equilibria" in note for note in rl.solve("kuhn").notes)


@pytest.mark.parametrize("algorithm", [None, "cfr+"])
def test_the_best_run_is_kept_and_saved(algorithm, tmp_path):
    solution = rl.solve(CLIMBING, algorithm, restarts=30, iterations=500, out=tmp_path / "run.rgl")
    assert solution.value == pytest.approx((10, 10), abs=0.01)
    assert (len(solution.details["runs"]), max(solution.details["runs"])) == (31, solution.value[0])
    assert rl.load_strategy(tmp_path / "run.rgl") == solution.strategy
    assert [path.name for path in tmp_path.iterdir()] == ["run.rgl"]
    assert rl.load(tmp_path / "run.rgl", CLIMBING).run(10).value == pytest.approx((10, 10), abs=0.01)
    assert rl.solve(CLIMBING, algorithm, restarts=30, iterations=500).details == solution.details


def test_a_sampled_learner_restarts_with_other_seeds():
    assert len(set(rl.solve(CLIMBING, "outcome", restarts=3, iterations=50).details["runs"])) == 4


def test_tiny_hanabi():
    pytest.importorskip("pyspiel")
    game = rl.game("openspiel:tiny_hanabi")
    assert [rl.solve(game, restarts=30, seed=seed).value[0] for seed in range(5)] == pytest.approx([10] * 5, abs=1e-3)


def test_an_exact_algorithm_has_only_one_start():
    with pytest.warns(rl.GameWarning, match="restarts has no effect"):
        rl.solve("sticks", restarts=2)


def test_from_the_command_line(cli):
    rl.save_game(CLIMBING, "climbing.nfg")
    data = cli("solve", "climbing.nfg", "--restarts", 30, "--out", "run.rgl", "--json").json
    assert (
        data["value"]
        == cli("eval", "climbing.nfg", "run.rgl", "--json").json["value"]
        == pytest.approx([10, 10], abs=0.01)
    )
    cli("solve", "climbing.nfg", "--restarts", 1, "--resume", "run.rgl").refuses("--resume")
    cli("solve", "kuhn", "--restarts", -1).refuses("restarts must be")
