"""Training, matching, showing and playing five-card draw and Coup."""

import io
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from lines import random_line, replay

import regretless as rl
from regretless.games.coup.machine import HonestBot
from regretless.games.draw.machine import TightBot

DRAW = "five_card_draw(players=2)"


def hand_and_choices(seen):
    return seen.hand, seen.actions


def strength_and_choices(seen):
    return seen.strength // 1000, seen.actions


@pytest.mark.parametrize(
    ("name", "algorithm"),
    [("five_card_draw(3)", "external"), ("five_card_draw(3, fine)", "results"), ("coup(3)", "outcome")],
)
def test_threads_resume_exactly(name, algorithm, tmp_path):
    whole = rl.trainer(name, algorithm, threads=2)
    whole.run(600)
    rl.solve(name, algorithm, threads=2, iterations=211, out=tmp_path / "run.rgl")
    resumed = rl.load(tmp_path / "run.rgl")
    resumed.run(389)
    for column, values in whole.table().columns.items():
        assert np.array_equal(resumed.table().columns[column], values)


@pytest.mark.parametrize(("name", "iterations", "even"), [("coup(view=coarse)", 400_000, 0.5), (DRAW, 15_000, 0)])
def test_a_short_run_is_a_match_for_the_opponents(name, iterations, even):
    strategy = rl.solve(name, iterations=iterations).strategy
    assert rl.match(name, [strategy, "uniform"], 10_000).interval[0][0] > even + 0.25
    assert rl.match(name, [strategy, "rules"], 50_000).interval[0][0] > (even if even else -0.12)


def test_on_policy_outcome_sampling_learns_a_small_game():
    assert rl.solve("kuhn", "outcome", on_policy=True, explore=0.02, iterations=500_000).exploitability < 0.015


def test_external_refuses_coup():
    with pytest.raises(rl.Error, match="Use 'outcome'"):
        rl.trainer("coup", "external")


@pytest.mark.parametrize("name", [f"five_card_draw({n})" for n in range(2, 6)] + [f"coup({n})" for n in range(2, 7)])
def test_the_rules_beat_random_play_and_views_fix_the_actions(name):
    result = rl.match(name, ["rules", "uniform"], 3000)
    assert result.interval[0][0] > result.interval[1][1]
    for view in ("coarse", "fine"):
        strategy = rl.trainer(rl.game(name, view=view), "results", explore=0.3)
        strategy._engine.advance(300)
        layout = strategy.table()._layout
        assert len(set(layout.seated_views())) == layout.views.rows  # no two keys read alike


def choices_of(bot, game):
    for seed in range(30):
        for state in replay(game, random_line(game, seed)):
            if (seat := game.turn(state)) >= 0:
                yield state.situation(seat), game.actions(state)[state.mix(bot).index(1)]


def test_the_honest_bot_claims_only_what_it_holds():
    needs = {"tax": "Duke", "steal": "Captain", "assassinate": "Assassin", "exchange": "Ambassador"}
    claims = [
        (action.split()[1] if action.startswith("block") else needs.get(action.split()[0]), seen.hand)
        for seen, action in choices_of(HonestBot(), rl.game("coup(3)"))
    ]
    assert len({claim for claim, _ in claims}) == 6
    assert all(claim in (None, *hand) for claim, hand in claims)


def test_the_tight_bot_bets_only_for_value():
    choices = choices_of(TightBot(), rl.game("five_card_draw"))
    plays = {(rl.cards.category(seen.strength), action) for seen, action in choices}
    assert {("high card", "fold"), ("two pair", "raise"), ("pair", "draw 3")} <= plays
    assert not {("high card", "bet"), ("high card", "raise"), ("pair", "raise"), ("flush", "fold")} & plays


@pytest.mark.parametrize(("name", "view"), [("coup(turns=20)", hand_and_choices), (DRAW, strength_and_choices)])
def test_an_own_view_trains_saves_and_plays(name, view, tmp_path):
    game, path = rl.game(name, view=view), tmp_path / "own.rgl"
    rl.solve(game, iterations=200, out=path)
    strategy = rl.load(path, game=rl.game(name, view=view)).run(400).strategy
    assert strategy == rl.solve(game, iterations=600).strategy
    assert all(tuple(mix) == actions for (_, actions), mix in strategy.items())
    assert rl.match(game, [rl.load_strategy(path), "uniform"], 500).unseen[0] < 0.05
    assert rl.exploit(game, strategy, iterations=200, games=200).interval[1] > 0
    with pytest.raises(rl.Error, match="another game or view"):
        rl.match(name, [strategy, "rules"])
    with pytest.raises(rl.Error, match="Pass it as game="):
        rl.load(path)


def test_a_view_that_hides_the_choices_is_explained():
    with pytest.raises(rl.Error, match="must always offer the same actions"):
        rl.solve(rl.game("coup", view=lambda seen: seen.hand), iterations=100)
    with pytest.raises(rl.Error, match="cannot be a view"):
        rl.solve(rl.game("coup", view=lambda seen: [seen.hand, object()]), iterations=100)


def test_an_own_view_from_the_command_line(cli, monkeypatch):
    Path("mine.py").write_text("import regretless as rl\ngame = rl.game('coup', view=lambda seen: seen.actions)")
    assert cli("solve", "mine.py:game", "--iterations", 100, "--out", "own.rgl").code == 0
    assert "Weight" in cli("show", "own.rgl", "--order", "visits").out
    for strategy in ("own.rgl", "rules"):
        monkeypatch.setattr(sys, "stdin", io.StringIO("income\n"))
        assert "You take income." in cli("play", "mine.py:game", "--strategy", strategy).out


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("five_card_draw(6)", "from 2 to 5"),
        ("coup(players=1)", "from 2 to 6"),
        ("coup(view=course)", "Did you mean 'coarse'"),
        ("coup(turns=0)", "from 1 to 1,000"),
    ],
)
def test_wrong_options(name, message):
    with pytest.raises(rl.Error, match=message):
        rl.game(name)


def test_a_strategy_for_another_game_is_refused(cli):
    cli("solve", "coup", "--iterations", 200, "--out", "coup.rgl")
    Path("coup.json").write_text(cli("show", "coup.rgl", "--json").out)
    assert cli("match", "coup(turns=50)", "coup.json", "coup.rgl", "--games", 100).code == 0
    for file in ("coup.rgl", "coup.json"):
        cli("match", "coup(3)", file, "rules").refuses("for 2 players")
        cli("play", "coup(view=coarse)", "--strategy", file).refuses("view")
        cli("eval", DRAW, file, "--exploit").refuses("another game")
    with pytest.raises(rl.Error, match="view"):
        rl.match("coup(view=coarse)", [pickle.loads(pickle.dumps(rl.load_strategy("coup.rgl")))])


def test_show_filters_and_orders_a_large_table(cli):
    cli("solve", "five_card_draw(3)", "--iterations", 2000, "--out", "run.rgl")
    out = cli("show", "run.rgl").out
    shares = [float(share) for share in re.findall(r"^ *([\d.]+)%", out, re.MULTILINE)]
    assert (len(shares), shares) == (40, sorted(shares, reverse=True))
    assert "high card, first round" in out.splitlines()[1]
    (table, *_) = cli("show", "run.rgl", "--view", "pair of kings,  pot 3", "--json").json["players"]
    assert set(table) == {f"pair of kings, {round}, pot 3, 3 left" for round in ("first round", "draw", "second round")}
    assert cli("show", "run.rgl", "--view", "pot 3, flush", "--limit", 1, "--counters").out.count("flush") == 1
    cli("show", "run.rgl", "--view", "pair of emperors").refuses("No view has", "One is")


@pytest.mark.parametrize(
    ("typed", "move"),
    [("steal 2", "steal from Bot 2"), ("st bot2", "steal from Bot 2"), ("Foreign", "ask for foreign aid")],
)
def test_coup_moves_as_people_type_them(typed, move, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{typed}\n"))
    result = cli("play", "coup(3)", "--strategy", "rules", "--seed", 1)
    assert result.code == 0
    assert f"{move}.\n" in result.out


@pytest.mark.parametrize("name", ["coup(4)", "five_card_draw"])
def test_whole_games_at_the_prompt(name, cli, monkeypatch):
    draw = np.random.default_rng(0)
    monkeypatch.setattr("builtins.input", lambda prompt: draw.choice(prompt[11:-3].split(", ")))
    result = cli("play", name, "--seconds", 0.05, "--games", 10, "--seed", 1)
    assert (result.code, result.out.count("You get")) == (0, 10)
    assert "Training a bot" in result.out
