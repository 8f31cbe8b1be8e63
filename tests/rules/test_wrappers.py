"""rl.remembering, simultaneous moves, and labels that are not tuples."""

import pickle
import random
from dataclasses import dataclass
from fractions import Fraction

import plain
import pytest
from conftest import LEARNERS, ROOT, example
from hypothesis import given
from random_games import Recalled, random_tables, seeds, shared_games

import regretless as rl

pytestmark = pytest.mark.filterwarnings("ignore::regretless.GameWarning")
PERUDO = f"{ROOT / 'examples' / 'perudo.py'}"


def dice(sides=3):
    return example("perudo").Perudo(1, sides)


@given(shared_games, seeds)
def test_a_remembering_game_is_an_ordinary_game(game, seed):
    remembering, tables = rl.remembering(game), random_tables(Recalled(game), seed)
    assert random_tables(remembering, seed) == tables
    assert rl.exploitability(remembering, tables) == pytest.approx(plain.exploitability(remembering, tables), abs=1e-12)
    assert rl.check(remembering).infosets == sum(map(len, tables))


@pytest.mark.parametrize(
    "plain_game", [dice(), "liars_dice(sides=3)", "openspiel:kuhn_poker"], ids=["python", "built in", "openspiel"]
)
def test_a_mapping_goes_by_the_whole_memory_and_then_by_the_last_view(plain_game, tmp_path):
    game = rl.remembering(plain_game)
    whole, last = random_tables(game, 1), random_tables(rl.game(plain_game), 2)
    some = [dict(list(own.items())[::2]) for own in whole]
    mixed = [last[player] | some[player] for player in range(2)]
    meant = [{view: some[p].get(view) or last[p][view[-1]] for view in whole[p]} for p in range(2)]
    rl.save_strategy(rl.Strategy(mixed), tmp_path / "mixed.json")
    for strategy in (mixed, rl.load_strategy(tmp_path / "mixed.json")):
        assert rl.exploitability(game, strategy) == pytest.approx(plain.exploitability(game, meant), abs=1e-12)
        assert rl.match(game, [strategy, "uniform"], 200) == rl.match(game, [meant, "uniform"], 200)
    with pytest.raises(rl.Error, match="has a view"):
        rl.value(game, [some[0] | {("no", "such", "view"): {"dudo": 1}}, some[1]])


def test_a_forgetful_bot_plays_the_same_games_either_way():
    game = dice(6)
    strategy = rl.solve(game, iterations=20).strategy
    assert rl.match(rl.remembering(game), [strategy, "uniform"], 500) == rl.match(game, [strategy, "uniform"], 500)


def test_a_remembering_strategy_is_a_mapping_that_needs_no_game(tmp_path):
    game = rl.remembering(dice())
    assert rl.remembering(game) is game
    strategy = rl.solve(game, iterations=50, out=tmp_path / "run.rgl").strategy
    memories = {view for own in random_tables(game, 0) for view in own}
    rl.save_strategy(strategy, tmp_path / "bot.csv")
    for copy in (strategy, rl.load_strategy(tmp_path / "run.rgl"), pickle.loads(pickle.dumps(strategy))):
        assert (len(copy), sorted(copy, key=repr)) == (len(memories), sorted(memories, key=repr))
        assert copy == strategy
        assert copy.choose(1, (((1,), (2, 3)),), ["dudo"], random.Random(0)) == "dudo"
    for absent in [((1,), None), (), 7, (((1,), None), (1, 1), ((2,), (1, 2))), (((1,), None), (1, 1)) * 40 + (1,)]:
        assert absent not in strategy
    for file in ("run.rgl", "bot.csv"):
        assert rl.value(rl.remembering(dice()), rl.load_strategy(tmp_path / file)) == pytest.approx(
            rl.value(game, strategy)
        )
    for use in (rl.value, rl.balance):
        with pytest.raises(rl.Error, match="needs rl.remembering"):
            use(dice(), strategy)
    with pytest.raises(rl.Error, match=r"another game: remembering\(Perudo\), not Perudo"):
        rl.load(tmp_path / "run.rgl", dice())


@pytest.mark.parametrize("algorithm", LEARNERS[:-1])
def test_three_players_who_remember_are_sampled_on_the_graph(algorithm, skull, tmp_path):
    rl.solve(skull, algorithm, iterations=128, threads=2, out=tmp_path / "run.rgl")
    resumed = rl.load(tmp_path / "run.rgl", skull).run(128)
    assert resumed.strategy == rl.solve(skull, algorithm, iterations=256, threads=2).strategy
    assert max(map(len, resumed.strategy)) >= 5


@pytest.fixture(scope="module")
def skull():
    return rl.remembering(example("skull").Skull(3, 2))


def test_the_commands_take_remember(cli, monkeypatch):
    game = f"{PERUDO}:Perudo(1, 3)"
    solved = cli("solve", game, "--remember", "--iterations", "200", "--out", "run.rgl", "--json").json
    assert (solved["game"], solved["infosets"]) == ("remembering(Perudo)", 192)
    assert cli("eval", game, "run.rgl", "--remember", "--json").json["value"] == pytest.approx(solved["value"])
    assert (
        cli("solve", game, "--remember", "--resume", "run.rgl", "--iterations", "1", "--json").json["iterations"] == 201
    )
    assert cli("match", game, "run.rgl", "uniform", "--remember", "--json").json["interval"][0][0] > 0
    assert cli("check", game, "--remember", "--json").json["notes"] == []
    assert "dcfr" in cli("compare", game, "--remember", "--algorithms", "dcfr,outcome", "--seconds", "0.05").out
    assert "dudo" in cli("show", "run.rgl").out
    cli("export", game, "dice.efg", "--remember")
    assert cli("solve", "dice.efg", "--iterations", "1", "--json").json["infosets"] == 192
    monkeypatch.setattr("builtins.input", lambda _: "dudo")
    assert "You get" in cli("play", game, "--remember", "--strategy", "run.rgl", "--seat", "1", "--games", "2").out
    cli("eval", game, "run.rgl").refuses("--remember")
    cli("solve", "pettingzoo:tictactoe_v3", "--remember").refuses("--remember")


def test_a_function_may_give_fractions():
    def even(player, view, actions):
        return dict.fromkeys(actions, Fraction(1, len(actions)))

    low, high = rl.match("kuhn", [even, "uniform"], 2000).interval[0]
    assert low < 0 < high


def test_a_function_plays_in_a_match(cli):
    game = dice(6)
    heuristic = example("perudo").heuristic
    tables = [
        {view: {heuristic(p, view, list(mix)): 1} for view, mix in own.items()}
        for p, own in enumerate(random_tables(dice(), 0))
    ]
    assert rl.match(dice(), [heuristic, "uniform"], 300) == rl.match(dice(), [tables, "uniform"], 300)
    even = rl.match(game, [lambda player, view, actions: dict.fromkeys(actions, 1 / len(actions))], 300)
    assert even == rl.match(game, ["uniform"], 300)
    with pytest.raises(rl.Error, match="chose 'pass' at view"):
        rl.match(game, [lambda player, view, actions: "pass"])
    assert (
        cli("match", f"{PERUDO}:Perudo(1)", f"{PERUDO}:heuristic", "uniform", "--games", "500", "--json").json["mean"][
            0
        ]
        > 0
    )
    cli("match", f"{PERUDO}:Perudo(1)", f"{PERUDO}:absent").refuses("no function 'absent'")


class Throw(rl.Game):
    """Rock, paper, scissors, where a win with rock pays double. A third player, if there is one, only watches."""

    def start(self):
        return (None,)

    def turn(self, state):
        return rl.ALL if state == (None,) else rl.END

    def choices(self, state, player):
        return {"rock", "paper", "scissors"} if player >= self.players - 2 else []

    def play(self, state, actions):
        assert actions[:-2] == (None,) * (self.players - 2)
        return actions[-2:]

    def view(self, state, player):
        return state

    def payoffs(self, state):
        wins = {("rock", "scissors"): 2, ("scissors", "paper"): 1, ("paper", "rock"): 1}
        won = wins.get(state, 0) - wins.get(state[::-1], 0)
        return [0] * (self.players - 2) + [won, -won]


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("wrap", [rl.game, rl.remembering])
def test_players_who_move_at_once_see_nothing_of_each_other(players, wrap):
    game = Throw()
    game.players = players
    solution = rl.solve(wrap(game), iterations=2000)
    for player in (players - 2, players - 1):
        (mix,) = solution.strategy.player(player).values()
        assert mix == pytest.approx({"rock": 0.25, "paper": 0.5, "scissors": 0.25}, abs=1e-3)


@pytest.mark.parametrize(("choices", "message"), [([], "no actions"), (None, "must give a sequence"), ("aa", "twice")])
def test_slips_in_choices_show_their_moves(choices, message):
    game = Throw()
    game.choices = lambda state, player: choices
    with pytest.raises(rl.Error, match=f"{message}.*Moves that lead there"):
        rl.check(game)


@pytest.mark.parametrize("choices", [lambda state: 1 / 0, lambda state, player: 1 / 0, "a list of them"])
def test_a_method_that_is_only_named_choices_is_ignored(choices):
    game = dice()
    game.choices = choices
    assert rl.value(game, "uniform") == rl.value(dice(), "uniform")


@dataclass(frozen=True)
class Bid:
    quantity: int
    face: int


@dataclass(frozen=True)
class Dudo:
    pass


@pytest.mark.parametrize("wrap", [rl.game, rl.remembering])
def test_lists_dicts_and_dataclasses_are_labels(wrap, tmp_path):
    base = type(dice())

    class Typed(base):
        def view(self, state, player):
            return {"hand": list(state.hands[player]), "bid": state.bid and Bid(*state.bid)}

        def actions(self, state):
            return [Dudo() if one == "dudo" else Bid(*one) for one in super().actions(state)]

        def play(self, state, one):
            return super().play(state, one if isinstance(one, tuple) else tuple(vars(one).values()) or "dudo")

    game = wrap(Typed(1, 3))
    solution = rl.solve(game, iterations=30, out=tmp_path / "run.rgl")
    assert solution.value == pytest.approx(rl.solve(wrap(dice()), iterations=30).value)
    view = {"bid": Bid(2, 3), "hand": [1]}
    view = [view] if wrap is rl.remembering else view
    rl.save_strategy(solution.strategy, tmp_path / "bot.json")
    for file in ("run.rgl", "bot.json"):
        strategy = rl.load_strategy(tmp_path / file)
        assert strategy.choose(1, view, [Dudo()]) == Dudo()
        assert rl.value(game, strategy) == pytest.approx(solution.value)
    assert solution.strategy.player(1)[view][Dudo()] == 1
    rl.save_game(game, tmp_path / "game.efg")
    assert rl.value(tmp_path / "game.efg", "uniform") == pytest.approx(rl.value(game, "uniform"))
