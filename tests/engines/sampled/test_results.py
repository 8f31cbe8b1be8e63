"""The result table."""

import numpy as np
import pytest

import regretless as rl
from regretless.support.abbreviation import abbreviate


def counters(trainer):
    table = trainer.table()
    cells = zip(table.gains.tolist(), table.games.tolist(), strict=True)
    return {(view, action): cell for (_, view, action), cell in zip(table.entries(), cells, strict=True)}


def preset(trainer, values):
    positions = {(view, action): index for index, (_, view, action) in enumerate(trainer.table().entries())}
    for entry, cell in values.items():
        trainer._engine._counters.cells[positions[entry]] = cell


def test_the_worked_example():
    """With 9 chips a player bets at K, with 8 calls at Krr, and ends with 13."""
    start = {("K", "r"): (900, 1000), ("Krr", "c"): (-3, 10), ("Krr", "f"): (-9, 10), ("Qr", "r"): (50, 10)}
    for seed in range(100):
        trainer = rl.trainer("toy_poker", "results", explore=0, seed=seed)
        preset(trainer, start)
        trainer.run(1)
        after = counters(trainer)
        if after["K", "r"] != start["K", "r"] and after["Qr", "r"] != start["Qr", "r"]:
            break
    assert after["K", "r"] == (904, 1001)
    assert after["Krr", "c"] == (2, 11)
    assert after["Qr", "r"] == (48, 11)


@pytest.mark.parametrize("threads", [1, 2])
def test_counters_stay_exact_beyond_32_bits(threads):
    trainer = rl.trainer("toy_poker(ranks='K', raises=0)", "results", threads=threads)
    preset(trainer, {("K", "c"): (2**40 + 1, 2**32 - 5)})
    trainer.run(1000)
    assert counters(trainer)["K", "c"] == (2**40 + 1001, 2**32 + 995)
    assert "c: 1.1T/4.3B" in str(trainer.table())


def test_the_strategy_is_the_share_of_games_without_exploration():
    trainer = rl.trainer("toy_poker", "results")
    preset(trainer, {("Kcr", "f"): (0, 5e9), ("Kcr", "c"): (9e9, 5e7), ("Kcr", "r"): (-1, 1e10)})
    assert trainer.strategy()["Kcr"] == pytest.approx({"f": 1 / 3, "c": 0, "r": 2 / 3})


def test_the_most_played_action_is_never_dropped():
    trainer = rl.trainer("toy_poker", "results", explore=1)
    preset(trainer, {("K", "c"): (0, 49), ("K", "r"): (0, 51)})
    assert trainer.strategy()["K"] == {"c": 0, "r": 1}


def test_exploration_has_the_rate_asked_for():
    trainer = rl.trainer("toy_poker", "results", explore=0.2)
    preset(trainer, {("Q", "c"): (1e15, 1)})
    trainer.run(300_000)
    games = {action: counters(trainer)["Q", action][1] for action in "cr"}
    assert games["r"] / sum(games.values()) == pytest.approx(0.1, abs=0.005)


def test_ties_are_broken_at_random():
    first_moves = []
    for seed in range(200):
        trainer = rl.trainer("toy_poker(ranks='K')", "results", explore=0, seed=seed)
        trainer.run(1)
        first_moves.append(counters(trainer)["K", "r"][1])
    assert 75 < sum(first_moves) < 125


@pytest.mark.parametrize("name", ["kuhn", "liars_dice(dice=(2, 2))"])
@pytest.mark.parametrize("threads", [1, 2, 3])
def test_every_game_counts_once_and_adds_its_payoff(name, threads):
    trainer = rl.trainer(name, "results", threads=threads)
    trainer.run(20_003)
    openings = [cell for (view, _), cell in counters(trainer).items() if not set(view) & set("pbx")]
    assert sum(games for _, games in openings) == 20_003
    assert all(abs(gains) <= 2 * games for gains, games in openings)


def test_gains_take_fractions():
    class Third(rl.Game):
        players = 1
        start = staticmethod(lambda: 0)
        turn = staticmethod(lambda state: rl.END if state else 0)
        actions = staticmethod(lambda state: ["go"])
        play = staticmethod(lambda state, action: 1)
        view = staticmethod(lambda state, player: "")
        payoffs = staticmethod(lambda state: [1 / 3])

    trainer = rl.trainer(Third(), "results")
    trainer.run(10)
    assert counters(trainer)["", "go"] == pytest.approx((10 / 3, 10))


def test_unseen_views_are_uniform_and_counted():
    solution = rl.solve("kuhn", "results", iterations=1)
    assert solution.unseen in (9, 10)
    assert sum(mix == {"p": 0.5, "b": 0.5} for mix in solution.strategy.values()) == solution.unseen
    assert any(f"{solution.unseen} of 12 views" in note for note in solution.notes)


def test_the_table_is_a_copy_with_whole_game_counts():
    trainer = rl.trainer("toy_poker", "results")
    table = trainer.table()
    trainer.run(10)
    assert table.games.dtype == np.int64
    assert not table.games.any()


@pytest.mark.parametrize(
    ("number", "text"),
    [(699e6, "699M"), (3.2e9, "3.2B"), (-3, "-3"), (1001, "1001"), (999_999, "1M"), (0.5, "0.5"), (-12_345, "-12.3K")],
)
def test_numbers_are_abbreviated(number, text):
    assert abbreviate(number) == text
