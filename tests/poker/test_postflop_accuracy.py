"""Each node's reach and error, against a slow plain version, and the warnings that follow from them."""

import csv
import io
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

import regretless as rl
from regretless.cards import HANDS, Range, evaluate, format_cards, parse_cards

TURN = {"board": "Td9d6h2d", "oop": "JJ,AKs,87s:0.3", "ip": "TT,AQs:0.5,KJs", "pot": 100, "stack": 150, "raises": "a"}
RAKE, CAP = 0.05, 9
LOCKS = {"check": {"TT": {"bet": 0.25, "check": 0.75}}, "bet, call, 3d": {"JJ": "check"}}
RIVER = {"board": "Js9h7d4s2c", "oop": "AA,33", "ip": "KK,55:0.0001", "pot": 60, "stack": 30, "bets": "a"}
FLAGS = [part for name, value in RIVER.items() for part in (f"--{name}", value)]


class Plain:
    """Every pair of real hands in a matrix. It asks the solution only for its mixes, and its actions' names."""

    def __init__(self, solution, spot, rake, locked):
        self.solution, self.spot, self.rake, self.locked = solution, spot, rake, locked
        self.first = [Range(spot[name]).without(spot["board"]).weights for name in ("oop", "ip")]
        self.held = [np.flatnonzero(weights) for weights in self.first]
        self.cards = [[set(HANDS[hand].tolist()) for hand in own] for own in self.held]
        self.pairs, self.payoffs = cache(self.pairs), cache(self.payoffs)  # lines share their boards

    def pairs(self, board):
        out = set(parse_cards(board))
        return np.array([[not (a & b or (a | b) & out) for b in self.cards[1]] for a in self.cards[0]], float)

    def mixes(self, node):
        return np.nan_to_num(node.strategy[:, self.held[node.player]])

    def figures(self, line):
        """The reach and the error."""
        node, reaches = self.solution.node(), [self.first[p][self.held[p]] for p in (0, 1)]
        first = list(reaches)
        for step in line:
            if node.player is not None:
                reaches[node.player] = reaches[node.player] * self.mixes(node)[node.actions.index(step)]
            node = node.then(step)
        pairs = self.pairs(node.board)
        weight = reaches[0] @ pairs @ reaches[1]
        gain = sum(reaches[p] @ np.subtract(*self.values(node, p, reaches[1 - p], None)) for p in (0, 1))
        return weight / (first[0] @ pairs @ first[1]), 100 * gain / 2 / weight / node.pot

    def values(self, node, player, reach, folder):
        """[best response, strategy][hand]: chips won, net of all that the player has put in."""
        if node.player is not None:
            mixes, after = (
                self.mixes(node),
                [(node.then(a), node.player if a == "fold" else None) for a in node.actions],
            )
            if node.player != player:
                return sum(
                    self.values(at, player, reach * mix, who) for (at, who), mix in zip(after, mixes, strict=True)
                )
            values = np.array([self.values(at, player, reach, who) for at, who in after])
            followed = (values * mixes[:, None]).sum(axis=0)
            is_locked = Range(self.locked.get(node.line, "AA:0")).weights[self.held[player]] > 0
            return np.array([np.where(is_locked, followed[0], values[:, 0].max(axis=0)), followed[1]])
        board, is_all_in = parse_cards(node.board), node.pot == self.spot["pot"] + 2 * self.spot["stack"]
        if folder is not None or len(board) == 5:
            return np.tile(self.payoffs(node.board, node.pot, player, folder) @ reach, (2, 1))
        rivers = [format_cards([card]) for card in range(52) if card not in board]
        if is_all_in:
            return (
                np.tile(sum(self.payoffs(node.board + c, node.pot, player, None) for c in rivers) @ reach, (2, 1)) / 44
            )
        return sum(self.values(node.then(card), player, reach, None) for card in rivers) / 44

    def payoffs(self, board, pot, player, folder):
        share = float(folder == 1)
        if folder is None:
            out = set(parse_cards(board))
            ranks = [[0 if own & out else evaluate(format_cards([*own, *out])) for own in c] for c in self.cards]
            share = (np.sign(np.subtract.outer(*ranks)) + 1) / 2
        won = (1 - share if player else share) * (pot - min(pot * self.rake, CAP)) - pot / 2
        return (self.pairs(board) * won).T if player else self.pairs(board) * won


@pytest.mark.parametrize("has_rake_and_locks", [False, True])
def test_reach_and_error_are_those_of_a_plain_version(has_rake_and_locks):
    options = {"rake": RAKE, "rake_cap": CAP, "locks": LOCKS} if has_rake_and_locks else {}
    solution = rl.postflop(**TURN, **options, iterations=6)
    locked = {"check": "TT", "bet 66, call, 3d": "JJ"} if has_rake_and_locks else {}
    plain = Plain(solution, TURN, RAKE * has_rake_and_locks, locked)
    lines = ["check", "bet 66, all in 150", "bet 66, call, 3d", "check, check, Kc", "check, check, Ks, bet 66"]
    for line in lines:
        node = solution.node(line)
        assert node.exploitability_pct > 0.1
        assert (node.reach, node.exploitability_pct) == pytest.approx(plain.figures(line.split(", ")), rel=1e-3)
    assert (solution.node().reach, solution.node().exploitability_pct) == pytest.approx(plain.figures([]), rel=1e-3)
    assert solution.node("bet, fold").exploitability_pct == 0


def test_threads_give_a_node_the_same_figures(tmp_path, monkeypatch):
    rl.postflop(**TURN, iterations=6, threads=2, out=tmp_path / "a.rgl")
    alone = rl.load_postflop(tmp_path / "a.rgl").node("check")
    expected = alone.exploitability_pct, alone.action_ev
    monkeypatch.setattr("regretless.engines.vector.public_states._FEWEST_SHARED_CELLS", 0)
    shared = rl.load_postflop(tmp_path / "a.rgl").node("check")
    np.testing.assert_equal((shared.exploitability_pct, shared.action_ev), expected)


def test_saved_streets_keep_their_errors(tmp_path):
    solution = rl.postflop(**TURN, locks=LOCKS, iterations=6)
    solution.save(tmp_path / "turn.rgl", "turn")
    opened = rl.load_postflop(tmp_path / "turn.rgl")
    for line in ("", "check", "check, bet", "check, bet, call", "bet, all in"):
        assert opened.node(line).exploitability_pct == pytest.approx(solution.node(line).exploitability_pct, rel=1e-4)


def test_a_released_file_without_its_river_does_not_guess():
    opened = rl.load_postflop(ROOT / "tests/saved/v1/postflop-early.rgl")
    whole = rl.load_postflop(ROOT / "tests/saved/v1/postflop-whole.rgl")
    assert opened.node().exploitability_pct == opened.exploitability_pct
    assert opened.node("check").exploitability_pct is None
    assert "unknown, since the file was saved without" in str(opened.node("check").table())
    assert opened.node("all in").exploitability_pct == pytest.approx(whole.node("all in").exploitability_pct, abs=1e-4)
    assert opened.node("check, check, 2s").settled
    with pytest.raises(rl.Error, match="safe form needs best responses"):
        opened.node("check").solve(safe=True)


def test_a_line_that_is_never_reached_has_no_error():
    node = rl.postflop(**RIVER, locks={"": "check"}).node("all in")
    assert (node.reach, node.exploitability_pct, node.settled) == (0, None, False)
    assert "unknown, since no hand of oop gets here" in str(node.table())


def given(bets, calls, **changes):
    """The river with that much of 33 bluffing, and each of ip's hands calling that often."""
    locks = {"": {"AA": "all in", "33": {"all in": bets, "check": 1 - bets}}, "check": "check"}
    locks["all in"] = {hand: {"call": share, "fold": 1 - share} for hand, share in calls.items()}
    strategy = rl.postflop(**RIVER | changes, locks=locks).strategy
    return rl.postflop(**RIVER | changes, strategy=strategy)


def test_a_light_hand_that_calls_at_a_loss_is_marked():
    """Against a third of 33 both hands are indifferent. With less, calling loses 30 - 120 x 1/6 = 10."""
    node = given(0.2, {"KK": 0, "55": 0.82}).node("all in")
    assert node.table().losses == pytest.approx({"55": 8.2}, rel=1e-3)
    assert len(node.table("combination").losses) == 6
    assert node.table("range").losses == node.table(player="oop").losses == {}
    marked = [line.split()[0] for line in str(node.table()).splitlines() if line.endswith("8.20 !")]
    assert (marked, node.settled) == (["55"], True)
    assert "against their best action: 55. Solve again from here with --refine" in str(node.table())


def test_losing_hands_unsettle_a_node_whose_error_is_small():
    node = given(0.2, {"KK": 0, "55": 0.82}, ip="KK,55:0.02").node("all in")
    assert node.exploitability_pct < 0.1
    assert node.settled is False
    assert "not settled: 1.96% of the range loses over 1% of the pot" in str(node.table())


def test_a_locked_hand_is_not_blamed():
    node = rl.postflop(**RIVER, locks={"all in": "call"}).node("all in")
    assert (node.table().losses, node.settled) == ({}, True)


def test_every_format_of_the_command_warns(cli):
    given(0.2, {"KK": 0.82, "55": 0}).save("spot.rgl")
    command = ["postflop", "spot.rgl", "--line", "all in"]
    text, data, table = cli(*command).out, cli(*command, "--json").json["node"], cli(*command, "--format", "csv")
    assert (data["reach"], data["exploitability_pct"]) == pytest.approx((0.6, 100 * 8.2 / 2 / 90), rel=1e-3)
    assert (data["settled"], data["losses"]) == (False, {"KK": pytest.approx(8.2, rel=1e-3)})
    for shown in (text, " ".join(data["notes"]), table.err):
        assert shown.count("Reached 60% of the time. Error from here on: 4.56% of this pot.") == 1
        assert shown.count("Play here is not settled") == shown.count("--refine") == 1
    assert [row["hand"] for row in csv.DictReader(io.StringIO(table.out))] == ["KK", "55"]
    Path("range.csv").write_text(cli(*command, "--format", "csv", "--by", "combination").out)
    assert cli("postflop", *FLAGS, "--ip", "range.csv").code == 0
