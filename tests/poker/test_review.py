"""Reviewing hands. The ranges are tiny and the stacks short, so that a flop takes a moment."""

import csv
import io
import json

import pytest
from histories import PREFLOP, read, stars

import regretless as rl
from regretless.cards import equity
from regretless.games.holdem.real_cards import hand_texts
from regretless.poker.postflop.verdict import verdict
from regretless.poker.review import judging
from regretless.poker.review.trees import bets_at, tree_of, tree_options

pytest.importorskip("pokerkit")

RANGES = {"raiser": "AKs,33", "caller": "QQ,A7o"}
FLAGS = "--raiser", RANGES["raiser"], "--caller", RANGES["caller"]
SHORT = (200, 16, 200)  # 10 behind, in a pot of 13
SHOVE = f"{PREFLOP}; FLOP; Bob: bets $10 and is all-in"
FOLDED = stars(f"{SHOVE}; Cat: folds", SHORT)
CALLED = stars(f"{SHOVE}; Cat: calls $10; TURN; RIVER; Bob: shows [Qs Qd] (a pair)", SHORT, cards="8h 4d", number=2)


@pytest.fixture
def hands(tmp_path):
    (path := tmp_path / "hands.txt").write_text(FOLDED + CALLED + stars("Cat: folds; Ann: folds", number=3))
    return path


@pytest.fixture
def solves(monkeypatch):
    """The solutions that a review has made."""
    made = []

    def postflop(*spot, **keywords):
        made.append(rl.postflop(*spot, **keywords))
        return made[-1]

    monkeypatch.setattr(judging, "postflop", postflop)
    return made


def test_a_verdict_counts_on_the_best_play_afterwards():
    toy = rl.postflop(board="Js9h7d4s2c", oop="AA,33", ip="KK", pot=60, stack=30, bets="a", target_pct=0.01)
    result = verdict(toy.node("all in"), hand_texts().index("KsKh"), "fold")
    assert result.mix["call"] == pytest.approx(2 / 3, abs=0.01)
    assert result.loss < 0.1
    locked = rl.postflop(toy.locked({"check": "all in"}), iterations=1)  # which has aces fold half the time
    assert verdict(locked.node(), hand_texts().index("AsAh"), "check").evs["check"] == pytest.approx(90)
    with pytest.raises(rl.Error, match="not in the range"):
        verdict(toy.node(), hand_texts().index("KsKh"), "check")


def test_losses_against_a_known_range_follow_from_equity(hands):
    """Bob holds one hand, so calling is worth its share of 33, less 10."""
    result = rl.review(hands, raiser="AKs,33", caller="QsQd", hero="Cat")
    calls = {cards: (33 * equity(cards, "QsQd", "Ks7s2s")[0] - 10) / 2 for cards in ("AhKh", "8h4d")}
    assert calls["AhKh"] > 0 > calls["8h4d"]
    assert [row["loss_bb"] for row in result.rows] == sorted((row["loss_bb"] for row in result.rows), reverse=True)
    rows = {row["cards"]: row for row in result.rows}
    for cards, ev in calls.items():
        assert rows[cards]["ev_bb"] == pytest.approx({"fold": 0, "call": ev}, abs=1e-3)
        assert (rows[cards]["loss_bb"], rows[cards]["pot_bb"]) == pytest.approx((abs(ev), 11.5), abs=1e-3)
        assert rows[cards]["loss_pct"] == pytest.approx(100 * abs(ev) / 11.5, abs=0.01)
        assert rows[cards]["mix"]["call"] == pytest.approx(float(ev > 0), abs=0.02)
        assert any("outside the range" in note for note in rows[cards]["notes"]) == (cards == "8h4d")
    assert rows["AhKh"]["category"].startswith("top pair")
    assert [(row["hand"], row["reason"]) for row in result.skipped] == [("1000003", "it ended before the flop")]


def test_every_street_is_solved_with_the_ranges_that_arrive(tmp_path, solves):
    play = "FLOP; Bob: checks; Cat: checks; TURN; Bob: checks; Cat: bets $3.33; Bob: calls $3.33; RIVER; Bob: folds"
    text = stars(f"{PREFLOP}; {play}; Bob: shows [Ad 7h]", SHORT, game="Tournament #1, Holdem No Limit (1/2)")
    read(tmp_path, text)
    rows = rl.review(tmp_path / "hands.txt", **RANGES, bets="75%", raises="a", target_pct=1).rows
    assert sorted((row["street"], row["action"]) for row in rows) == sorted(
        [*[("flop", "check")] * 2, ("turn", "check"), ("turn", "bet 3.33"), ("turn", "call"), ("river", "fold")]
    )
    assert all(row["error_pct"] <= (2 if row["street"] == "flop" else 0.4) for row in rows)
    assert all("chips alone" in row["notes"][0] for row in rows)
    (fold,) = (row for row in rows if row["street"] == "river")
    assert (fold["line"], fold["loss_bb"]) == (
        "check, check, 9d, check, bet 3.33, call, 4c",
        max(fold["ev_bb"].values()),
    )
    *_, flop = (one for one in solves if len(one.node().board) == 6)
    turn = next(one for one in solves if len(one.node().board) == 8)
    arriving = flop.node("check, 9d" if flop.node().player else "check, check, 9d").weights
    assert turn.node().weights == pytest.approx(arriving / arriving.max(axis=1, keepdims=True), abs=2e-3)


def test_an_action_that_the_solver_never_takes(tmp_path):
    read(tmp_path, stars(f"{PREFLOP}; FLOP; Bob: bets $194; Cat: folds", cards="As Qs"))
    (row,) = rl.review(tmp_path / "hands.txt", raiser="AsQs", caller="4d3d,5d4d", bets="none", raises="none").rows
    assert "almost never plays 'all in 194'" in row["notes"][0]
    assert row["loss_bb"] == pytest.approx(207 / 2, abs=0.01)


def test_a_real_bet_takes_the_place_of_the_nearest_size(tmp_path):
    play = f"{PREFLOP}; FLOP; Bob: checks; Cat: bets $9; Bob: calls $9; TURN; Bob: bets $20; Cat: folds"
    (found,) = read(tmp_path, stars(play))
    flop, turn = (tree_of(tree_options(found.hand, street, 0, {})).root for street in found.hand.streets)
    assert (bets_at(flop), bets_at(flop.children["check"])) == (["bet 4.29"], ["bet 9"])
    assert bets_at(turn) == ["bet 10.23", "bet 20", "bet 46.5"]


def test_a_review_goes_on_where_it_stopped(hands, tmp_path, solves, monkeypatch):
    out, options = tmp_path / "review.csv", RANGES | {"iterations": 3}
    planned = rl.review(hands, **options, out=out, dry_run=True)
    assert ([row["players"] for row in planned.left], solves, out.exists()) == ([["Cat"], ["Bob", "Cat"]], [], False)
    whole, solve = rl.review(hands, **options), judging.postflop

    def stopped(spot, **keywords):
        if out.exists():
            raise KeyboardInterrupt
        return solve(spot, **keywords)

    with monkeypatch.context() as patch:
        patch.setattr(judging, "postflop", stopped)
        first = rl.review(hands, **options, out=out)
    assert (first.solved, len(first.left), len(first.rows)) == (1, 1, 1)
    second = rl.review(hands, **options, out=out)
    assert (second.solved, second.already_done, second.rows) == (1, 1, whole.rows)

    solves.clear()  # and now as a spreadsheet saves it, with the hands' numbers rounded
    table = list(csv.reader(io.StringIO(out.read_text())))
    with out.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([table[0], *(["1E+06", *row[1:]] for row in table[:0:-1])])
    again = rl.review([hands, hands], **options, out=out)
    assert (again.rows, solves) == (whole.rows, [])
    assert sum("copy" in row["reason"] for row in again.skipped) == 2

    saved = out.read_bytes()
    for change in {"iterations": 4}, {"caller": "JJ"}, {"hero": "Cat"}, {"bets": "50%"}:
        with pytest.raises(rl.Error, match="Cannot go on with .* other"):
            rl.review(hands, **options | change, out=out)
    assert out.read_bytes() == saved


def test_reasons_that_depend_on_the_request(hands):
    def reasons(**options):
        return [row["reason"] for row in rl.review(hands, dry_run=True, **options).skipped[:-1]]

    assert reasons(raiser="AA") == ["no range is given for BB called"] * 2
    assert reasons(**RANGES, hero="Ann") == ["the hero did not see the flop"] * 2
    assert reasons(**RANGES, hero="Bob") == ["the hero's cards are not known"]
    assert reasons(raiser="AA", caller="KsKd") == ["the board leaves no hand in the range for BB called"]
    blocked = rl.review(hands, raiser="AA", caller="Ah4d", hero="Cat")  # which Cat's own cards rule out
    assert (blocked.left, blocked.solved) == ([], 0)
    assert "cannot be solved. No hand that can be dealt beside 8h4d" in blocked.skipped[-1]["reason"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hero": "cat"}, "Did you mean 'Cat'"),
        ({"bets": "big"}, "not a size"),
        ({"out": "review.json"}, "writes CSV"),
        ({"ranges": 3}, "TOML file or a mapping"),
        ({"target_pct": 0}, "above 0"),
    ],
)
def test_mistakes(options, message, hands, monkeypatch):
    monkeypatch.chdir(hands.parent)
    with pytest.raises(rl.Error, match=message):
        rl.review(hands, **RANGES | options)


def test_the_command_keeps_names_as_text(cli, tmp_path):
    name = "=A1\x1b[2J<b>"
    (tmp_path / "hands.txt").write_text(FOLDED.replace("Cat", name) + stars("Dan: folds", number=2))
    command = "review", "hands.txt", *FLAGS, "--iterations", 2, "--out", "review.csv"
    assert "To solve" in cli(*command, "--dry-run").out
    shown = cli(*command)
    assert shown.code == 0
    assert "=A1\\x1b[2J<b> (BTN)" in shown.out
    assert "Skipped hands.txt, line 25 (hand 1000002): Dan has no seat." in shown.out
    for text in cli(*command, "--format", "csv").out, (tmp_path / "review.csv").read_text():
        assert [row["player"] for row in csv.DictReader(io.StringIO(text))] == [f"'{name}"]
    result = json.loads(cli(*command, "--json").out)
    assert (result["already_done"], result["rows"][0]["player"]) == (1, name)
    assert "<b>" not in rl.Review(**result)._repr_html_()
