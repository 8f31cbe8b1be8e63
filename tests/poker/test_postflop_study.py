"""Tables by category, reports over cards and flops, simplifying, and the drill."""

import csv
import io
import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import regretless as rl
from regretless.cards import Range, equity, parse_cards
from regretless.cards.categories_by_name import read_selection
from regretless.poker.postflop import batching

TURN = {"board": "Kh7h2d9d", "oop": "99-33,KJs+,AQ,T8s", "ip": "77+,AK,QJs,A5s", "pot": 100, "stack": 200}
TURN |= {"bets": "33%,75%", "raises": "a"}
FLOPS = {"oop": "99,AQs,T8s", "ip": "JJ,AKs", "pot": 100, "stack": 60, "bets": "flop: a; turn: a", "iterations": 12}


def flags(options):
    return [part for name, value in options.items() for part in (f"--{name}", value)]


@pytest.fixture(scope="module")
def solution():
    return rl.postflop(**TURN, target_pct=0.3)


@pytest.fixture(scope="module")
def saved(solution, tmp_path_factory):
    solution.save(path := tmp_path_factory.mktemp("study") / "turn.rgl")
    return path


def test_a_category_is_the_mean_of_the_hands_that_its_name_selects(solution):
    node = solution.node("check")
    table, matchups = node.table("category"), node._matchups(1)
    assert table.hands == node.table("made hands").hands + node.table("draws").hands[:-1]
    assert node.table("made").columns["share"].sum() == pytest.approx(1)
    for row in table.rows():
        held = read_selection(row["hand"]).on(parse_cards(node.board)) & (matchups > 0)
        assert (row["combinations"], row["share"]) == (held.sum(), pytest.approx(matchups[held].sum() / matchups.sum()))
        assert row["check"] == pytest.approx(np.average(node.strategy[0, held], weights=matchups[held]))


@pytest.mark.parametrize("rake", [0, 0.05])
def test_each_card_has_the_figures_of_its_node_and_together_those_before_it(rake):
    solution = rl.postflop(**TURN, rake=rake, iterations=15)
    table, before = solution.card_table("check, bet 75"), solution.node("check, bet 75, call")
    assert (table.line, table.pot, len(table.boards)) == ("check, bet 75, call, ?", 250, 48)
    for row in table.rows()[::9]:
        node = before.then(row["board"])
        (oop,), (ip,), (reply,) = (
            node.table("range").rows(),
            node.table("range", 1).rows(),
            node.then("x").table("range").rows(),
        )
        expected = {"ev_oop": oop["ev"], "ev_ip": ip["ev"], "equity_ip": ip["equity"], "oop check": oop["check"]}
        expected |= {"realisation_ip": ip["ev"] / ip["equity"] / 250, "ip check after check": reply["check"]}
        expected |= {"exploitability_pct": node.exploitability_pct}
        assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-4, abs=1e-4)
    for seat, name in enumerate(("oop", "ip")):
        (whole,) = before.table("range", seat).rows()
        assert (table.mean[f"ev_{name}"], table.mean[f"equity_{name}"]) == pytest.approx((whole["ev"], whole["equity"]))


def test_a_group_is_the_report_on_its_cards(solution):
    (hearts,) = (row for row in solution.card_table("x, x", "suit").rows() if row["board"] == "hearts")
    assert hearts | {"weight": 1} == pytest.approx({"board": "hearts"} | solution.card_table("x, x, ?h").mean)
    crossed = solution.card_table("x, x", "height, flushes")
    assert "overcard, flush card" in crossed.boards
    assert crossed.columns["weight"].sum() == pytest.approx(1)
    assert solution.card_table("x, x", "texture").columns["weight"].sum() == pytest.approx(3)
    replies = solution.card_table("x, x, ?, bet 33").mean
    assert solution.card_table("x, x").mean["ip fold after bet 33"] == pytest.approx(replies["ip fold"])


def test_cards_after_an_all_in_have_their_equity(solution):
    node, table = solution.node("bet 33, a, c"), solution.card_table("bet 33, a")
    for row in table.rows()[::12]:
        share, _ = equity(*(Range(weights) for weights in node.weights), node.board + row["board"])
        assert (row["equity_oop"], row["ev_oop"]) == pytest.approx((share, 500 * share), rel=1e-4, abs=1e-4)


def test_cards_from_the_command_line(cli, solution, saved):
    pytest.importorskip("matplotlib")
    table = solution.card_table("x, x, ?, x", "texture")
    command = ["postflop", saved, "--line", "x, x, ?, x", "--by", "texture"]
    assert str(table) in cli(*command, "--plot", "cards.svg").out
    assert "<svg" in Path("cards.svg").read_text(encoding="utf-8")
    assert cli(*command, "--json").json["table"]["rows"] == json.loads(table.to_json())
    assert cli(*command, "--format", "csv").out == table.to_csv()
    refined = cli("postflop", saved, "--line", "x, bet 75, c, A?", "--refine", "--iterations", 5, "--json").json
    assert [row["board"] for row in refined["table"]["rows"]] == ["As", "Ah", "Ad", "Ac"]
    written = cli("postflop", saved, "--line", "x, bet 75", "--player", "ip", "--format", "pio").out
    assert Range(written).weights == pytest.approx(solution.node("x, bet 75").weights[1], abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--line", "x, x, 3s", "--by", "card"], "write ? in its place"),
        (["--line", "bet 33, fold", "--by", "card"], "no card is to come"),
        (["--line", "x, x, ?", "--by", "category"], "takes --by card or texture"),
        (["--by", "card", "--format", "pio"], "cannot report over cards"),
        (["--round-to", "30%"], "go evenly into 100%"),
        (["--round-to", "7%"], "go evenly into 100%"),
        (["--dry-run", "--lock", "x, bogus | total fold=60%"], "'bogus' is not in the tree"),
        (["--round-to", "25"], "such as 25% or 0.25"),
        (["--simplify", "ip"], "Say how to simplify"),
    ],
)
def test_bad_requests_fail_before_solving(cli, arguments, message):
    result = cli("postflop", *flags(TURN), "--iterations", 1e9, *arguments)
    assert (result.code != 0, message in result.err) == (True, True), result.err


def test_a_batch_at_a_line_has_each_flops_node_and_a_kept_one_solves_nothing(cli, monkeypatch):
    weights = {"AsKd7h": 1, "9h8h2c": 3, "JsJh2d": 2}
    first = rl.batch(flops=weights, line="check", keep="kept", out="a.csv", **FLOPS)
    alone = [rl.postflop(board=flop, **FLOPS) for flop in weights]
    nodes = [one.node("check") for one in alone]
    bets = [node.table("range").columns["all in 60"][0] for node in nodes]
    assert [row["ip all in 60"] for row in first.rows] == pytest.approx(bets)
    assert [row["reach"] for row in first.rows] == pytest.approx([node.reach for node in nodes])
    shares = [row["weight"] * row["matchups"] * row["reach"] for row in first.rows]
    assert first.mean["ip all in 60"] == pytest.approx(np.average(bets, weights=shares))
    assert first.table("pairing").columns["ip all in 60"][1] == pytest.approx(bets[2])

    monkeypatch.setattr(batching, "solve_flop", None)
    assert rl.batch(flops=weights, line="x", out="a.csv", **FLOPS).rows == first.rows
    again = cli("batch", "kept", "--line", "x, a", "--by", "suits", "--json").json
    folds = [one.node("x, a").table("range").rows()[0] for one in alone]
    assert [(row["oop fold"], row["ev_oop"]) for row in again["rows"]] == [
        pytest.approx((row["fold"], row["ev"]), abs=1e-4) for row in folds
    ]
    assert (again["solved"], [row["board"] for row in again["table"]]) == (0, ["rainbow", "two-tone"])
    assert len(rl.batch("kept", flops="AsKd7h").rows) == 1
    assert [row["weight"] for row in rl.batch("kept").rows] == [1, 3, 2]
    assert "another spot" in cli("batch", "kept", "--pot", 50).err
    assert "another spot" in cli("batch", "kept", "--line", "a", "--out", "a.csv").err
    assert "Choose one of its solutions" in cli("play", "kept").err
    assert "no batch was kept" in cli("batch", ".").err


def test_two_subsets_do_not_share_a_file(cli):
    command = ["batch", *flags(FLOPS | {"iterations": 1}), "--out", "a.csv", "--flops"]
    assert (cli(*command, 2).code, cli(*command, 2).code) == (0, 0)
    assert "a file of its own" in cli(*command, 1).err
    assert "the file as --out" in cli("batch", "a.csv").err


def test_a_batch_takes_cards_in_its_line_and_locks_with_totals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    locks = ["check | total bet=30%", "x, x, 9h | check"]
    result = rl.batch(flops="AsKd7h,9h8h2c", line="x, x, 9h", locks=locks, out="a.csv", **FLOPS)
    alone = rl.postflop(board="AsKd7h", locks=locks, **FLOPS)
    assert [row["ev_oop"] for row in result.rows] == [
        pytest.approx(alone.node("x, x, 9h").table("range").columns["ev"][0]),
        None,
    ]
    assert rl.batch(flops="AsKd7h,9h8h2c", line="x, x, 9h", locks=locks, out="a.csv", **FLOPS).solved == 0
    (row,) = rl.batch(flops="AsKd7h", line="x, x, ?", **FLOPS).rows
    assert row["reach"] == pytest.approx(rl.postflop(board="AsKd7h", **FLOPS).node("x, x").reach)
    with pytest.raises(rl.Error, match="none of the hands 72o"):
        rl.batch(flops="AsKd7h,9h8h2c", locks="root | 72o | check", **FLOPS)
    with pytest.raises(rl.Error, match="the line does not"):
        rl.batch(line="x, x, ?h", **FLOPS)


def decisions(node, cards=("3s", "Ah")):
    if node.actions:
        yield node
    for step in node.actions or (cards if node._node.leads_on else ()):
        yield from decisions(node.then([step]), cards)


@pytest.mark.parametrize(("bits", "step", "parts"), [(16, 0.5, 2), (32, "1/3", 3), (64, "25%", 4), (32, 1, 1)])
def test_rounding_gives_each_hand_the_nearest_mix(bits, step, parts):
    solution = rl.postflop(**TURN, iterations=12, bits=bits, locks="x | AA | check=0.1, bet 33=0.9")
    rounded = solution.simplified(step, player="ip")
    for node in decisions(solution.node()):
        held = (solution._spot.ranges[node.player] > 0) & ~np.isnan(node.strategy[0])
        free = held & (node.player == 1) & ~((Range("AA").weights > 0) & (node.line == "check"))
        before, after = node.strategy, rounded.node(node.line).strategy
        grid = np.array([mix for mix in product(range(parts + 1), repeat=len(before)) if sum(mix) == parts]) / parts
        nearest = np.square(grid[:, :, None] - before[:, free]).sum(axis=1).min(axis=0)
        np.testing.assert_allclose(np.square(after - before)[:, free].sum(axis=0), nearest, atol=1e-3)
        np.testing.assert_allclose(after[:, free] * parts, np.rint(after[:, free] * parts), atol=1e-3)
        np.testing.assert_allclose(after[:, held & ~free], before[:, held & ~free], atol=1e-3)


def test_no_rare_size_is_left_and_its_hands_take_the_nearest(solution):
    simple, dropped = solution.simplified(drop_under=0.15), 0
    for node in decisions(simple.node()):
        weights, held = node.weights[node.player], node.weights[node.player] > 0
        if not held.any():
            continue
        mix = solution.node(node.line).strategy[:, held]
        sizes = {place: float(action.split()[-1]) for place, action in enumerate(node.actions) if " " in action}
        uses = dict(enumerate(mix @ weights[held] / weights.sum()))
        while sizes and uses[rarest := min(sizes, key=uses.get)] < 0.15:
            size = sizes.pop(rarest)
            passive = node.actions.index("call" if "call" in node.actions else "check")
            heir = min(sizes, key=lambda place: abs(np.log(sizes[place] / size)), default=passive)
            mix[heir], mix[rarest], uses[heir], dropped = (
                mix[heir] + mix[rarest],
                0,
                uses[heir] + uses[rarest],
                dropped + 1,
            )
        np.testing.assert_allclose(node.strategy[:, held], mix, atol=1e-5, err_msg=node.line)
    assert dropped > 10


@pytest.mark.parametrize("rake", [0, 0.05])
def test_the_cost_is_what_a_best_response_gains(cli, rake):
    solution = rl.postflop(**TURN, rake=rake, iterations=20)
    simple = solution.simplified(0.5, 0.1)
    gains = [simple.best_response(rival).ev[rival] - solution.best_response(rival).ev[rival] for rival in (1, 0)]
    assert simple.cost == pytest.approx(gains, abs=1e-3)
    assert solution.simplified(0.5, 0.1, "oop").cost == pytest.approx((gains[0], 0), abs=1e-3)
    command = ["--rake", rake, "--iterations", 20, "--round-to", "50%", "--drop-under", "10%", "--out", "a.rgl"]
    assert cli("postflop", *flags(TURN), *command, "--json").json["cost"] == pytest.approx(simple.cost)
    assert rl.load_postflop("a.rgl").ev == pytest.approx(simple.ev)
    assert "price of simplifying" in rl.load_postflop("a.rgl").node().notes[-1]


def test_a_drill_deals_from_the_line_and_scores_each_decision(solution, monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "fold")
    made = solution.drill("check, bet 75", hands="top pair+, ace high", games=150, seed=1)
    node, out = solution.node("check, bet 75"), capsys.readouterr().out
    names = node.table("combination").rows()
    by_hand = {row["hand"]: row for row in names}
    for one in made:
        row = by_hand[one["hand"]]
        assert one["mix"] == pytest.approx({action: row[action] for action in node.actions})
        assert one["loss"] == pytest.approx(max(one["evs"].values()))  # a fold is worth 0
        assert one["evs"]["all in 200"] == pytest.approx(row["ev all in 200"], abs=1e-3)
    matchups = node._matchups(0)
    shares = [matchups[read_selection(name).on(parse_cards(node.board))].sum() for name in ("ace high", "top pair+")]
    dealt = np.mean([one["category"].startswith("ace high") for one in made])
    assert dealt == pytest.approx(shares[0] / sum(shares), abs=0.12)
    right, lost = sum(one["loss"] <= 1.75 for one in made), sum(one["loss"] for one in made)
    assert 0 < right < 150
    assert f"Score: {right} of 150 right. EV lost: {lost:.2f}" in out
    assert "Your worst decisions" in out


def test_play_drills_a_file_even_without_its_rivers(cli, solution, monkeypatch):
    solution.save("turn.rgl", "turn")
    monkeypatch.setattr(sys, "stdin", io.StringIO("x\ncall\n" * 20))
    result = cli("play", "turn.rgl", "--line", "x, x", "--games", 3, "--seed", 2, "--log", "log.csv")
    rows = list(csv.DictReader(io.StringIO(Path("log.csv").read_text(encoding="utf-8"))))
    assert result.out.count("Solver") == len(rows) >= 2
    assert all(row["line"].startswith("check, check, ") and len(row["board"]) == 10 for row in rows)
    assert "check" in {row["action"] for row in rows}
    assert "for a drill" in cli("play", "kuhn", "--line", "x").err
    assert "no decision left" in cli("play", "turn.rgl", "--line", "bet 33, fold").err
    assert "none of the hands flush" in cli("play", "turn.rgl", "--hands", "flush", "--seat", "ip").err
