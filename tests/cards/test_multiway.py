"""Equity among several ranges, against a plain enumeration with phevaluator."""

import _thread
import csv
import json
import math
import pickle
import threading
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import HANDS, Range, Symmetry, equities, equity, parse_cards
from regretless.cards.showdowns import Completions, EveryDeal, RandomDeals

NINE = ["AhKh", "AdKd", "AcKc", "QsQh", "QdQc", "7h6h", "7d6d", "5s5c", "As2s"]


def plain_equities(ranges, board):
    evaluate_cards = pytest.importorskip("phevaluator").evaluate_cards
    board, pots = parse_cards(board), np.zeros(len(ranges))
    weights = [Range(hands).weights for hands in ranges]
    for deal in product(*map(np.flatnonzero, weights)):
        hands = HANDS[list(deal)].tolist()
        if len(dead := {*board}.union(*hands)) == len(board) + 2 * len(hands):
            weight = math.prod(own[hand] for own, hand in zip(weights, deal, strict=True))
            for more in combinations(set(range(52)) - dead, 5 - len(board)):
                ranks = [evaluate_cards(*hand, *board, *more) for hand in hands]
                winners = np.equal(ranks, min(ranks))
                pots += weight * winners / winners.sum()
    return pots / pots.sum()


def is_near(estimate, truth):
    """Within twice the 95% margin."""
    margins = np.ptp(estimate.interval, axis=1) / 2
    return (np.abs(np.subtract(estimate, truth)) < 2 * margins).all() and margins.max() < 0.01


@pytest.mark.parametrize(
    ("ranges", "expected"),
    [(["A2o", "88", "QJs"], [0.24514, 0.36900, 0.38586]), (["AA", "QQ", "93o"], [0.70739, 0.18304, 0.10957])],
)
def test_published_three_way_equities(ranges, expected):
    """From sweeterthancandy/CandyPoker."""
    shares = equities(ranges)
    assert shares.exact
    assert shares == pytest.approx(expected, abs=5e-6)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["AA,KK", "AA,KK:0.5", "AKs,KK"], "Td9d6h2c3s"),  # two tie, above and below the third
        (["AKs", "AsKs:0.3,AhQh", "JdJc"], "Th9h2h"),  # the board treats three suits alike, but the ranges only two
        (["AKs", "AhQh,AsQs", "5h5s"], "7h7s2c"),
        (["AKs", "QJs", "T9s", "8c8d"], "2c2d2h2s"),
        (["22", "33", "AhKh,4c4d"], "AsKsQsJsTs"),
        (NINE, "Ks7s2h"),
    ],
)
def test_exact_shares(ranges, board):
    shares = equities(ranges, board)
    assert shares.exact
    assert shares == pytest.approx(plain_equities(ranges, board), abs=1e-12)


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 10**6), st.integers(3, 5), st.integers(4, 5))
def test_random_ranges_that_clash_and_tie(seed, seats, size):
    rng = np.random.default_rng(seed)
    deck = 32 + rng.permutation(20)
    board, ranges = deck[:size].tolist(), np.zeros((seats, 1326))
    live = np.flatnonzero(np.isin(HANDS, deck[size:]).all(axis=1))
    for seat, own in enumerate(ranges):
        own[rng.choice(live, 3)] = rng.choice([1, 0.5, rng.random()], 3)
        own[np.isin(HANDS, deck[size + 2 * seat :][:2]).all(axis=1)] = 0.5  # so that some deal is possible
    ranges = [Range(own) for own in ranges]
    assert equities(ranges, board) == pytest.approx(plain_equities(ranges, board), abs=1e-12)


def test_boards_up_to_symmetry():
    completions = Completions([], [], [0] * 4)
    deals, counts = Symmetry(5).deals(Symmetry(5).index(completions.boards))
    assert len(np.unique(deals, axis=0)) == len(deals) == 134_459
    assert (counts == completions.counts).all()
    assert Completions([], parse_cards("AhKh"), [0, 0, 2, 0]).counts.sum() == math.comb(50, 5)


def test_the_kernel_agrees_with_the_preflop_table():
    ranges, completions = ("AA,AKs:0.5", "KK,A5s"), Completions([], [], [0] * 4)
    deals = EveryDeal(np.array([Range(hands).weights for hands in ranges]))
    blocks = (slice(start, start + 256) for start in range(0, len(completions.boards), 256))
    pots = sum(deals.pots(completions.boards[block], completions.counts[block] * 1.0) for block in blocks)
    assert pots / pots.sum() == pytest.approx(equity(*ranges), abs=1e-12)


CLASHING = ["AA,KK:0.2,72s:0.1", "AA,AKs,65s:0.05", "AK,KK:0.5", "AQs,QQ"]  # dealing in turn is far off here


@pytest.mark.parametrize("by_importance", [False, True])
def test_both_ways_of_dealing_are_unbiased(by_importance):
    weights = np.array([Range(hands).without("Td9d6h").weights for hands in CLASHING])
    deals = RandomDeals(weights, parse_cards("Td9d6h"), 0, by_importance)
    deals.play(0, 10**8, 200_000)
    assert np.divide(deals.sums["wx"][:4], deals.sums["w"]) == pytest.approx(equities(CLASHING, "Td9d6h"), abs=0.005)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["A2o", "88", "QJs"], ""),
        (["15%", "AhKh"], ""),
        (NINE, ""),
        (["AhAs,22:1e-9", "AhAs,33:1e-9", "KK"], "Td9d6h"),  # either may have the aces, so a light hand must come
        (["AA,KK", "AA,KK", "AA,KK,QQ:0.01", "AK,JJ:0.001", "AA,QQ"], "Td9d6h2c"),
    ],
)
def test_samples_agree_with_exact_shares(ranges, board):
    estimate, truth = equities(ranges, board, samples=100_000), equities(ranges, board)
    assert (estimate.exact, estimate.samples, truth.exact) == (False, 100_000, True)
    assert is_near(estimate, truth)


@pytest.mark.parametrize("ranges", [["AK", "QQ,JJ", "87s"], ["AhAs,22:1e-3", "AhAs,33:1e-3,KQs:1e-3", "87s"]])
def test_the_interval_covers_the_truth_95_times_in_100(ranges):
    ranges = [Range(hands) for hands in ranges]
    truth = equities(ranges, "Td9d6h")[0]
    intervals = [equities(ranges, "Td9d6h", samples=4000, seed=seed).interval[0] for seed in range(100)]
    assert 89 <= sum(low <= truth <= high for low, high in intervals) < 100


@pytest.mark.parametrize("hands", ["any", "5%"])
def test_nine_equal_ranges_have_equal_shares(hands):
    assert is_near(equities([hands] * 9, samples=100_000), 1 / 9)


def test_too_many_deals_are_sampled_repeatably():
    ranges = ["15%", "30%", "any"]
    shares = equities(ranges)
    assert (shares.exact, shares.samples) == (False, 10**6)
    assert equities(ranges, samples=1000) == equities(ranges, samples=1000) != equities(ranges, samples=1000, seed=1)


def test_the_result_is_a_tuple_of_floats():
    shares = equities(iter(["AA", Range("KK"), {"QQ": 0.5}]), "Qd7c2s")
    assert [type(share) for share in shares] == [float] * 3
    assert sum(shares) == pytest.approx(1)
    assert json.loads(json.dumps(shares)) == list(shares)
    copy = pickle.loads(pickle.dumps(shares))
    assert (copy, copy.exact, copy.samples, copy.interval[2]) == (shares, True, 0, (shares[2], shares[2]))
    assert equities(["15%", "any"]) == equity("15%", "any")


@pytest.mark.parametrize(
    ("ranges", "options", "message"),
    [
        (["AA"], {}, "two to nine"),
        (["any"] * 10, {}, "two to nine"),
        ("AA,KK", {}, "a list of ranges"),
        (["AA", "KK", "QQ:0"], {}, "third range has no hands"),
        (["AA", "KK", "QhQd"], {"board": "Qh7c2d"}, "no hand in the third"),
        (["AhKh", "22", "AhQd"], {}, "first range must hold AhKh, which leaves the third"),
        (["AA", "any", "AA", "AK"], {}, "No deal is possible:"),
        (["Ax"] * 5, {"samples": 1000}, "No deal is possible, or hardly any"),
        (["AhAs,22:1e-200"] * 3, {"board": "Qh7c3d"}, "too small"),
        (["AhAs,22:1e-200"] * 2, {"samples": 1000}, "too nearly"),
        (["AA", "KK", "QQ"], {"samples": 5}, "samples"),
        (["AA", "KK", "QQ"], {"seed": -1}, "seed"),
    ],
)
def test_refusals(ranges, options, message):
    with pytest.raises(rl.Error, match=message):
        equities(ranges, **options)


def test_ctrl_c_ends_a_long_sample():
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        equities(["any"] * 9, samples=10**12)


def test_the_command(cli):
    assert cli("equity", "AA", "KK").out.splitlines() == [
        "  Equity  Combinations  Range",
        "81.9461%             6  AA",
        "18.0539%             6  KK",
    ]
    assert list(cli("equity", "AA", "KK", "--json").json) == ["equity", "combinations", "board"]
    three = "equity", "AA", "QQ,JJ", "3%", "--board", "Qd7c2s"
    shares = equities(three[1:4], "Qd7c2s")
    assert f"{shares[2]:.4%}" in cli(*three).out
    found = cli(*three, "--json").json
    assert (found["equity"], found["combinations"], found["exact"]) == (list(shares), [6, 9, 31], True)
    rows = list(csv.DictReader(cli(*three, "--format", "csv").out.splitlines()))
    assert [(row["range"], float(row["equity"])) for row in rows][2] == ("TT+,AKs", shares[2])
    estimate = equities(three[1:4], "Qd7c2s", samples=2000, seed=3)
    sampled = *three, "--samples", "2e3", "--seed", 3
    assert cli(*sampled, "--format", "json").json["interval"] == [list(ends) for ends in estimate.interval]
    assert "{:.3%} to {:.3%}".format(*estimate.interval[0]) in cli(*sampled).out
    cli("equity", *["any"] * 10).refuses("two to nine")
