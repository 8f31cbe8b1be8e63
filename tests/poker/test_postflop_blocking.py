"""Ranges whose heaviest hands block each other, against a plain computation that never subtracts a weight."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.cards import HANDS, Range, equity, evaluate, parse_cards

BETTING = {"pot": 100, "stack": 300, "bets": "50%,a", "raises": "2.5x"}
SCALES = [1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-12, 1e-16, 1e-19]


def held(hands, board):
    weights = Range(hands).without(board).weights
    return np.flatnonzero(weights), weights[weights > 0]


def apart(first, second):
    """[one][other]: whether two lists of cards have none in common."""
    return np.array([[not set(one) & set(other) for other in second] for one in first])


class Plain:
    """Every pair of real hands, one node at a time."""

    def __init__(self, solution, oop, ip):
        self.root, self.pot = solution.node(), solution.node().pot
        self.places, self.priors = zip(*(held(hands, self.root.board) for hands in (oop, ip)), strict=True)
        self.cards = [HANDS[places].tolist() for places in self.places]
        self.dealt = apart(*self.cards) * 1.0

    def values(self, node, player, reach, responds, put_in=(0, 0), before=0):
        """The counterfactual value of each of the player's hands."""
        board = parse_cards(node.board)
        if node.player is None and len(board) < 5 and not node.line.endswith("fold"):
            total = 0
            for card in set(range(52)) - set(board):
                own, other = (apart(self.cards[seat], [[card]])[:, 0] for seat in (player, 1 - player))
                if "all in" in node.line:
                    value = self.showdown([*board, card], player, reach * other, put_in[0])
                else:
                    after = node.then(rl.cards.format_cards([card]))
                    value = self.values(after, player, reach * other, responds, put_in, put_in[0])
                total = total + own * value / 44
            return total
        if node.player is None:
            return self.showdown(board, player, reach, put_in[0])
        mixes, values = np.nan_to_num(node.strategy[:, self.places[node.player]]), []
        for action, mix in zip(node.actions, mixes, strict=True):
            onward, paid = reach if node.player == player else reach * mix, list(put_in)
            if action == "fold":
                won = -put_in[player] if node.player == player else self.pot + put_in[1 - player]
                values.append(won * self.matchups(player, onward))
                continue
            paid[node.player] = before + float(action.split()[-1]) if " " in action else max(put_in)
            values.append(self.values(node.then(action), player, onward, responds, paid, before))
        if node.player != player:
            return sum(values)
        return np.max(values, axis=0) if responds else (mixes * values).sum(axis=0)

    def matchups(self, player, reach):
        return (self.dealt.T if player else self.dealt) @ reach

    def showdown(self, board, player, reach, each):
        first, second = (
            np.array([0 if set(hand) & set(board) else evaluate(hand + board) for hand in cards])
            for cards in self.cards
        )
        shares = (1 + np.sign(first[:, None] - second)) / 2
        shares, dealt = (1 - shares.T, self.dealt.T) if player else (shares, self.dealt)
        return (dealt * (shares * (self.pot + 2 * each) - each)) @ reach

    def expected(self, player, responds):
        own, other = self.priors[player], self.priors[1 - player]
        return own @ self.values(self.root, player, other, responds) / (own @ self.matchups(player, other))

    def exploitability_pct(self):
        return 100 * (self.expected(0, True) + self.expected(1, True) - self.pot) / 2 / self.pot


def plain_equity(oop, ip, board):
    """In fractions."""
    board, wins, deals = parse_cards(board), Fraction(0), Fraction(0)
    for one, weight in zip(*held(oop, board), strict=True):
        for other, other_weight in zip(*held(ip, board), strict=True):
            first, second = HANDS[one].tolist(), HANDS[other].tolist()
            if not set(first) & set(second):
                left = set(range(52)) - {*board, *first, *second}
                boards = [[*board, *rest] for rest in combinations(left, 5 - len(board))]
                sevens = np.array([[hand + cards for cards in boards] for hand in (first, second)])
                own, theirs = evaluate(sevens).astype(int)
                deals += (both := Fraction(weight) * Fraction(other_weight))
                wins += both * Fraction(int((1 + np.sign(own - theirs)).sum()), 2 * len(boards))
    return float(wins / deals), float(deals)


def check(board, oop, ip, **effort):
    solution = rl.postflop(board=board, oop=oop, ip=ip, **BETTING, **effort)
    plain = Plain(solution, oop, ip)
    assert solution.exploitability_pct == pytest.approx(plain.exploitability_pct(), abs=1e-3)
    assert solution.ev[0] == pytest.approx(plain.expected(0, False), abs=1e-3)
    assert solution.equity[0] == pytest.approx(plain_equity(oop, ip, board)[0], abs=1e-5)
    for player in (0, 1):
        left = plain.matchups(player, plain.priors[1 - player])
        evs = plain.values(plain.root, player, plain.priors[1 - player], False) / np.where(left, left, np.nan)
        assert plain.root.ev[player, plain.places[player]] == pytest.approx(evs, abs=1e-3, nan_ok=True)
    return solution


@pytest.mark.parametrize("weight", SCALES)
def test_a_target_that_is_reached_holds_at_any_scale(weight):
    solution = check("Js9h7d4s2c", f"AsAh,65s:{weight}", f"AsKh,QQ:{weight}")
    assert solution.stopped_by == "target"
    assert solution.exploitability_pct <= 0.1
    assert solution.equity[0] == pytest.approx(6 / (10 + 24 * weight), abs=1e-5)


def test_the_command_gives_the_true_figures(cli):
    flags = "--board Js9h7d4s2c --oop AsAh,65s:1e-8 --ip AsKh,QQ:1e-8 --pot 100 --stack 300 --bets 50%,a --raises 2.5x"
    printed = cli("postflop", *flags.split(), "--json").json
    solution = check("Js9h7d4s2c", "AsAh,65s:1e-8", "AsKh,QQ:1e-8")
    assert printed["equity"] == pytest.approx([0.6, 0.4], abs=1e-6)
    assert printed["exploitability_pct"] == solution.exploitability_pct


@pytest.mark.parametrize("effort", [{"bits": 16}, {"bits": 64}, {"algorithm": "pcs"}, {"algorithm": "cs"}])
@pytest.mark.parametrize("weight", [1e-8, 1e-18])
def test_other_tables_and_samplers_are_measured_truly(effort, weight):
    check("Js9h7d4s2c", f"AsAh,65s:{weight}", f"AsKh,QQ:{weight}", iterations=60, **effort)


@pytest.mark.parametrize(
    ("board", "oop", "ip"),
    [
        ("Js9h7d4s2c", "AsAh,65s:1e-9", "AsKh"),  # the heavy hand is never dealt
        ("Js9h7d4s2c", "AsAh,QQ,65s", "AsKh,TT:1e-9"),  # only one hand is in doubt
        ("Js9h7d4s2c", "AsAh,65s:1e-7", "AsAh,AsKh,AhQd,AdAc:1e-7,88:1e-7"),  # both hold the same hand
        ("Js9s7s4s2s", "AsKs,AA:1e-9,KK:1e-9,65s:1e-9", "AsQs,AA:1e-9,AK:1e-9,88:1e-9"),  # three suits are alike
        ("Js9s7s4s", "AsKs,AA:1e-9,33:1e-9", "AsQs,AA:1e-9,88:1e-9"),
    ],
)
def test_other_ways_to_block(board, oop, ip):
    check(board, oop, ip, iterations=30, max_raises=0, threads=2)


HANDS_NEAR_AN_ACE = st.sampled_from(["AsAh", "AsKh", "AsKs", "AhKs", "AA", "AKs", "KK", "QQ", "T8s", "65s"])
RANGES = st.dictionaries(HANDS_NEAR_AN_ACE, st.sampled_from(SCALES), min_size=1, max_size=4)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(["Js9h7d4s2c", "Js9s7s4s2s", "Jd9d7d4c2c"]), RANGES, RANGES)
def test_any_weights(board, first, second):
    oop, ip = (
        Range(np.max([Range("33").weights * 1e-19, *(Range(hand).weights * own[hand] for hand in own)], axis=0))
        for own in (first, second)
    )
    check(board, oop, ip, iterations=20)


@pytest.mark.parametrize("board", ["Js9h7d4s2c", "Js9h7d4s", "Js9h7d"])
@pytest.mark.parametrize("weight", [1, 1e-3, 1e-8, 1e-13, 1e-17, 1e-200])
def test_equity(board, weight):
    oop, ip = f"AsAh,65s:{weight}", f"AsKh,QQ:{weight}"
    assert equity(oop, ip, board)[0] == pytest.approx(plain_equity(oop, ip, board)[0], abs=1e-11)


@pytest.mark.parametrize("weight", [1e-8, 1e-17])
def test_a_batchs_matchups_and_equity(weight):
    oop, ip = f"AsAh,65s:{weight}", f"AsKh,QQ:{weight}"
    (row,) = rl.batch(flops="Js9h7d", oop=oop, ip=ip, pot=100, stack=50, bets="a", iterations=1).rows
    share, matchups = plain_equity(oop, ip, "Js9h7d")
    assert row["matchups"] == pytest.approx(matchups, rel=1e-9, abs=0)
    assert row["equity_oop"] == pytest.approx(share, abs=1e-5)
