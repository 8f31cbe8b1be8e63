"""Games that users write: in Python, and in Cython."""

import enum
import json
import random
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILT_IN, LEARNERS, ROOT, run_python

import regretless as rl

DICE_POKER = ROOT / "examples" / "dice_poker.py"
DicePoker = type(rl.game(DICE_POKER))


def variant(**methods):
    return type("Variant", (DicePoker,), methods)()


class Chain(rl.Game):
    """Players take turns to stop, which loses, or to go on. A hidden coin keeps backward induction out."""

    def __init__(self, length, hidden=True):
        self.length, self.hidden = length, hidden

    def start(self):
        return (None if self.hidden else 0), 0, False

    def turn(self, state):
        coin, step, stopped = state
        return rl.CHANCE if coin is None else rl.END if stopped or step == self.length else step % 2

    def chances(self, state):
        return {0: 0.5, 1: 0.5}

    def actions(self, state):
        return "stop", "go"

    def play(self, state, action):
        coin, step, _ = state
        return (action, 0, False) if coin is None else (coin, step + (action == "go"), action == "stop")

    def view(self, state, player):
        return state[1]

    def payoffs(self, state):
        return (-1, 1) if state[1] % 2 == 0 else (1, -1)


def test_dice_poker():
    solution = rl.solve(DicePoker(), target=1e-10)
    assert (solution.infosets, solution.value[0]) == (24, pytest.approx(-1 / 12, abs=1e-9))


@pytest.mark.parametrize("algorithm", [*LEARNERS, "dcfr"])
def test_a_python_game_is_called_only_while_it_is_enumerated(algorithm):
    calls = []
    game = variant(play=lambda self, state, action: calls.append(1) or DicePoker.play(self, state, action))
    trainer = rl.trainer(game, algorithm)
    trainer.run(1)
    after_one = len(calls)
    trainer.run(1000)
    assert len(calls) == after_one


@pytest.mark.parametrize("algorithm", ["cfr+", "outcome", "external", "cs", "results"])
def test_a_long_game_does_not_overflow_the_stack(algorithm):
    solution = rl.solve(Chain(5001), algorithm, iterations=30)
    assert solution.infosets == 5001
    assert np.isfinite(solution.exploitability)


def test_a_long_game_solves():
    assert rl.solve(Chain(3001), target=1e-4).value[0] == pytest.approx(1, abs=2e-4)
    assert rl.solve(Chain(30_001, hidden=False)).value == (1, -1)


def test_seats_with_equal_views_have_separate_tables():
    game = variant(view=lambda self, state, player: (state[0][player], len(state[1]) // 2, state[1] == "b"))
    strategy = rl.solve(game, target=1e-6).strategy
    assert strategy.player(0)[4, 0, False] != strategy.player(1)[4, 0, False]


SLIPS = {
    "add up to 1.2": {"chances": lambda self, state: dict.fromkeys(range(1, 7), 0.2)},
    "probability -0.5": {"chances": lambda self, state: {1: 1.5, 2: -0.5}},
    "must give {outcome: probability}": {"chances": lambda self, state: [1, 2]},
    "has offered .* and now offers": {"actions": lambda self, state: "pb" if state[0] != (6, 6) else "p"},
    "no actions": {"actions": lambda self, state: "" if state[1] == "pb" else "pb"},
    "listed twice": {"actions": lambda self, state: "pbb"},
    "must give a sequence, not None": {"actions": lambda self, state: None},
    "payoff is nan": {"payoffs": lambda self, state: (float("nan"), 0) if state == ((6, 5), "pbb") else (0, 0)},
    "gave 1 numbers for 2": {"payoffs": lambda self, state: [1]},
    "where a number belongs": {"payoffs": lambda self, state: ["1", "-1"]},
    "never to end": {
        "turn": lambda self, state: 0,
        "start": lambda self: 0,
        "play": lambda self, state, action: state + 1,
        "view": lambda self, state, player: 0,
    },
    "turn.. gave 2": {"turn": lambda self, state: 2 if state[1] == "pb" else DicePoker.turn(self, state)},
    "turn.. gave None": {"turn": lambda self, state: None},
    "cannot be a view": {"view": lambda self, state, player: [state[1], float("nan")]},
    "needs a method choices": {"turn": lambda self, state: rl.ALL},
    "could not be saved": {"view": lambda self, state, player: object()},
    "must return a new state": {"play": lambda self, state, action: None},
    "may not draw random numbers": {"start": lambda self: ((random.randint(1, 6), random.randint(1, 6)), "")},
    "changed the state": {
        "start": lambda self: ([], ""),
        "play": lambda self, state, move: (
            (state[0].append(move) or state[0], "") if len(state[0]) < 2 else (state[0], state[1] + move)
        ),
    },
}


@pytest.mark.parametrize("message", SLIPS)
@pytest.mark.parametrize("use", [rl.check, lambda game: rl.trainer(game, "cfr")])
def test_slips_are_explained_with_their_moves(message, use):
    with pytest.raises(rl.Error, match=f"{message}.*Moves that lead there"):
        use(variant(**SLIPS[message]))


def test_the_moves_shown_are_those_that_lead_to_the_slip():
    with pytest.raises(rl.Error, match="chance 6, chance 5, player 0 'p', player 1 'b', player 0 'b'"):
        rl.check(variant(**SLIPS["payoff is nan"]))


def test_shared_views_must_offer_the_same_actions_in_every_seat():
    game = variant(shared_views=True, view=lambda self, state, player: state, actions=lambda self, state: "pb")
    assert rl.check(game).complete
    game = Chain(4)
    game.shared_views, game.view = True, lambda state, player: state[1] // 2
    game.actions = lambda state: ("stop", "go") if state[1] % 2 else ("go",)
    for use in (rl.check, lambda game: rl.solve(game, "results", iterations=100)):
        with pytest.raises(rl.Error, match="now offers"):
            use(game)


def test_an_attribute_named_stack_is_not_taken_for_the_method():
    assert rl.solve(variant(stack=100), "results", iterations=10).iterations == 10


def test_a_missing_method_is_named():
    with pytest.raises(rl.Error, match=r"needs a method start\(self\)"):
        rl.check(type("Empty", (rl.Game,), {})())


def test_dropping_the_betting_from_a_view_is_noticed():
    with pytest.warns(rl.GameWarning, match="imperfect recall"):
        solution = rl.solve(variant(view=lambda self, state, player: state[0][player]), iterations=10)
    assert solution.exploitability is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_game_passes(name):
    assert rl.check(name).infosets > 0


def test_actions_may_come_in_any_order():
    game = variant(actions=lambda self, state: "pb" if sum(state[0]) % 2 else "bp")
    assert rl.solve(game, target=1e-8).value[0] == pytest.approx(-1 / 12, abs=1e-7)


def test_enums_and_numpy_scalars_are_converted_and_saved(tmp_path):
    move, seen = enum.Enum("Move", {"PASS": "p", "BET": "b"}), namedtuple("Seen", "die betting")
    game = variant(
        actions=lambda self, state: list(move),
        play=lambda self, state, action: DicePoker.play(self, state, getattr(action, "value", action)),
        view=lambda self, state, player: seen(np.int64(state[0][player]), frozenset(enumerate(state[1]))),
    )
    solution = rl.solve(game, out=tmp_path / "run.rgl")
    loaded = rl.load_strategy(tmp_path / "run.rgl")
    assert loaded == solution.strategy
    assert loaded[6, frozenset({(0, "b")})][move.BET] == pytest.approx(1, abs=1e-4)
    assert loaded.greedy().choose(1, seen(6, frozenset({(0, "b")})), list(move)) is move.BET


class Endless(rl.Game):
    """Too large to enumerate: guess the parity of a hidden sum of many dice. It fails on demand."""

    players = 1
    broken = False

    def start(self):
        return ()

    def turn(self, state):
        return rl.CHANCE if len(state) < 14 else 0 if len(state) == 14 else rl.END

    def chances(self, state):
        return dict.fromkeys(range(6), 1 / 6)

    def actions(self, state):
        return 0, 1

    def play(self, state, action):
        return (*state, action)

    def view(self, state, player):
        return 1 / 0 if self.broken else sum(state)

    def payoffs(self, state):
        return [sum(state) % 2]


@pytest.mark.parametrize("algorithm", ["outcome", "external", "results"])
def test_a_game_too_large_to_enumerate_is_sampled_and_survives_an_exception(algorithm, tmp_path):
    game, path = Endless(), tmp_path / "run.rgl"
    trainer = rl.trainer(game, algorithm, threads=2)
    trainer.run(1000)
    game.broken = True
    with pytest.raises(ZeroDivisionError) as caught:
        trainer.run(10)
    assert caught.traceback[-1].name == "view"
    game.broken = False
    trainer.run(1000, out=path)
    solution = rl.load(path, game=Endless()).run(1000)
    assert solution.strategy == rl.solve(game, algorithm, iterations=3000).strategy
    assert solution.exploitability is None
    assert solution.value[0] > 0.6
    assert "estimate" in solution.notes[-1]


def test_resuming_needs_the_same_rules(tmp_path):
    rl.solve(DicePoker(), iterations=10, out=tmp_path / "run.rgl")
    with pytest.raises(rl.Error, match="Pass it as game="):
        rl.load(tmp_path / "run.rgl")
    assert rl.load(tmp_path / "run.rgl", DicePoker()).run(10).strategy == rl.solve(DicePoker(), iterations=20).strategy
    for dice in [(1, 1), (2, 5), (6, 3)]:
        rare = variant(
            payoffs=lambda self, state, d=dice: (9, -9) if state == (d, "pbb") else DicePoker().payoffs(state)
        )
        with pytest.raises(rl.Error, match="another game"):
            rl.load(tmp_path / "run.rgl", rare)


def test_a_game_file_from_the_command_line(cli):
    assert cli("solve", f"{DICE_POKER}:DicePoker", "--json").json["infosets"] == 24
    assert "found no mistake, after checking every position" in cli("check", DICE_POKER).out
    cli("solve", f"{DICE_POKER}:DicePokr").refuses("Did you mean 'DicePoker'")
    cli("solve", f"{DICE_POKER}:DicePoker(sides=4)").refuses("do not fit")
    cli("solve", "absent.py:Nim").refuses("no file")
    cli("solve", "absent:Nim").refuses("no module")


def test_json_round_trips_labels_that_are_not_text(cli):
    cli("solve", "sticks", "--out", "run.rgl")
    Path("run.json").write_text(cli("show", "run.rgl", "--format", "json").out)
    assert cli("eval", "sticks", "run.json", "--json").json["exploitability"] == 0


def build_example(folder):
    shutil.copy(ROOT / "examples" / "cython_game" / "odd_one.pyx", folder)
    command = "from Cython.Build.Cythonize import main; main(['-i', 'odd_one.pyx'])"
    run_python(f"import os, sys; sys.path.insert(0, '.'); os.environ['CFLAGS'] = '-O0'; {command}", cwd=folder)


def solve_example(folder, *arguments):
    command = [sys.executable, "-m", "regretless", "solve", "odd_one:OddOne", "--json", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_cython_game_builds_against_the_installed_package(tmp_path):
    build_example(tmp_path)
    assert json.loads(solve_example(tmp_path).stdout)["value"][0] == pytest.approx(1 / 12, abs=1e-5)
    solve_example(tmp_path, "--algorithm", "outcome", "--threads", "2", "--iterations", "1e5", "--out", "run.rgl")
    assert json.loads(solve_example(tmp_path, "--resume", "run.rgl", "--iterations", "1e6").stdout)["infosets"] == 2
    assert rl.load_strategy(tmp_path / "run.rgl").player(0)["fingers"][1] == pytest.approx(7 / 12, abs=0.05)


def test_a_game_built_against_another_interface_is_refused(tmp_path):
    build, old = tmp_path / "build", tmp_path / "build" / "regretless" / "core"
    old.mkdir(parents=True)
    interface = (Path(rl.__file__).parent / "core" / "machine.pxd").read_text()
    (old / "machine.pxd").write_text(interface.replace("INTERFACE_VERSION = 1", "INTERFACE_VERSION = 0"))
    for package in (old, old.parent):
        (package / "__init__.pxd").touch()
    build_example(build)
    shutil.rmtree(old.parent)
    assert "compiled against version 0" in solve_example(build).stderr


class Wide(rl.Game):
    """Chance deals one of many numbers. A player who sees it names one that is no smaller, and wins that."""

    players = 1

    def __init__(self, outcomes, moves):
        self.outcomes, self.moves, self.listed = outcomes, moves, 0

    def start(self):
        return ()

    def turn(self, state):
        return (rl.CHANCE, 0, rl.END)[len(state)]

    def chances(self, state):
        return {number: (2 * number + 1) / self.outcomes**2 for number in range(self.outcomes)}

    def actions(self, state):
        self.listed += 1
        return range(state[0], state[0] + self.moves)

    def play(self, state, action):
        return (*state, action)

    def view(self, state, player):
        return state[0]

    def payoffs(self, state):
        return [state[1]]


def test_a_wide_choice_is_listed_a_few_times_and_not_for_every_random_game():
    game = Wide(1, 10_000)
    assert rl.solve(game).value == (9999,)
    assert game.listed < 50


def test_wide_positions_keep_their_own_moves():
    game = Wide(120, 110)
    dealt = sum(number * odds for number, odds in game.chances(()).items())
    assert rl.value(game, "uniform") == pytest.approx((dealt + 109 / 2,))
    assert rl.solve(game).value == pytest.approx((dealt + 109,))


def test_a_learners_weights_are_not_called_visits(cli):
    cli("solve", DICE_POKER, "--iterations", 5, "--out", "run.rgl")
    shown = cli("show", "run.rgl", "--order", "visits").out
    assert shown.split()[0] == "Weight"
    assert "not how often a view comes up" in shown
