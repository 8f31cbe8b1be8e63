"""A user's function or object as an agent: in matches, and in exact measures."""

import enum
import gc
import itertools
import random
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import plain
import pytest
from conftest import example
from hypothesis import given
from random_games import any_games, random_tables

import regretless as rl
from regretless.rules import graphing
from regretless.training import forms

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")


class Suit(enum.Enum):
    RED, BLACK = 1, 2


@dataclass(frozen=True)
class Guess:
    suit: Suit


class Seen(NamedTuple):
    hint: Suit
    round: int


class Guessing(rl.Game):
    """Twice, each player guesses the suit that they were shown. The first scores, and the second loses as much."""

    def start(self):
        return 0, None, 0

    def turn(self, state):
        return rl.END if state[0] == 4 else rl.CHANCE if state[1] is None else state[0] % 2

    def chances(self, state):
        return {Suit.RED: 0.25, Suit.BLACK: 0.75}

    def actions(self, state):
        return [Guess(suit) for suit in Suit]

    def play(self, state, action):
        step, hint, score = state
        return (
            (step, action, score) if hint is None else (step + 1, None, score + (action.suit is hint) * (1 - step % 2))
        )

    def view(self, state, player):
        return Seen(state[1], state[0] // 2)

    def payoffs(self, state):
        return state[2], -state[2]


def knows(player, view, actions):
    return next(action for action in actions if action.suit is view.hint)


def recalls(player, memory, actions):
    assert [type(part) for part in memory] == [Seen, Guess, Seen][: len(memory)]
    return knows(player, memory[-1], actions)


@pytest.mark.parametrize("form", ["graph", "rules alone", "rectangles"])
def test_it_is_given_the_games_own_objects(form, monkeypatch):
    monkeypatch.setattr("regretless.api.questioning.USUAL_GAMES", 20)
    if form == "rules alone":
        monkeypatch.setattr(graphing, "UNASKED_MOVES", 1)
        monkeypatch.setattr(graphing, "UNASKED_TREE", 1)
    if form == "rectangles":
        monkeypatch.setattr(forms, "RECTANGLES_FROM", 1)
        monkeypatch.setattr("regretless.rules.played.WALKED_NODES", 1)
    for game, bot in ((Guessing(), knows), (rl.remembering(Guessing()), recalls)):
        assert rl.match(game, [bot, bot], 20).by_seat[0] == (2, -2)
        assert rl.match(game, [bot, "uniform"], 20).by_seat[0][0] == 2
        assert rl.balance(game, bot).value == pytest.approx((2, -2))
        assert rl.exploit(game, bot, iterations=50).gain == pytest.approx(0, abs=0.3)
        assert rl.value(game, bot) == pytest.approx((2, -2))


@given(game=any_games)
def test_a_function_measures_as_its_table_does(game, monkeypatch):
    monkeypatch.setattr("regretless.agents.tabulation._REPEAT_SECONDS", 0)
    monkeypatch.setattr("regretless.agents.tabulation._WATCHED_GAMES", 20)
    tables = random_tables(game, 1)

    def bot(player, view, actions):
        return tables[player][view]

    assert rl.value(game, bot) == pytest.approx(plain.value(game, tables))
    assert rl.exploitability(game, bot) == pytest.approx(plain.exploitability(game, tables))
    assert rl.best_response(game, bot).value == pytest.approx(plain.best_value(game, tables, 0))
    assert rl.exploit(game, bot).gain == pytest.approx(plain.exploitability(game, tables))


@pytest.mark.parametrize("name", ["kuhn", "sticks", "bluff(sides=3)", "push_fold", "rock_paper_scissors"])
def test_in_a_built_in_game(name):
    def even(player, view, actions):
        return dict.fromkeys(actions, 1 / len(actions))

    assert rl.exploitability(name, even) == pytest.approx(rl.exploitability(name, "uniform"), rel=1e-5)


def drawing_bots():
    own, numpy, calls = random.Random(1), np.random.default_rng(1), itertools.count()
    return {
        "the shared generator, seldom": lambda player, view, actions: actions[random.random() < 1e-12],
        "NumPy's shared generator": lambda player, view, actions: actions[np.random.random() < 1e-12],
        "its own generator": lambda player, view, actions: actions[view == "K" and own.random() < 1e-12],
        "its own NumPy generator": lambda player, view, actions: actions[numpy.random() < 1e-12],
        "a counter": lambda player, view, actions: actions[next(calls) % 2],
        "probabilities that vary": lambda player, view, actions: {own.choice(actions): 1},
        "a strategy's choose": rl.solve("kuhn").strategy.choose,
    }


@pytest.mark.parametrize("kind", drawing_bots())
@pytest.mark.parametrize("measure", [rl.value, rl.exploitability, rl.best_response])
def test_a_bot_that_draws_its_moves_is_refused_an_exact_figure(kind, measure):
    with pytest.raises(rl.Error, match="needs {action: probability}"):
        measure("kuhn", drawing_bots()[kind])


def test_so_is_one_whose_generator_is_frozen_as_the_command_freezes_its_imports():
    bot = drawing_bots()["the shared generator, seldom"]
    gc.freeze()
    try:
        with pytest.raises(rl.Error, match="draws random numbers"):
            rl.value("kuhn", bot)
    finally:
        gc.unfreeze()


def test_so_is_one_whose_generator_cannot_be_watched(monkeypatch):
    monkeypatch.setattr("regretless.agents.tabulation._REPEATS", 0)
    own = random.SystemRandom()
    with pytest.raises(rl.Error, match="does not always give the same answer"):
        rl.value("leduc", lambda player, view, actions: actions[-1 if view == "Ks" and own.random() < 0.3 else 0])


def test_a_generator_may_be_seeded_from_the_view():
    own = random.Random()

    def repeatable(player, view, actions):
        own.seed(view)
        return own.choice(actions)

    table = {view: {repeatable(0, view, ["p", "b"]): 1} for view in rl.solve("kuhn", iterations=1).strategy}
    assert rl.value("kuhn", repeatable) == rl.value("kuhn", table)


@pytest.mark.parametrize("game", [rl.game("leduc"), example("perudo").Perudo(1, 3)], ids=["compiled", "python"])
def test_each_seat_may_have_its_own(game):
    tables, trained = random_tables(game, 1), rl.solve(game, iterations=9).strategy
    exact = plain.value(game, [dict(trained.player(0)), tables[1]])
    seated = [trained, lambda player, view, actions: tables[1][view]]
    assert rl.value(game, seated) == pytest.approx(exact)
    assert rl.balance(game, seated, games=20_000).value == pytest.approx(exact, abs=0.12)
    with pytest.raises(rl.Error, match="each of 2 seats, not 3"):
        rl.value(game, [*seated, "uniform"])


def test_a_remembering_strategy_meets_a_bot_of_the_plain_game():
    perudo = example("perudo")
    game = perudo.Perudo(1, 3)
    trained = rl.solve(rl.remembering(game), iterations=50).strategy
    by_hand = rl.match(
        rl.remembering(game), [trained, lambda p, memory, actions: perudo.heuristic(p, memory[-1], actions)], 500
    )
    assert rl.match(game, [trained, perudo.heuristic], 500) == by_hand


def test_it_is_never_frozen():
    def any_move(player, view, actions):
        return random.choice(actions)

    random.seed(1)
    game = "rock_paper_scissors"  # in which any frozen bot loses 1
    found = rl.exploit(game, any_move, iterations=3000, games=3000)
    assert not found.exact
    assert abs(found.gain) < 0.2
    report = rl.balance(game, any_move, games=3000)
    assert report.draws == pytest.approx(1 / 3, abs=0.05)
    assert rl.match(game, [any_move, {"row": {"rock": 1}, "column": {"rock": 1}}], 3000).mean[0] == pytest.approx(
        0, abs=0.1
    )
    assert max(map(abs, rl.explain(game, any_move, 0, "row", games=3000).action_values.values())) < 0.1


class Counting:
    def __init__(self):
        self.games = 0

    def new_game(self):
        self.games += 1

    def choose(self, player, view, actions):
        return actions[0]


def test_an_object_hears_of_each_new_game():
    bot = Counting()
    assert rl.match("kuhn", [bot, "uniform"], 50).names == ("Counting", "uniform")
    assert bot.games == 50
    rl.match("kuhn(3)", ["uniform", bot], 30)
    assert bot.games == 80
    assert not rl.balance("kuhn", bot, games=10).exact
    with pytest.raises(rl.Error, match="has a new_game"):
        rl.value("kuhn", bot)
    with pytest.raises(rl.Error, match=r"instance of the bot, Counting\(\)"):
        rl.match("kuhn", [Counting])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("x", "chose 'x' at view '"),
        (None, "chose None at view '"),
        (object(), "at view '"),
        ({"p": 0.2}, "At view '.*add up to 0.2"),
        ({"p": -1, "b": 2}, "At view '.*probability -1"),
        ({"p": float("nan")}, "At view '.*probability nan"),
        ({"x": 1}, "At view '.*plays 'x'"),
        ({}, "At view '.*add up to 0"),
        ({object(): 1}, "at view '"),
    ],
)
@pytest.mark.parametrize("use", [lambda bot: rl.match("kuhn", [bot]), lambda bot: rl.value("kuhn", bot)])
def test_a_bad_answer_names_the_bot_and_the_view(answer, words, use):
    def careless(player, view, actions):
        return answer

    with pytest.raises(rl.Error, match=f"The bot careless, as player 0, .*{words}"):
        use(careless)


@pytest.mark.parametrize(
    "use",
    [
        lambda game, bot: rl.match(game, [bot]),
        lambda game, bot: rl.exploit(game, "uniform", agents=[bot]),
        lambda game, bot: rl.match(game, [rl.search(game, strategy=bot)]),
        rl.value,
        rl.exploit,
        rl.balance,
    ],
)
@pytest.mark.parametrize("game", ["kuhn", example("pig").Pig(10)], ids=["compiled", "python"])
def test_its_exception_keeps_its_traceback(use, game):
    def broken(player, view, actions):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        use(game, broken)
    assert raised.traceback[-1].name == "broken"


def test_one_with_other_arguments_is_refused():
    with pytest.raises(rl.Error, match="must take three arguments"):
        rl.match("kuhn", [lambda view, actions: actions[0]])


def test_in_an_environment():
    pytest.importorskip("pettingzoo")
    result = rl.match_pettingzoo("tictactoe_v3", [lambda player, view, actions: actions[0]] * 2, 4)
    assert result.by_seat == ((1, -1), (1, -1))


BOTS = """
import random
from guessing_rules import Suit

def red(player, view, actions):
    return next(action for action in actions if action.suit is Suit.RED)

def drawing(player, view, actions):
    return random.choice(actions)

class Always:
    def __init__(self, place=0):
        self.place = place

    def choose(self, player, view, actions):
        return actions[self.place]

number = 5
"""


def test_from_the_command_line(cli):
    source = Path(__file__).read_text(encoding="utf-8")
    rules = source[source.index("class Suit") : source.index("def recalls")]
    head = "import enum, regretless as rl\nfrom dataclasses import dataclass\nfrom typing import NamedTuple\n"
    Path("guessing_rules.py").write_text(head + rules)
    Path("bots.py").write_text(BOTS)
    game = "guessing_rules.py:Guessing"
    values = {"guessing_rules.py:knows": 2, "bots.py:red": 0.5, "bots.py:Always": 0.5, "bots.py:Always(1)": 1.5}
    for bot, value in values.items():
        assert cli("eval", game, bot, "--json").json["value"][0] == pytest.approx(value)
    cli("eval", game, "bots.py:drawing").refuses("The bot drawing", "--exploit")
    found = cli("eval", game, "bots.py:drawing", "--exploit", "--iterations", 300, "--agent", "bots.py:red", "--json")
    assert [attempt["name"] for attempt in found.json["exploit"]["attempts"]] == ["learner", "red"]
    cli("match", game, "bots.py:number").refuses("is not a bot")
    cli("match", game, "bots.py").refuses("bots.py:NAME")
    cli("match", game, "bots.py:Always(1, 2)").refuses("do not fit")
