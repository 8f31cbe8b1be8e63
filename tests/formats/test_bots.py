"""Exported bots, run by a bare Python and by Node."""

import json
import pickle
import random
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import plain
import pytest
from conftest import example
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import Recalled, SharedStates, random_tables

import regretless as rl
from regretless.formats.bot.standalone import key
from regretless.games.user import import_place

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")
LANGUAGES = [".py", pytest.param(".mjs", marks=pytest.mark.skipif(not shutil.which("node"), reason="needs Node"))]


def as_js(label):
    if isinstance(label, tuple | list | frozenset):
        items = f"[{', '.join(map(as_js, label))}]"
        return f"new Set({items})" if isinstance(label, frozenset) else items
    if isinstance(label, bytes):
        return f"new Uint8Array({list(label)})"
    return f"{label}n" if type(label) is int and abs(label) > 2**53 else json.dumps(label)


def ask(path, games, draws=0):
    """Each game is a list of [player, view, actions, the one taken]. Gives the probabilities at each of those.

    With `draws`, it gives instead how often choose() takes each action there.
    """
    if path.suffix == ".py":
        source = f"""
import json, sys; from math import inf; sys.path.insert(0, {str(path.parent)!r}); import {path.stem} as bot
found = []
for game in {games!a}:
    bot.new_game()
    for player, view, actions, taken in game:
        drawn = [bot.choose(player, view, actions) for _ in range({draws})]
        shares = drawn and [drawn.count(one) / len(drawn) for one in actions]
        found.append(shares or bot.probabilities(player, view, actions))
        bot.choose(player, view, [taken])
print(json.dumps(found))"""
        command = [sys.executable, "-I", "-S", "-B", "-"]
    else:
        source = f"""
import * as bot from {json.dumps(path.as_uri())};
const found = [];
for (const game of {as_js(games)}) {{
  bot.new_game();
  for (const [player, view, actions, taken] of game) {{
    const drawn = Array.from({{length: {draws}}}, () => bot.choose(player, view, actions));
    const shares = actions.map((one) => drawn.filter((other) => other === one).length / {draws});
    found.push(drawn.length ? shares : bot.probabilities(player, view, actions));
    bot.choose(player, view, [taken]);
  }}
}}
console.log(JSON.stringify(found));"""
        command = ["node", "--input-type=module"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def assert_plays(path, strategy, draws=0, tolerance=1e-4):
    rows = [(player, *item) for player in range(strategy.players) for item in strategy.player(player).items()]
    found = ask(path, [[[player, view, list(mix), next(iter(mix))]] for player, view, mix in rows], draws)
    assert found == [pytest.approx(list(mix.values()), abs=tolerance) for _, _, mix in rows]


@pytest.mark.parametrize("suffix", LANGUAGES)
@pytest.mark.parametrize("game", ["leduc", "sticks", "bluff(sides=3)", example("skull").Skull(2, 1)])
def test_it_has_the_strategys_probabilities(game, suffix, tmp_path):
    strategy = rl.solve(game, iterations=20).strategy
    rl.save_bot(strategy, tmp_path / f"bot{suffix}")
    assert_plays(tmp_path / f"bot{suffix}", strategy)


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_it_chooses_with_them(suffix, tmp_path):
    strategy = rl.solve("kuhn").strategy
    rl.save_bot(strategy, tmp_path / f"bot{suffix}")
    assert_plays(tmp_path / f"bot{suffix}", strategy, 10_000, 0.03)


ATOMS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.binary(max_size=3)
LABELS = st.recursive(
    ATOMS | st.text(st.characters(), max_size=4),
    lambda inner: st.lists(inner, max_size=3).map(tuple) | st.frozensets(inner, max_size=3),
    max_leaves=5,
)
HOSTILE = [
    "'); import os; os._exit(3) #",
    "'); process.exit(3); //",
    '"""',
    "\\",
    "\\'",
    "${1}`",
    "</script>",
    "\n\r\0",
]
HOSTILE += [
    "\u2028",
    "\ud800",
    "\U0001f0a1",
    "__proto__",
    "constructor",
    "17",
    17,
    (17,),
    "[17]",
    "1 2:3",
    "",
    "?",
    2**70,
]


@pytest.mark.parametrize("suffix", LANGUAGES)
@settings(max_examples=4)
@given(labels=st.lists(LABELS, min_size=30, max_size=30))
def test_labels_stay_data_and_stay_apart(suffix, labels, tmp_path):
    labels = list(dict.fromkeys(HOSTILE + labels))
    table = {view: {view: 0.75, labels[at - 1]: 0.25} for at, view in enumerate(labels)}
    path = tmp_path / f"bot{suffix}"
    rl.save_bot(rl.Strategy([table]), path)
    assert_plays(path, rl.Strategy([table]))
    assert "</script" not in path.read_text(encoding="ascii")


def test_the_documented_key():
    assert key(("K", 1.0, True, None, {3, 10}, 0.5, b"\xff")) == '["K",1,1,null,{10,3},f3fe0000000000000,bff]'
    assert key({"a": [1]}) == '{["a",[1]]}'


def test_it_takes_the_games_own_objects(tmp_path):
    from agents.test_functions import Guessing, knows

    rl.save_bot(knows, tmp_path / "bot.py", game=Guessing())
    assert rl.balance(Guessing(), runpy.run_path(str(tmp_path / "bot.py"))["choose"], games=50).value == (2, -2)


def test_uniform_rows_are_left_out_only_where_they_list_every_action(tmp_path):
    path = tmp_path / "bot.py"
    saved = rl.save_bot(rl.solve("leduc", "cfr", iterations=1).strategy, path)
    assert (saved.rows, saved.left_out, saved.size) == (0, 936, path.stat().st_size)
    partial = rl.Strategy([{"Ks r": {"c": 0.5, "r": 0.5}, "Ks": {"c": 0.5, "r": 0.5}}])
    for game, rows in ((None, 2), ("leduc", 1)):
        assert rl.save_bot(partial, path, game=game).rows == rows
        assert ask(path, [[[1, "Ks r", list("fcr"), "c"]]]) == [[0, 0.5, 0.5]]


@pytest.mark.parametrize("game", [rl.game("leduc"), example("perudo").Perudo(1, 4)], ids=["compiled", "python"])
def test_the_cost_is_that_of_the_file(game, tmp_path):
    strategy = rl.solve(game, iterations=100).strategy
    saved = rl.save_bot(strategy, tmp_path / "bot.py", digits=1)
    bot = import_place(str(tmp_path / "bot.py"))
    assert (bot.knows(0, next(iter(strategy))), bot.knows(0, "no view")) == (True, False)
    assert 0.03 < saved.largest_change < 0.1
    assert saved.exploitability == pytest.approx(rl.exploit(game, strategy).gain)
    assert saved.rounded_exploitability == pytest.approx(rl.exploit(game, bot).gain)
    assert saved.value_change == pytest.approx(abs(rl.value(game, bot)[0] - rl.value(game, strategy)[0]))


def played_games(game, tables, count):
    """Some games by a remembering strategy, as ask() takes them, and the probabilities that it had."""
    slow, rng, games, expected = Recalled(game), random.Random(1), [], []
    for _ in range(count):
        state, line = slow.start(), []
        while (turn := slow.turn(state)) != rl.END:
            mix = slow.chances(state) if turn == rl.CHANCE else plain.mix_at(slow, tables, state)
            (move,) = rng.choices(list(mix), [share * (share > 0.001) for share in mix.values()])
            if turn != rl.CHANCE:
                line.append([turn, game.view(state[0], turn), list(mix), move])
                expected.append(pytest.approx(list(mix.values()), abs=1e-4))
            state = slow.play(state, move)
        games.append(line)
    return games, expected


@pytest.mark.parametrize("suffix", LANGUAGES)
@pytest.mark.parametrize("source", ["dcfr", "outcome", "run", "json", "pickle"])
def test_it_remembers(suffix, source, tmp_path):
    game, path = example("perudo").Perudo(1, 3), tmp_path / f"bot{suffix}"
    recalling = rl.remembering(game)
    strategy = rl.solve(
        recalling, "outcome" if source == "outcome" else "dcfr", iterations=300, out=tmp_path / "run"
    ).strategy
    rl.save_strategy(strategy, tmp_path / "s.json")
    if source in ("json", "pickle"):
        given = rl.load_strategy(tmp_path / "s.json") if source == "json" else pickle.loads(pickle.dumps(strategy))
        with pytest.raises(rl.Error, match="give its game too"):
            rl.save_bot(given, path)
        saved = rl.save_bot(given, path, game=recalling)
    else:
        saved = rl.save_bot(rl.load_strategy(tmp_path / "run") if source == "run" else strategy, path)
    assert saved.remembers
    assert saved.left_out
    games, expected = played_games(game, [strategy.player(0), strategy.player(1)], 200)
    assert ask(path, games) == expected


def test_a_remembering_bot_plays_the_plain_game_in_a_match(tmp_path, cli):
    game = SharedStates(11, layers=8)
    tables = random_tables(Recalled(game), 1)
    assert rl.save_bot(tables, tmp_path / "bot.py", game=rl.remembering(game)).value_change < 1e-3
    bot = import_place(str(tmp_path / "bot.py"))
    found = rl.balance(game, bot, games=4000)
    assert rl.balance(rl.remembering(game), bot, games=4000).length == pytest.approx(found.length, rel=0.03)
    exact = rl.balance(rl.remembering(game), tables)
    assert [Counter(own) for own in found.actions] == [pytest.approx(Counter(own), abs=0.06) for own in exact.actions]


def test_a_strategy_that_was_read_as_text(tmp_path):
    strategy = rl.solve(example("perudo").Perudo(1, 3), iterations=20).strategy
    rl.save_strategy(strategy, tmp_path / "s.csv")
    assert "Give the game" in rl.save_bot(rl.load_strategy(tmp_path / "s.csv"), tmp_path / "bot.py").notes[0]
    assert_plays(tmp_path / "bot.py", strategy)


def test_from_the_command_line(cli):
    cli("solve", "kuhn", "--out", "kuhn.rgl")
    assert "exploitability" in cli("export", "kuhn.rgl", "bot.js").out
    assert (
        cli("export", "kuhn", "bot.py", "--strategy", "kuhn.rgl", "--digits", 1, "--json").json["largest_change"] > 0.01
    )
    assert cli("match", "kuhn", "bot.py", "uniform", "--games", 5000, "--json").json["interval"][0][0] > 0
    cli("export", "kuhn", "bot.py").refuses("--strategy")
    cli("export", "kuhn", "bot.txt", "--strategy", "kuhn.rgl").refuses(".py, .js or .mjs")
    cli("export", "kuhn.rgl", "bot.py", "--digits", 0).refuses("digits must be")
    rules = Path(shutil.copy(example("pig").__file__, "pig.py")).read_text()
    cli("export", "pig.py:Pig(5)", "pig.py", "--strategy", "uniform").refuses("is an input")
    assert Path("pig.py").read_text() == rules
