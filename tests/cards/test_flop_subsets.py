"""Weighted subsets of the flops, from Python and the command line."""

import hashlib
import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless import cards
from regretless.cards.flop_subsets import TABLE, flop_subset
from regretless.poker.postflop.flops import flop_text, stands_for_all, weighted_flops
from regretless.support.errors import InputError

SPOT = {"oop": "QQ+", "ip": "JJ-TT", "pot": 10, "stack": 5, "bets": "flop: a", "iterations": 1}


def as_text(flops):
    return {flop_text(flop): weight for flop, weight in weighted_flops(flops).items()}


def every_subset():
    with np.load(TABLE) as table:
        return table["flops"], table["changes"].cumsum(axis=0)


def test_every_size_has_that_many_positive_weights_which_add_up_to_all_flops():
    flops, weights = every_subset()
    assert sorted(cards.Symmetry(3).index(flops)) == list(range(1755))
    assert weights.min() == 0
    assert (weights > 0).sum(axis=1).tolist() == list(range(1, 1756))
    assert set(weights.sum(axis=1)) == {22100}


def test_no_subset_ever_changes():
    """Users' batches are resumed by flop and weight, so new subsets would need a new name."""
    flops, weights = every_subset()
    assert hashlib.sha256(flops.tobytes() + weights.astype("<i2").tobytes()).hexdigest()[:16] == "a1a34b61e0bab51a"
    assert hashlib.sha256(json.dumps(flop_subset(49)).encode()).hexdigest()[:16] == "94a81fc94cddb7e7"


def test_the_largest_is_all_flops():
    assert as_text(1755) == as_text("all")


@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.integers(1, 1755))
def test_a_batch_takes_the_subset_of_any_size(size):
    subset = flop_subset(size)
    assert (len(subset), sum(subset.values())) == (size, 22100)
    assert as_text(size) == as_text(f" {size:,} ") == subset


@pytest.mark.parametrize(("size", "most"), [(25, 0.05), (49, 0.03), (184, 0.01), (1000, 0.003)])
def test_textures_come_as_often_as_in_a_deck(size, most):
    def kinds(flop):
        ranks = {card // 4 for card in flop}
        return [("ranks", len(ranks)), ("suits", len({card % 4 for card in flop})), *(("has", rank) for rank in ranks)]

    excess = Counter(kind for flop in combinations(range(52), 3) for kind in kinds(flop))
    for flop, weight in flop_subset(size).items():
        excess.subtract(dict.fromkeys(kinds(cards.parse_cards(flop)), weight))
    assert max(map(abs, excess.values())) / 22100 < most


@pytest.mark.parametrize("texts", [("TT+,AQs+,AKo", "99-55,KQs,JTs,87s"), ("A9s-A2s,KQo", "JJ-88,AQo,T9s")], ids=str)
def test_the_mean_equity_is_near_that_before_the_flop(texts):
    ranges = [cards.Range(text) for text in texts]
    apart = ~cards.preflop_conflicts()
    shares, equities = [], []
    for flop, weight in flop_subset(95).items():
        first, second = (hands.without(flop).weights for hands in ranges)
        shares.append(weight * (first[first > 0] @ apart[first > 0] @ second))
        equities.append(cards.equity(*ranges, flop)[0])
    error_of_random_flops = np.std(equities) / np.sqrt(95)
    assert abs(np.average(equities, weights=shares) - cards.equity(*ranges)[0]) < error_of_random_flops / 5


def test_a_batch_solves_a_subset_and_goes_on_with_it(tmp_path):
    first = rl.batch(flops=3, out=tmp_path / "f.csv", **SPOT)
    assert {row["flop"]: row["weight"] for row in first.rows} == flop_subset(3)
    assert (first.solved, rl.batch(flops="3", out=tmp_path / "f.csv", **SPOT).solved) == (3, 0)


def test_a_subset_needs_suits_to_be_alike(cli):
    with pytest.raises(InputError, match="suits alike"):
        rl.batch(flops=3, **SPOT | {"oop": "AsKs"})
    cli("batch", "--flops", 3, "--oop", "AsKs", "--ip", "JJ", "--pot", 10, "--stack", 5).refuses("suits alike")


def test_what_stands_for_all():
    assert all(map(stands_for_all, ["all", 25, "25", np.int64(25), 25.0]))
    assert not any(map(stands_for_all, ["AsKd7h", "2s2d2h:25", ["AsKd7h"], flop_subset(3), Path("25"), "25.txt"]))


def test_a_file_that_is_named_like_a_size_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("25").write_text("AsKd7h:2\n")
    Path("49").mkdir()
    assert (as_text("25"), stands_for_all("25")) == ({"AsKd7h": 2}, False)
    assert (len(as_text(25)), len(as_text("49"))) == (25, 49)


@pytest.mark.parametrize("size", [0, -1, 1756, 22100, 2.5, "1e99"])
def test_other_sizes_are_refused(size, cli):
    for flops in size, str(size):
        with pytest.raises(InputError, match="number of flops must be a whole number from 1 to 1,755"):
            weighted_flops(flops)
    cli("flops", "--", size).refuses("from 1 to 1,755")


def test_the_command_gives_what_a_batch_reads(cli):
    subset = flop_subset(25)
    assert cli("flops", 25, "--json").json == {"flops": subset}
    printed = cli("flops", 25).out
    assert printed.splitlines() == [f"{flop}:{weight}" for flop, weight in subset.items()]
    for name in "list.txt", "table.CSV":
        assert cli("flops", 25, "--out", name).out == f"Saved to {name}.\n"
        assert as_text(name) == subset
    assert Path("list.txt").read_text() == printed
    assert Path("table.CSV").read_text() == "flop,weight\n" + printed.replace(":", ",")
