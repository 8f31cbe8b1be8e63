"""The sampler, against shuffled decks and the exact table of equities; and the intervals that come of it."""

import numpy as np
import pytest
from plain_tournament import shuffled_gains

import regretless as rl
from regretless.cards.deck import CLASS_OF_HAND, CLASSES, HAND_MASKS
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.payouts import Payouts
from regretless.games.tournament.tree import Node, decisions
from regretless.poker.tournament.evaluation import HeadsUp, evaluating

TIGHTNESS = np.array([rl.cards.equity(name, "any")[0] for name in CLASSES])


def some_strategy(setup, seed):
    """Better hands go in more often, so that folds tell of the cards."""
    bars = np.random.default_rng(seed).uniform(0.45, 0.6, (2**setup.seats - 1, 1))
    return np.where(decisions(setup)[:, None], np.clip(0.5 + 20 * (TIGHTNESS - bars), 0, 1), 1)


@pytest.mark.parametrize(
    "options",
    [
        {"stacks": (9, 4, 14, 6), "prizes": (50, 30, 20), "ante": 0.2, "bounties": (3, 9, 1, 5)},
        {"stacks": (7, 7, 3, 11, 0.3, 9), "prizes": (50, 30, 20, 8), "field": (4, 20), "bounties": 5},
        {"stacks": (6, 6, 0.4, 3), "big_blind_ante": 1},
    ],
)
def test_gains_and_reach_equal_those_of_shuffled_decks(options):
    setup, deals = setup_of(rl.game("tournament", **options)), 400_000
    strategy, nodes = some_strategy(setup, 1), decisions(setup)
    gain, squares, reach = shuffled_gains(Payouts(setup), strategy, deals, 2)[:, nodes]
    with evaluating(setup, 3, 2) as evaluator:
        sums = evaluator.sums(strategy, nodes * 40_000)
    for ours, plain, variance in (sums.gain[nodes], gain, squares - gain**2), (sums.reach[nodes], reach, reach):
        errors = ((ours - plain) / np.sqrt(variance / deals + 1e-30))[reach * deals > 50]
        assert len(errors) > 500
        assert errors.std() < 1.15
        assert abs(errors.mean()) < 0.2


@pytest.fixture
def sampled(monkeypatch):
    """Two seats are then sampled, as more are."""
    return lambda: monkeypatch.setattr(HeadsUp, "suits", lambda _: False)


def test_heads_up_samples_tend_to_the_exact_table(sampled):
    """Closely enough to show a slip in the flushes or the ties."""
    setup = setup_of(rl.game("tournament", stacks=(1.0, 1.5), ante=0.1))
    strategy, nodes = some_strategy(setup, 1), decisions(setup)
    exact = HeadsUp(Payouts(setup))
    sampled()
    with evaluating(setup, 0, 2) as evaluator:
        sums, values = evaluator.sums(strategy, nodes * 2_000_000), evaluator.values(strategy, 2_000_000)
    expected = exact.sums(strategy, nodes)
    assert sums.reach[nodes] == pytest.approx(expected.reach[nodes], rel=2e-3)
    assert sums.gain[0] / sums.reach[0] == pytest.approx(expected.gain[0] / expected.reach[0], abs=2e-3)
    assert values == pytest.approx(exact.values(strategy, 0), abs=2e-3)


def test_ranges_that_nearly_exclude_each_other():
    """Behind two seats that hold only AA or KK, nearly every hand of a third such range is blocked."""
    setup = setup_of(rl.game("tournament", stacks=[10] * 4))
    strategy = np.ones((15, 169))
    strategy[:7] = np.isin(CLASSES, ["AA", "KK"])
    strategy[Node(2, (0, 1)).number] = np.isin(CLASSES, ["AA"]) + 0.002 * np.isin(CLASSES, ["72s"])
    with evaluating(setup, 0, 1) as evaluator:
        reach = evaluator.sums(strategy, (np.arange(15) == 14) * 30_000).reach[14]
    deals = {0: 1.0}
    for node in (0, 2, 6):
        hands = [(int(mask), weight) for mask, weight in zip(HAND_MASKS, strategy[node][CLASS_OF_HAND], strict=True)]
        earlier, deals = deals, {}
        for dead, chance in earlier.items():
            for mask, weight in (hand for hand in hands if hand[1] and not hand[0] & dead):
                deals[dead | mask] = deals.get(dead | mask, 0) + chance * weight
    live = sum(chance * (HAND_MASKS & np.uint64(dead) == 0) for dead, chance in deals.items())
    assert reach == pytest.approx(np.bincount(CLASS_OF_HAND, live) / (1326 * 1225 * 1128 * 1035), rel=0.04)


@pytest.mark.parametrize("iterations", [4, 100])
def test_intervals_hold_the_exact_figures(sampled, iterations):
    """Far from equilibrium and near it, with so few deals that noise matters."""
    strategy = rl.tournament([12, 12], iterations=iterations).strategy
    exact = rl.tournament([12, 12], strategy=strategy)
    sampled()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("regretless.poker.tournament.runs._DEALS_A_SEAT", 1)
        runs = [rl.tournament([12, 12], strategy=strategy, seed=seed) for seed in range(30)]
    for name, truths in ("gain_intervals", exact.gains), ("value_intervals", exact.value):
        lows, highs = np.array([getattr(run, name) for run in runs]).transpose(2, 0, 1)
        assert np.mean((lows <= truths) & (truths <= highs)) >= 0.85
        assert (highs - lows).max() < 0.15
    calls = [run.decisions[1] for run in runs]
    held = [
        abs(one.gains[name] - exact.decisions[1].gains[name]) <= one._margins[name] for one in calls for name in CLASSES
    ]
    assert 0.9 < np.mean(held) < 0.99
    assert (np.mean([run.gains for run in runs], axis=0) > 0.95 * np.array(exact.gains)).all()
