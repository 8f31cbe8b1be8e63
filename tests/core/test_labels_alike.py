"""Labels that print alike, such as 17 and "17", stay apart."""

import json
import pickle
import random
import warnings

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import regretless as rl
from regretless.core import labels

atoms = st.none() | st.booleans() | st.integers(-20, 20) | st.floats(allow_nan=False) | st.binary(max_size=2)
atoms |= st.text("17a'\"\\ ,=(\n\x1bé", max_size=3)
any_label = st.recursive(atoms, lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2), max_leaves=4)
PAIRS = [17, None, (1, 2), True, 1.0, ("a", (1, "1")), frozenset({1, 2}), b"x", (), float("-inf")]


@st.composite
def alike(draw):
    """Different labels, most of which are the text of another, or the text of that."""
    pool = []
    for label in draw(st.lists(any_label, min_size=1, max_size=2, unique=True)):
        pool += [label, labels.literal(label), repr(labels.literal(label))]
    return draw(st.lists(st.sampled_from(list(dict.fromkeys(pool))), min_size=2, max_size=4, unique=True))


class Naming(rl.Game):
    """The first player sees a view, and wins 1 only by the action in the same place. The second then does the same."""

    def __init__(self, views, actions):
        self.views, self.moves = views, actions

    def right(self, place):
        return self.moves[place % len(self.moves)]

    def start(self):
        return ()

    def turn(self, state):
        return (rl.CHANCE, 0, 1, rl.END)[len(state)]

    def chances(self, state):
        return dict.fromkeys(range(len(self.views)), 1 / len(self.views))

    def actions(self, state):
        return self.moves

    def play(self, state, action):
        return (*state, action)

    def view(self, state, player):
        return self.views[state[0]]

    def payoffs(self, state):
        place, first, second = state
        gain = (first == self.right(place)) - (second == self.right(place)) / 2
        return gain, -gain


def solved(game):
    return rl.solve(game, "cfr+", iterations=20).strategy.greedy()


def assert_perfect(game, strategy):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert rl.exploitability(game, strategy) == pytest.approx(0, abs=1e-12)
        for player in (0, 1):
            for place, view in enumerate(game.views):
                chosen = strategy.choose(player, view, game.moves, random.Random(0))
                assert labels.literal(chosen) == labels.literal(game.right(place))
    always_wrong = {view: {game.right(place + 1): 1} for place, view in enumerate(game.views)}
    assert rl.match(game, [strategy, always_wrong], 40).mean[0] == pytest.approx((1 + 0.5) / 2)


def through(path, strategy):
    rl.save_strategy(strategy, path)
    return rl.load_strategy(path)


@pytest.mark.parametrize("label", PAIRS, ids=repr)
def test_a_label_and_its_text_stay_apart_everywhere(label, tmp_path):
    pair = [label, labels.literal(label)]
    game = Naming(pair, pair[::-1])
    trainer = rl.trainer(game, "cfr+")
    strategy = trainer.run(20).strategy.greedy()
    trainer.save(tmp_path / "a.rgl")
    copies = [strategy, pickle.loads(pickle.dumps(strategy)), rl.load_strategy(tmp_path / "a.rgl").greedy()]
    for name in ("a.json", "a.csv"):
        as_text = through(tmp_path / name, strategy)
        for copy in (as_text, pickle.loads(pickle.dumps(as_text)).greedy(), through(tmp_path / f"b{name}", as_text)):
            assert_perfect(game, copy)
            assert list(copy) == [pair[1], repr(pair[1])]
    for copy in [*copies, rl.Strategy([dict(strategy)] * 2)]:
        assert_perfect(game, copy)
        assert copy == strategy
        assert (copy[pair[0]][pair[1]], copy[pair[1]][pair[0]]) == (1, 1)
    as_dicts = json.loads((tmp_path / "a.json").read_text())["players"]
    assert rl.exploitability(game, as_dicts) == 0


@settings(max_examples=30)
@given(alike(), alike())
@example([17, "17", "'17'"], ["17", "'17'"])
@example([True, "a"], [1, "True"])
def test_any_labels_survive_text(tmp_path_factory, views, actions):
    game, folder = Naming(views, actions), tmp_path_factory.mktemp("alike")
    strategy = solved(game)
    for copy in (strategy, through(folder / "a.json", strategy), through(folder / "a.csv", strategy)):
        assert_perfect(game, copy)
        assert_perfect(game, pickle.loads(pickle.dumps(copy)))


@settings(max_examples=200)
@given(any_label, st.text("17a'\"\\ ,(){}bN.e-\n", max_size=8))
def test_only_a_literal_is_parsed(label, other):
    assert list(map(labels.literal, labels.parsed(labels.literal(label)))) == [labels.literal(label)]
    assert list(map(labels.literal, labels.parsed(other))) in ([], [other])


@pytest.mark.parametrize("name", ["(" * 10**5, "9" * 5000, "(1,2)", "017", r"'\d'", "b'é'", "'a\0'", ")"], ids=range(8))
def test_other_text_is_not_parsed(name):
    assert labels.parsed(name) == ()


@pytest.mark.parametrize("algorithm", ["results", "outcome", "external", "lp"])
def test_other_algorithms_keep_them_apart(algorithm):
    game = Naming([17, "17"], [None, "None"])
    limits = {} if algorithm == "lp" else {"iterations": 3000}
    assert_perfect(game, pickle.loads(pickle.dumps(rl.solve(game, algorithm, **limits).strategy.greedy())))


def test_text_finds_labels_that_have_no_twin():
    game = Naming([17, (1, "a")], [None, 2.5])
    as_text = {"17": {"None": 1}, "(1, 'a')": {"2.5": 1}}
    mixed = {"17": {None: 1}, (1, "a"): {"2.5": 1, None: 0}}
    for table in (as_text, mixed):
        assert_perfect(game, rl.Strategy([table]))


def test_one_table_serves_players_who_each_have_one_of_the_pair():
    class Split(Naming):
        def view(self, state, player):
            return (17, "17")[player]

    game = Split([0], ["right", "wrong"])
    assert rl.value(game, {17: {"right": 1}, "17": {"wrong": 1}}) == (1, -1)


def test_a_learner_that_has_met_only_the_string_does_not_know_the_number():
    learner = rl.Learner("hats", players=1)
    for view in ("17", 18):
        episode = learner.episode()
        episode.choose(0, view, ["a", "b"])
        episode.finish([1])
    for strategy in (learner.strategy(), pickle.loads(pickle.dumps(learner.strategy()))):
        assert strategy.choose(0, 17, ["c"]) == "c"


def test_a_mix_in_python_means_what_it_says():
    game = rl.matrix_game([[1], [2]], [[17, "17"], ["x"]])
    assert [rl.value(game, [{"row": {key: 1}}, {"column": {"x": 1}}])[0] for key in (17, "17")] == [1, 2]


def test_a_file_that_names_half_of_a_pair_means_the_number_and_gets_a_warning(tmp_path):
    game, file = rl.matrix_game([[1], [2], [4]], [[17, "17", "y"], ["x"]]), tmp_path / "a.json"

    def value(mix):
        file.write_text(json.dumps([{"row": mix}, {"column": {"x": 1}}]))
        return rl.value(game, rl.load_strategy(file))[0]

    with pytest.warns(rl.GameWarning, match="For the string, write '17'"):
        assert value({"17": 1}) == 1
    assert value({"'17'": 1}) == 2
    assert value({"17": 0.75, "'17'": 0.25, "y": 0}) == 1.25


def test_a_file_of_strings_that_only_look_quoted_is_read_as_those_strings(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"row": {"17": 0.75, "'17'": 0.25}}, {"column": {"x": 1}}]))
    game = rl.matrix_game([[1], [2]], [["17", "'17'"], ["x"]])
    assert rl.value(game, rl.load_strategy(tmp_path / "a.json"))[0] == 1.25


def test_true_finds_the_text_of_one(tmp_path):
    strategy = through(tmp_path / "a.json", rl.Strategy([{(1, 2): {0: 0, 1: 1}}]))
    assert strategy.choose(0, (True, 2.0), [False, True]) is True


GAME = f"""
import sys
sys.path.insert(0, {__file__.removesuffix("test_labels_alike.py")!r})
import test_labels_alike

class Twins(test_labels_alike.Naming):
    def __init__(self):
        super().__init__([17, "17"], [17, "17"])
"""


def test_tables_name_them_apart(cli, tmp_path):
    (tmp_path / "twins.py").write_text(GAME)
    lines = cli("solve", "twins.py:Twins", "--algorithm", "lp", "--out", "a.rgl").out.splitlines()
    assert [line.split() for line in lines[:3]] == [
        ["Player", "0", "17", "'17'"],
        ["17", "100.0%", "0.0%"],
        ["'17'", "0.0%", "100.0%"],
    ]
    assert "'17' | 17: 0  '17': 1" in cli("show", "a.rgl", "--counters").out
    assert "17   | 17 100.0%\n'17' | '17' 100.0%" in str(rl.load_strategy("a.rgl"))


@pytest.mark.parametrize("typed", ["17", "'17'"])
def test_a_person_sees_which_it_is_and_can_play_either(cli, tmp_path, monkeypatch, typed):
    (tmp_path / "twins.py").write_text(GAME)
    monkeypatch.setattr("builtins.input", lambda prompt: print(prompt) or typed)
    games = cli("play", "twins.py:Twins", "--seat", 0, "--games", 8, "--seed", 1).out.split("\nGame ")[1:]
    assert {f"You see: {typed}\n" in game for game in games} == {True, False}
    for game in games:
        assert "Your move (17, '17')" in game
        assert f"You {typed};" in game
        assert (f"You see: {typed}\n" in game) == ("You get +0.5" in game)


@pytest.mark.parametrize("label", [17, None, (1, "1")], ids=repr)
def test_a_gambit_file_names_them_as_a_strategy_file_does(label, tmp_path):
    pair = [labels.literal(label), label]
    game = Naming(pair, pair[::-1])
    rl.save_game(game, tmp_path / "a.efg")
    exported = rl.game(tmp_path / "a.efg")
    assert rl.exploitability(exported, through(tmp_path / "a.csv", solved(game))) == 0
    assert rl.exploitability(game, through(tmp_path / "b.csv", solved(exported))) == 0
    matrix = rl.matrix_game([[1], [2]], [pair, ["x"]])
    rl.save_game(matrix, tmp_path / "a.nfg")
    assert rl.value(tmp_path / "a.nfg", through(tmp_path / "a.json", solved(matrix)))[0] == 2
