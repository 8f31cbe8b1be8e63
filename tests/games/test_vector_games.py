"""Bluff and the limit hold'em games, against their reference values and plain versions."""

import itertools
import math
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest

import regretless as rl
from regretless.cards import evaluate, parse_cards
from regretless.cards.deck import cards_in
from regretless.games.holdem.abstraction import Abstraction, _scores
from regretless.games.holdem.real_cards import short_deck
from regretless.support import cache as disk


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("bluff", 24_576),
        ("bluff(dice=(2, 2))", 352_321_536),
        ("flop_holdem", 90_076_792),
        ("flop_holdem(bets=1)", 15_442_180),
        ("limit_holdem", 3_624_290),
        ("limit_holdem(buckets=8)", 23_551_424),
        ("limit_holdem(buckets=10)", 57_337_080),
        ("limit_holdem(buckets=12)", 118_671_936),
    ],
)
def test_information_sets(name, count):
    assert sum(rl.game(name).vector.infosets_by_player) == count


@pytest.mark.parametrize(
    ("dice", "value", "error"), [((1, 1), -7 / 258, 0), ((2, 1), 0.61891, 11e-5), ((1, 2), -0.58827, 7e-5)]
)
def test_bluffs_values(dice, value, error):
    """Best responses bracket the true value."""
    game = rl.game("bluff", dice=dice)
    strategy = rl.solve(game, target=1e-3, threads=2).strategy
    first, second = (rl.best_response(game, strategy, player).value for player in (0, 1))
    assert -second - error <= value <= first + error
    assert first + second < 2.001e-3


def test_bluffs_bids_and_losses():
    game = rl.game("bluff", dice=(2, 2), sides=3)
    state = game.play(game.play(game.start(), "1,3"), "1,2")
    assert " ".join(game.actions(state)) == "1x1 1x2 1x3 2x1 2x2 3x1 3x2 2x3 4x1 4x2 3x3 4x3"
    later = rl.solve("bluff(dice=(2, 1), sides=3)", target=1e-5).value[0]
    won = {bid: game.payoffs(game.play(game.play(state, bid), "call"))[0] for bid in game.actions(state)}
    expected = {"1x1": 1, "2x1": later, "3x1": later, "4x1": -later, "1x3": later, "2x3": -later, "3x3": -1}
    assert {bid: won[bid] for bid in expected} == pytest.approx(expected, abs=1e-4)


def played(name, *moves):
    game = rl.game(name)
    state = game.start()
    for move in moves:
        state = game.play(state, move)
    return game, state


def test_flop_holdems_order_and_sizes():
    game, state = played("flop_holdem(flop_bet=4)", "AsAh", "KsKh", *"rrr")
    assert (game.turn(state), game.actions(state)) == (1, ["f", "c"])
    assert game.payoffs(game.play(state, "f")) == (6, -6)
    game, state = played("flop_holdem(flop_bet=4)", "AsAh", "KsKh", *"cc", "Kd7c2d")
    assert game.turn(state) == 1
    for move in "rrrr":
        state = game.play(state, move)
    assert game.payoffs(game.play(state, "c")) == (-18, 18)


def test_limit_holdems_sizes_and_real_cards():
    moves = "AsAh", "KsKh", *"rc", "QsJh9h", *"rc", "Ts", *"rc", "9s", *"rc"
    game, state = played("limit_holdem(buckets=3, ranks=6, suits=2)", *moves)
    assert game.payoffs(state) == (-14, 14)


DECK = short_deck(5, 2, 9)
CARDS = cards_in(DECK)


@cache
def hand_strength(hand, board):
    others = itertools.combinations([card for card in CARDS if card not in hand + board], 2)
    return np.mean([(1 + np.sign(evaluate(hand + board) - evaluate(other + board))) / 2 for other in others])


def expected_square(hand, board):
    runs = itertools.combinations([card for card in CARDS if card not in hand + board], 5 - len(board))
    return np.mean([hand_strength(hand, tuple(sorted(board + run))) ** 2 for run in runs])


def test_scores_are_expected_squared_hand_strength():
    scores = _scores(DECK)
    for street in range(3):
        for cards, row in list(zip(scores.boards[street], scores.tables[street], strict=True))[::7]:
            board = tuple(cards_in(int(cards)))
            for hand in itertools.combinations([card for card in CARDS if card not in board], 2):
                score = row[rl.cards.deck.hand_index(*hand)] / 16383
                assert score == pytest.approx(expected_square(hand, board), abs=2e-4)


def test_buckets_are_ordered_and_as_equal_as_ties_allow():
    game = rl.game("limit_holdem", buckets=3, bets=1, ranks=5, suits=2)
    found = defaultdict(dict)
    for hand in game.chances(game.start()):
        dealt = game.play(game.start(), hand)
        for other in game.chances(dealt):
            called = game.play(game.play(game.play(dealt, other), "c"), "c")
            for flop in game.chances(called):
                before, bucket = game.view(game.play(game.play(called, flop), "c"), 0).split()[0].split(".")
                found[before][hand, flop] = int(bucket)
    for buckets in found.values():
        scores = {key: round(expected_square(*(tuple(parse_cards(part)) for part in key)), 3) for key in buckets}
        in_order = [buckets[key] for key in sorted(buckets, key=lambda key: (scores[key], buckets[key]))]
        assert in_order == sorted(in_order)
        largest_tie = max(Counter(scores.values()).values())
        assert all(abs(in_order.count(bucket) - len(in_order) / 3) <= largest_tie for bucket in (1, 2, 3))


def test_the_matrices_count_every_deal_once():
    wins = Abstraction(short_deck(3, 4, 9), 3).wins()
    assert wins.sum() == math.comb(12, 3) * 9 * 8 * math.comb(7, 2) * math.comb(5, 2)


def test_the_output_says_that_the_game_is_abstract(cli):
    assert "inside the abstract game" in cli("solve", "limit_holdem(3, 2, 6, 2)", "--iterations", 2).out
    assert "unknown" in cli("solve", "limit_holdem(9, 1, 6, 2)", "--iterations", 20).out


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data.replace(b"\7" * 9, b"\6" * 9, 1)],
)
def test_a_damaged_cache_is_rebuilt(damage, tmp_path, monkeypatch):
    monkeypatch.setenv(disk.VARIABLE, str(tmp_path))
    calls = []

    def sevens():
        return disk.cached(
            "sevens", {"a": ((99,), np.uint8)}, lambda: calls.append(1) or {"a": np.full(99, 7, np.uint8)}
        )

    sevens(), sevens()
    (tmp_path / "sevens.npz").write_bytes(damage((tmp_path / "sevens.npz").read_bytes()))
    assert ((sevens()["a"] == 7).all(), (sevens()["a"] == 7).all(), len(calls)) == (True, True, 2)
    assert [path.name for path in tmp_path.iterdir()] == ["sevens.npz"]


def test_a_cache_that_cannot_be_written_only_warns(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(disk.VARIABLE, str(tmp_path / "file"))
    with pytest.warns(rl.GameWarning, match="Cannot keep"):
        assert disk.cached("one", {"a": ((), np.int64)}, lambda: {"a": np.array(1)})["a"] == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bluff(dice=(3, 2))", "at most 24"),
        ("flop_holdem(ranks=3, suits=2)", "needs 7 cards"),
        ("flop_holdem(bets=0)", "from 1 to 20"),
        ("limit_holdem(buckets=50)", "from 1 to 13"),
    ],
)
def test_wrong_options_are_refused(name, message):
    with pytest.raises(rl.Error, match=message):
        rl.game(name)
