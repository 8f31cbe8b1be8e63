"""Cards, hand strength, suit symmetry and equity."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless import cards
from regretless.cards.evaluator import Runouts
from regretless.cards.heads_up import BOARDS, class_matchups


def all_hands(size, deck=52):
    hands = np.arange(deck, dtype=np.uint8)[:, None]
    for _ in range(size - 1):
        hands = np.concatenate([np.insert(hands[hands[:, 0] < card], 0, card, axis=1) for card in range(deck)])
    return hands


def by_category(counts):
    totals = Counter()
    for strength in range(7462, 0, -1):
        totals[cards.category(strength)] += int(counts[strength])
    return list(totals.values())


def random_hands(count, size, seed=0):
    return np.argsort(np.random.default_rng(seed).random((count, 52)))[:, :size]


def test_all_five_card_hands():
    counts = np.bincount(cards.evaluate(all_hands(5)))
    assert by_category(counts) == [40, 624, 3744, 5108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540]
    assert np.count_nonzero(counts) == 7462


def test_all_seven_card_hands():
    fives, counts = all_hands(5, 50), np.zeros(7463, int)
    for second, first in combinations(range(5, 52), 2):
        lower = fives[: np.searchsorted(fives[:, 0], np.uint8(second))]
        hands = np.empty((len(lower), 7), np.uint8)
        hands[:, :5], hands[:, 5], hands[:, 6] = lower, second, first
        counts += np.bincount(cards.evaluate(hands), minlength=7463)
    expected = [41_584, 224_848, 3_473_184, 4_047_644, 6_180_020, 6_461_620, 31_433_400, 58_627_800, 23_294_460]
    assert by_category(counts) == expected
    assert np.count_nonzero(counts) == 4824


@pytest.mark.parametrize("size", [5, 6, 7])
def test_order_agrees_with_phevaluator(size):
    evaluate_cards = pytest.importorskip("phevaluator").evaluate_cards
    hands = random_hands(50_000, size)
    if size == 5:  # one of each strength
        every = all_hands(5)
        hands = every[np.unique(cards.evaluate(every), return_index=True)[1]]
    assert (7463 - cards.evaluate(hands)).tolist() == [evaluate_cards(*hand) for hand in hands.tolist()]


def test_batches_keep_their_shape():
    hands = random_hands(12, 7).reshape(3, 4, 7)[:, ::2]
    assert cards.evaluate(hands).tolist() == [[cards.evaluate(hand) for hand in row] for row in hands]
    assert cards.evaluate(np.zeros((0, 7))).shape == (0,)


@pytest.mark.parametrize(
    "hand",
    ["AsKs", "AsKsQsJsTs9s8s7s", [[0, 1, 2, 3, 3]], [[0, 1, 2, 3, 256]], [[0, 1, 2, 3, -1]], [[0.5, 1, 2, 3, 4]], None],
)
def test_wrong_hands_are_refused(hand):
    with pytest.raises(rl.Error):
        cards.evaluate(np.array(hand) if isinstance(hand, list) else hand)


@given(st.lists(st.integers(0, 255), min_size=5, max_size=7))
def test_no_bytes_slip_past_the_kernel(hand):
    if len(set(hand)) == len(hand) and max(hand) < 52:
        assert cards.evaluate(np.array([hand], np.uint8)) == max(map(cards.evaluate, combinations(hand, 5)))
    else:
        with pytest.raises(rl.Error, match="Hand 0"):
            cards.evaluate(np.array([hand], np.uint8))


@pytest.mark.parametrize(
    "text", ["QsTh7d", "Qs Th 7d", "qS,10H,7D", "[Qs Th] [7d]", "Q♠T♥7♦", "\ufeffQ♠\ufe0f\xa0Th-7d", ["Qs", 34, "7d"]]
)
def test_cards_as_people_write_them(text):
    assert cards.format_cards(cards.parse_cards(text)) == "QsTh7d"


@pytest.mark.parametrize(("board", "message"), [("QsQs7d", "Qs is there twice"), ("Qs1h7d", "'1h'"), ("QsTh", "has 2")])
def test_wrong_boards_are_refused(board, message):
    with pytest.raises(rl.Error, match=message):
        cards.equity("AA", "KK", board)


def test_counts_up_to_suit_symmetry():
    rounds = [(3,), (5,), (2,), (2, 3), (2, 3, 1), (2, 3, 1, 1)]
    assert [len(cards.Symmetry(*one)) for one in rounds] == [1755, 134_459, 169, 1_286_792, 55_190_538, 2_428_287_420]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_weights_count_the_deals_of_each_number(size):
    symmetry = cards.Symmetry(size)
    assert np.array_equal(np.bincount(symmetry.index(all_hands(size))), symmetry.deals()[1])


@pytest.mark.parametrize("rounds", [(5,), (2, 3), (2, 3, 1, 1), (7, 2)])
def test_numbers_round_trip_and_ignore_suit_names(rounds):
    symmetry = cards.Symmetry(*rounds)
    numbers = np.append(np.random.default_rng(0).integers(len(symmetry), size=2000), [0, len(symmetry) - 1])
    deals, _ = symmetry.deals(numbers)
    for suits in permutations(range(4)):
        assert np.array_equal(symmetry.index(deals // 4 * 4 + np.array(suits)[deals % 4]), numbers)


def test_symmetry_refuses_what_it_cannot_number():
    for slip in (
        lambda: cards.Symmetry(),
        lambda: cards.Symmetry(7, 7),
        lambda: cards.Symmetry(2).index("AsKsQs"),
        lambda: cards.Symmetry(2).index(np.array([[9, 99]], np.uint8)),
        lambda: cards.Symmetry(2).deals([169]),
    ):
        with pytest.raises(rl.Error):
            slip()


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("AA", "KK", 0.81946050),
        ("AKs", "QQ", 0.46048526),
        ("AKo", "22", 0.47350835),
        ("AA", "any", 0.85203713),
        ("32o", "any", 0.32303228),
    ],
)
def test_preflop_equities(one, other, expected):
    assert cards.equity(one, other) == pytest.approx((expected, 1 - expected), abs=1e-8)


@pytest.mark.parametrize(("row", "column"), [(1325, 3), (700, 760), (17, 1200), (555, 889)])
def test_the_shipped_table_against_all_boards(row, column):
    own, other = np.eye(1326)[[row, column]]
    assert not cards.preflop_conflicts()[row, column]
    expected = Runouts(cards.HANDS, own, other, []).wins / BOARDS
    assert cards.preflop_equities()[row, column] == pytest.approx(expected, abs=1e-12)


def test_the_preflop_matrices_are_consistent():
    equities, conflicts = cards.preflop_equities(), cards.preflop_conflicts()
    assert np.allclose(equities + equities.T, ~conflicts, atol=1e-15)
    assert (conflicts.sum(axis=1) == 101).all()
    assert class_matchups()[0].sum() == pytest.approx(1)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(3, 5))
def test_equity_matches_every_pair_on_every_board(seed, size):
    rng = np.random.default_rng(seed)
    deck = rng.permutation(52)
    board, crowded = deck[:size].tolist(), np.flatnonzero(np.isin(cards.HANDS, deck[size - 1 : size + 7]).all(axis=1))
    own, other = np.zeros((2, 1326))
    for weights in (own, other):
        weights[rng.choice(crowded, 7)] = rng.random(7)
    wins = total = 0
    for row, column in np.argwhere(np.outer(own, other)):
        first, second = cards.HANDS[[row, column]].tolist()
        if len(dead := {*first, *second, *board}) == size + 4:
            boards = [[*board, *more] for more in combinations(set(range(52)) - dead, 5 - size)]
            ours, theirs = (cards.evaluate(np.array([hand + one for one in boards])) for hand in (first, second))
            wins += own[row] * other[column] * np.mean((ours > theirs) + (ours == theirs) / 2)
            total += own[row] * other[column]
    assert cards.equity(cards.Range(own), cards.Range(other), board)[0] == pytest.approx(wins / total)


@pytest.mark.parametrize(("board", "expected"), [("Td9d6hQc2s", 0.51617), ("Td9d6hQc", 0.53060), ("Td9d6h", 0.53647)])
def test_postflop_reference_equities(board, expected):
    first = "66+,A8s+,A5s-A4s,AJo+,K9s+,KQo,QTs+,JTs,96s+,85s+,75s+,65s,54s"
    second = "QQ-22,AQs-A2s,ATo+,K5s+,KJo+,Q8s+,J8s+,T7s+,96s+,86s+,75s+,64s+,53s+"
    assert cards.equity(first, second, board)[0] == pytest.approx(expected, abs=6e-6)


def test_equity_from_the_command_line(cli, tmp_path):
    assert "81.9461%" in cli("equity", "AA", "KK").out
    (tmp_path / "range.txt").write_text("KK\r\n")
    assert cli("equity", "AhAd", "@range.txt", "--board", "Kc7d2s3h", "--json").json["equity"][0] == pytest.approx(
        2 / 44
    )
    cli("equity", "AhKh", "AhAd").refuses("No deal is possible")
    cli("equity", "AhKh", "22", "--board", "Ah7d2c").refuses("leaves no hand")
