"""Whatever is given is used, or named in a warning."""

import pytest

import regretless as rl

SPOT = {"board": "Td9d6hQc", "oop": "AA,87s", "ip": "KK", "pot": 100, "stack": 100}
FLAGS = [part for name, value in SPOT.items() for part in (f"--{name}", value)]


@pytest.fixture(scope="module")
def solution():
    return rl.postflop(**SPOT, iterations=10)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *{"iterations": 50, "seconds": 1, "target_pct": 0.5, "algorithm": "cfr+"}.items(),
        *{"bits": 16, "threads": 2, "checkpoint": 5, "on_progress": print}.items(),
    ],
)
def test_training_arguments_beside_a_strategy(solution, name, value):
    with pytest.warns(rl.GameWarning, match=f"^{name} has no effect") as told:
        given = rl.postflop(solution.game, strategy=solution.strategy, **{name: value})
    assert given.exploitability_pct == pytest.approx(solution.exploitability_pct)
    assert [one.filename for one in told] == [__file__]


def test_a_given_strategy_is_saved(solution, tmp_path):
    rl.postflop(solution.game, strategy=solution.strategy, out=tmp_path / "given.rgl")
    assert rl.load_postflop(tmp_path / "given.rgl").strategy == solution.strategy


def test_views_that_a_given_strategy_lacks_are_noted(solution):
    (note,) = rl.postflop(solution.game, strategy={"AsAh": {"check": 1}}).notes
    assert "played uniformly" in note


@pytest.mark.parametrize(
    "options", [{"rake_cap": 3}, {"leads": "33%", "board": "Td9d6hQc2s"}, {"hand_order": "pio"}, {"checkpoint": 5}]
)
def test_options_with_nothing_to_act_on(options):
    with pytest.warns(rl.GameWarning, match=f"^{next(iter(options))} has no effect"):
        rl.postflop(**SPOT | options, iterations=1)


def test_streets_that_are_gone_cannot_be_saved(solution, tmp_path):
    solution.save(tmp_path / "turn.rgl", "turn")
    with pytest.warns(rl.GameWarning, match="streets='all' has no effect"):
        rl.load_postflop(tmp_path / "turn.rgl").save(tmp_path / "again.rgl", "all")


def test_one_file_for_many_stacks(tmp_path):
    with pytest.warns(rl.GameWarning, match="keeps the last"):
        rl.push_fold_table([1, 2], out=tmp_path / "run.rgl")


@pytest.mark.parametrize(
    ("command", "named"),
    [
        (["postflop", *FLAGS, "--dry-run", "--out", "t.rgl", "--line", "check"], "--out, --line have"),
        (["postflop", *FLAGS, "--dry-run", "--format", "csv"], "--format csv has"),
        (["postflop", "saved.rgl", "--json", "--format", "csv"], "--format csv has"),
        (["postflop", "saved.rgl", "--threads", 2], "--threads has"),
        (["postflop", "saved.rgl", "--out", "t.rgl", "--checkpoint", 2], "--checkpoint has"),
        (["pushfold", "--stack", 2, "--step", 1], "--step has"),
        (["equity", "AA", "KK", "--hand-order", "pio"], "--hand-order has"),
    ],
)
@pytest.mark.filterwarnings("always")
def test_flags(cli, solution, command, named):
    solution.save("saved.rgl")
    outcome = cli(*command)
    assert outcome.code == 0
    assert outcome.err.startswith(f"Warning: {named} no effect")
