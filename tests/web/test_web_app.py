"""What the app opens, what its calls give, and what is kept when it stops."""

import base64
import re
import signal
import subprocess
import sys
import time
import warnings

import numpy as np
import pytest
from conftest import BUILT_IN, ROOT
from served import TURN, Client, Refused, served

import regretless as rl
from regretless.poker.postflop.page_data import bytes_held
from regretless.web.serving import listening_socket

FLOP = TURN | {"board": "Td9d6h"}
PIG = f"{ROOT / 'examples' / 'pig.py'}:Pig(goal=6)"


def played_out(app):
    """With the first move of each menu."""
    table = app.finished()["sitting"]
    while table["menu"]:
        table = app("move", stamp=table["stamp"], entry=0)
    return table


def first_why(app):
    while not (table := played_out(app))["botsMoves"]:
        app("new-game", stamp=table["stamp"], seat="1")
    return app("why", stamp=table["stamp"], move=0)


@pytest.mark.parametrize("line", ["", "check, bet 66", "bet 66, call, 2c, check", "check, check, Kh, check, check, 2s"])
def test_a_node_has_the_figures_of_a_solution_that_was_never_served(line):
    with served(rl.postflop(**FLOP, iterations=3)) as app:
        app.finished()
        data = app("node", solution=1, steps=line.split(", ") if line else [])
    node = rl.postflop(**FLOP, iterations=3).node(line)
    held = rl.cards.Range(FLOP[("oop", "ip")[node.player]]).without(FLOP["board"]).weights > 0
    rows = np.frombuffer(base64.b64decode(data["numbers"][node.player]), "<f4").reshape(-1, held.sum())
    expected = [node.equity[node.player], node.ev[node.player] / node.pot, *node.strategy, *node.action_ev / node.pot]
    np.testing.assert_allclose(rows[3:-1], np.array(expected)[:, held], atol=1e-4)
    assert (data["reach"], data["error"]) == pytest.approx((node.reach, node.exploitability_pct), rel=2e-3)


def test_the_next_cards_have_the_figures_of_the_card_table():
    solution = rl.postflop(**TURN | {"oop": "AsKs, 8h7h", "rake": "5%"}, iterations=20)
    expected = {row["board"]: row for row in solution.card_table("bet 66, call").rows()}
    with served(solution) as app:
        app.finished()
        rows = app("next-cards", solution=1, steps=["bet 66", "call"])["rows"]
    for row in rows:
        own = expected.pop(rl.cards.format_cards([row["card"]]))
        figures = [own[name] for name in ("ev_oop", "ev_ip", "equity_oop", "oop check", "oop all in 134")]
        assert [*row["ev"], row["equity"], *row["mix"]] == pytest.approx(figures, abs=1e-3)
    assert not expected


def test_memory_is_counted_once_and_takes_in_the_whole_behind_a_refinement():
    whole = rl.postflop(**TURN, iterations=2)
    part = whole.node("check, check, 2c").solve(iterations=2)
    tables = rl.plan_postflop(**TURN)["bytes"]["32"]
    assert bytes_held([whole]) == pytest.approx(tables, rel=0.01)
    assert bytes_held([part]) == pytest.approx(tables / 2, rel=0.1)  # the whole's strategy, without its regrets
    assert bytes_held([whole, part]) == pytest.approx(tables, rel=0.1)


def test_stacks_and_sizes_count_the_betting_before_a_spot_starts():
    with served(rl.postflop(**TURN | {"stack": 900, "after": "bet 66"}, iterations=1)) as app:
        app.finished()
        data = app("node", solution=1, steps=[])
    assert (data["pot"], data["stacks"]) == (166, [834, 900])
    assert data["actions"][-1] == {"label": "raise 298", "share": 1}


def test_streets_that_a_file_lacks_are_solved_on_demand(tmp_path):
    rl.postflop(**TURN).save(tmp_path / "turn.rgl", "turn")
    with served(tmp_path / "turn.rgl") as app:
        app.finished()
        assert "solved on demand" in app("next-cards", solution=1, steps=["check", "check"])
        assert "The river was not saved" in app("node", solution=1, steps=["check", "check", "2c"])["notes"][0]


def test_a_spots_file_fills_the_form_and_may_leave_some_of_it_out(tmp_path):
    (tmp_path / "ip.txt").write_text("TT-88,AQ")
    lines = ['oop = "JJ+"', 'ip = "ip.txt"', "pot = 6.5", "stack = 20", 'locks = ["| JJ | check"]']
    (tmp_path / "spot.toml").write_text("\n".join([*lines, 'bets = { oop = "50%", ip = "100%" }']))
    with served(tmp_path / "spot.toml") as app:
        form = app.draft()["spot"]
        assert (form["board"], form["pot"], rl.cards.Range(form["ip"])) == ("", "6.5", rl.cards.Range("TT-88,AQ"))
        with pytest.raises(Refused, match="Missing: board"):
            app("size", **form)
        (shown,) = app.done("solve", **form | {"board": "Td9d6hQc2s"})["solutions"]
        assert app("node", solution=1, steps=[])["isLocked"]
    assert shown["ev"] == pytest.approx(rl.postflop(tmp_path / "spot.toml", board="Td9d6hQc2s").ev)


def test_doubts_go_to_the_page_and_not_the_terminal():
    with served() as app, warnings.catch_warnings():
        warnings.simplefilter("error")
        assert app.ask("size", **TURN | {"pot": 6, "stack": 100, "bets": "25%, 33%, 40%"})["warnings"]


def test_every_solve_is_saved_in_the_folder_and_can_be_downloaded(tmp_path):
    (tmp_path / "Td9d6hQc.rgl").write_text("mine")
    with served(out=tmp_path) as app:
        app.done("solve", **TURN, target_pct=2)
        (further,) = app.done("solve-further", solution=1, target_pct="0.2")["solutions"]
        app.done("lock", solution=1, steps=["check"], mix="never bet")
        app.done("refine", solution=1, steps=["check"], safe=True)
        app.done("merge", solution=3)
        held = app.done("refine", solution=1, steps=["check"], bet="bet 30")["solutions"]
        assert app("node", solution=5, steps=[])["pot"] == 130
        assert [one["canMerge"] for one in held] == [False, False, True, False, False]
        assert [one["canGoOn"] for one in held] == [True, True, False, True, True]
        assert rl.load_postflop(app.download("solution", tmp_path / "a.rgl", solution=1)).ev == tuple(further["ev"])
        assert "<title>Td9d6hQc" in app.download("report", tmp_path / "a.html", solution=5).read_text()
        app("remove", solution=1)
        with pytest.raises(Refused, match="has been removed"):
            app("node", solution=1)
    assert further["curve"]["points"][-1] == [further["iterations"], pytest.approx(further["exploitability_pct"])]
    assert [rl.load_postflop(one["file"]).ev for one in held] == [pytest.approx(one["ev"]) for one in held]
    assert (tmp_path / "Td9d6hQc.rgl").read_text() == "mine"


def test_one_task_runs_at_a_time_while_solutions_are_browsed():
    with served(rl.postflop(**TURN, iterations=2)) as app:
        app.finished()
        app("solve-further", solution=1, target_pct="1e-12", seconds=600)
        with pytest.raises(Refused, match="Stop that first"):
            app("remove", solution=1)
        with pytest.raises(Refused, match="Other work is under way"):
            app("solve-tournament", stacks="5 5")
        assert app("node", solution=1, steps=["check"])["player"] == 1
        assert app.done("stop")["solutions"][0]["stopped_by"] == "interrupt"


def test_a_table_is_solved_as_by_the_function(tmp_path):
    form = {"stacks": "2k 3k", "blinds": "100/200", "ante": "12.5%", "locks": "BB | 15%\n", "iterations": "20"}
    result = rl.tournament([2000, 3000], blinds=(100, 200), ante=25, locks="BB | 15%", iterations=20)
    with served(out=tmp_path) as app:
        app.done("solve-tournament", **form)
        shares = [share for share, _ in app("chart", tournament=1, decision="SB")["cells"]]
        assert app.download("charts", tmp_path / "a.svg", tournament=1).read_text().count("(locked)") == 1
        assert app.download("ranges", tmp_path / "a.csv", tournament=1).read_text().count("\n") > 338
        assert "--strategy" in app("state")["task"]["warnings"][0]
        app("solve-tournament", **form | {"locks": "UTG | AA"})
        assert "'utg' is not a seat" in app.finished()["task"]["error"]
    assert shares == list(result.decision("SB").hands.values())
    with served(result.game, rl.load_strategy(tmp_path / "tournament.json")) as app:
        app.finished()
        assert [share for share, _ in app("chart", tournament=1, decision="SB")["cells"]] == pytest.approx(shares)
        typed = app.draft()["tournament"]
        assert (typed["stacks"], typed["blinds"], typed["ante"]) == ("2000 3000", "100 200", "25")


def test_why_is_what_explain_gives(tmp_path):
    solution = rl.solve("kuhn", target=1e-3, out=tmp_path / "kuhn.rgl")
    with served(tmp_path / "kuhn.rgl") as app:
        assert app("state")["opponent"]["facts"] == [f"Its exploitability is {solution.exploitability:.2g}."]
        why = first_why(app)
    found = rl.explain("kuhn", solution.strategy, 1, why["situation"].removeprefix("You hold ")[0] + "p")
    assert [one["share"] for one in why["actions"]] == pytest.approx(list(found.mix.values()))
    assert [float(one["worth"]) for one in why["actions"]] == pytest.approx(
        list(found.action_values.values()), abs=1e-4
    )
    assert [odds for _, odds in why["beliefs"]] == pytest.approx([odds for _, odds in found.beliefs])


def test_a_search_says_what_it_found():
    game = rl.game("sticks", sticks=7)
    with served(game, rl.search(game, simulations=2000)) as app:
        actions = first_why(app)["actions"]  # the person takes 1, and then only another 1 wins
    assert [one["name"] for one in actions if one["isPlayed"]] == ["take 1"]
    assert max(actions, key=lambda one: float(one["worth"]))["isPlayed"]


@pytest.mark.parametrize("name", [name for name in BUILT_IN if not name.startswith(("postflop", "tournament"))])
def test_every_built_in_game_can_be_played_and_its_bot_asked_why(name, monkeypatch, capsys):
    monkeypatch.setattr("regretless.api.questioning.DEFAULT_SECONDS", 0.05)
    with served(name, "uniform") as app:
        why = first_why(app)
    assert sum(one["isPlayed"] for one in why["actions"]) == 1
    assert sum(odds for _, odds in why.get("beliefs", [("", 1)])) == pytest.approx(1)
    assert capsys.readouterr().err == ""


def test_a_search_can_take_the_place_of_training():
    with served(f"{ROOT / 'examples' / 'love_letter.py'}:LoveLetter") as app:
        app("stop")
        assert app.finished()["task"]["status"] == "stopped"  # while its graph was being built
        assert "You hold" in app.done("search")["sitting"]["situation"]


def test_a_bot_that_remembers_is_not_disturbed_by_the_question():
    class Counting:
        moves = 0

        def new_game(self):
            pass

        def choose(self, player, view, actions):
            self.moves += 1
            return actions[0]

    with served("kuhn", bot := Counting()) as app:
        why = first_why(app)
    assert (bot.moves, "no figure" in why["notes"][0]) == (1, True)


def test_a_trained_bot_can_be_trained_further_and_is_saved(tmp_path):
    with served("leduc", out=tmp_path) as app:
        before = app.finished()["opponent"]["curve"]["iterations"]
        after = app.done("train", seconds="0.05")["opponent"]["curve"]["iterations"]
    assert before < after == rl.load(tmp_path / "bot.rgl").iterations


def test_a_second_click_plays_nothing():
    with served("sticks", "uniform") as app:
        stamp = app("state")["sitting"]["stamp"]
        assert app("move", stamp=stamp, entry=0) == app("move", stamp=stamp, entry=0)
        with pytest.raises(Refused, match="The move must be"):
            app("move", stamp=stamp + 1, entry=99)


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
def test_a_fault_in_a_bot_ends_one_game(fault, capsys):
    def bot(player, view, actions):
        if player == 0:
            raise fault
        return actions[0]

    with served("kuhn", bot) as app:
        table = app("new-game", stamp=played_out(app)["stamp"])
        assert (table["menu"], table["log"][-1][0]) == ([], "fault")
        assert fault.__name__ in table["log"][-1][1]
        assert app("new-game", stamp=table["stamp"])["menu"]
    assert "in bot" in capsys.readouterr().err


def test_what_is_wrong_is_refused_before_anything_is_served(cli, tmp_path):
    pytest.importorskip("uvicorn")
    rl.solve(PIG, out="pig.rgl")
    rl.solve("kuhn", iterations=1, out="kuhn.rgl")
    cli("serve", "nothing.toml").refuses("Cannot read nothing.toml")
    cli("serve", "kunh").refuses("Did you mean 'kuhn'")
    cli("serve", "pig.rgl").refuses("not built in")
    cli("serve", "leduc", "--strategy", "kuhn.rgl").refuses("The strategy has a view")
    cli("serve", "--remember").refuses("go with a game")
    cli("serve", "--port", 70_000).refuses("port")
    cli("serve", "--out", "pig.rgl").refuses("it is a file")
    with listening_socket(0) as taken:
        cli("serve", "--port", taken.getsockname()[1]).refuses("Cannot listen on port")


def test_the_extra_is_named_where_it_is_missing(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "starlette", None)
    cli("serve").refuses('pip install ".[web]"')


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM to send")
def test_the_command_prints_its_address_and_a_signal_saves_the_solve(tmp_path):
    pytest.importorskip("uvicorn")
    command = [sys.executable, "-m", "regretless", "serve", "--out", tmp_path / "kept", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            app = Client(re.search(r"http://\S+", process.stdout.readline())[0])
            app("solve", **TURN, target_pct="1e-12", seconds=600)
            while not app("state")["task"]["curve"]["points"]:
                time.sleep(0.01)
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.wait(), "Traceback" in process.stderr.read()) == (130, False)
    assert rl.load_postflop(tmp_path / "kept" / "Td9d6hQc.rgl").iterations >= 16
