"""Whatever array or number takes an argument's place, a public call works or raises one of our errors."""

import os
import traceback
from contextlib import suppress
from functools import cache, partial

import numpy as np
import pytest
from conftest import EPISODE_LEARNERS
from saved_kinds import SPOT

import regretless as rl
from regretless import cards
from regretless.games.registry import GAMES
from regretless.poker.postflop.flops import weighted_flops
from regretless.training.algorithms import ALGORITHMS

NUMBERS = [-1, 0, 0.5, 255, 2**31, 2**63, 10**400, -1e308, 1e308, 5e-324, np.inf, np.nan, 1j, True, np.float16(2)]
ARRAYS = [
    np.zeros(0),
    np.zeros((0, 7), np.uint8),
    np.array(3),
    np.zeros((2, 2, 2, 2)),
    np.full((2, 7), 255, np.uint8),
    np.full((2, 3), -128, np.int8),
    np.full(1326, np.nan),
    np.full(1326, 1e308),
    np.full((2, 2), 2**63 - 1),
    np.arange(14, dtype=">i4").reshape(2, 7)[::-1, ::-1],
    np.broadcast_to(np.uint8(1), (3, 7)),
    np.frombuffer(bytes(33), np.float64, offset=1).reshape(2, 2),
    np.ma.masked_all((2, 2)),
    np.array([None, "As"]),
    np.zeros(2, "M8[s]"),
    [[1, 2], [3]],
]
RIVER = {"board": "Td9d6hQc2s", **SPOT}
QUICK = {"iterations": 2, "seconds": 0.01}
STICKS = rl.game("sticks")  # a state fits only the game that made it
SIZES = {
    "bluff": {"sides": 2},
    "flop_holdem": {"ranks": 4, "suits": 2, "bets": 1},
    "limit_holdem": {"buckets": 2, "ranks": 5, "suits": 2, "bets": 1},
    "postflop": RIVER,
}
GAME_FOR = {"regret-matching": "rock_paper_scissors", "backward": "sticks", "linear-q": "push_fold"}
GAME_FOR |= dict.fromkeys(["opcs", "spcs", "pcs"], "liars_dice(sides=2)")


@cache
def river():
    return rl.postflop(**RIVER, iterations=2)


@cache
def turn():
    return rl.postflop(**RIVER | {"board": "Td9d6hQc"}, iterations=2)


@cache
def kuhn():
    return rl.solve("kuhn", iterations=2).strategy


def play_a_move(name, **options):
    game = rl.game(name, **options)
    state = game.start()
    while game.turn(state) == rl.CHANCE:
        state = game.play(state, next(iter(game.chances(state))))
    return game.view(state, game.turn(state))


def use_state(name, state, action, player):
    game = rl.game(name, **SIZES.get(name, {}))
    state = game.start() if state is None else state
    for use in (game.view, game.stack):
        with suppress(rl.Error):
            use(state, player)
    for use in (game.payoffs, game.actions, game.chances):
        with suppress(rl.Error):
            use(state)
    return game.play(state, next(iter(game.chances(state) or game.actions(state))) if action is None else action)


def episode(algorithm, players, player, view, actions, stack, payoffs):
    learner = rl.Learner(algorithm, players)
    for _ in range(2):
        one = learner.episode()
        one.choose(player, view, actions, stack)
        one.finish(payoffs)
    return learner.strategy()


def own_game(**answers):
    class Given(rl.Game):
        players = answers["players"]

        def start(self):
            return 0

        def turn(self, state):
            return (rl.CHANCE, answers["turn"], rl.END)[state]

        def chances(self, state):
            return {0: answers["odds"]}

        def actions(self, state):
            return answers["actions"]

        def play(self, state, action):
            return state + 1

        def view(self, state, player):
            return answers["view"]

        def payoffs(self, state):
            return answers["payoffs"]

    return [rl.solve(Given(), algorithm, iterations=3) for algorithm in ("dcfr", "outcome")]


# Each has sound arguments, which are replaced one at a time. Those bound beforehand keep it quick.
CALLS = {
    "evaluate": (cards.evaluate, {"cards": "AsKsQsJsTs"}),
    "category": (cards.category, {"strength": 1}),
    "parse_cards": (cards.parse_cards, {"cards": "As"}),
    "format_cards": (cards.format_cards, {"cards": [1]}),
    "equity": (cards.equity, {"one": "AA", "other": "KK", "board": "2c3c4c5d"}),
    "Range": (lambda hands, dead: cards.Range(hands).without(dead).to_gto_plus(), {"hands": "AA", "dead": "As"}),
    "Symmetry": (lambda one, other: len(cards.Symmetry(one, other)), {"one": 2, "other": 3}),
    "Symmetry.index": (cards.Symmetry(3, 4).index, {"cards": "AsKsQs2c3c4c5c"}),
    "Symmetry.deals": (cards.Symmetry(3).deals, {"indices": [0]}),
    "matrix_game": (
        lambda **given: rl.solve(rl.matrix_game(**given), **QUICK),
        {"payoffs": np.eye(2), "actions": None},
    ),
    "iterations": (partial(rl.solve, "kuhn", "outcome", seconds=0.01), {"iterations": 2}),
    "solve": (
        partial(rl.solve, iterations=2),
        {
            "game": "kuhn",
            "algorithm": "outcome",
            "seconds": 1,
            "target": 1,
            "seed": 0,
            "threads": 2,
            "checkpoint": 1,
            "history": False,
            "progress": False,
            "out": None,
        },
    ),
    "value": (rl.value, {"game": "kuhn", "strategy": "uniform"}),
    "probability": (lambda share: rl.exploitability("kuhn", {"K": {"b": share}}), {"share": 1}),
    "best_response": (partial(rl.best_response, "kuhn"), {"strategy": "uniform", "player": 0}),
    "match": (partial(rl.match, "kuhn", games=4), {"strategies": [{"K": {"b": 1}}], "seed": 0, "greedy": False}),
    "exploit": (
        partial(rl.exploit, "kuhn", games=4, seconds=0.01),
        {"strategy": "uniform", "iterations": 2, "seed": 0},
    ),
    "rivals": (partial(rl.exploit, "kuhn", "uniform", games=4), {"agents": ["uniform"]}),
    "search": (
        lambda state, player, **given: rl.search(STICKS, **given).move(state, player),
        {"state": STICKS.start(), "player": 0, "strategy": None, "seed": 0},
    ),
    "search limits": (partial(rl.search, "kuhn"), {"seconds": 1, "simulations": 1}),
    "balance": (partial(rl.balance, "kuhn"), {"strategy": "uniform", "seed": 0}),
    "explain": (partial(rl.explain, "kuhn"), {"strategy": "uniform", "player": 0, "view": "K"}),
    "answer": (lambda answer: rl.match("kuhn", [lambda *_: answer], 4), {"answer": "p"}),
    "Strategy": (rl.Strategy, {"players": [{}]}),
    "choose": (lambda **given: kuhn().choose(**given), {"player": 0, "view": "K", "actions": ["p", "b"]}),
    "look up": (lambda player, view: kuhn().player(player)[view], {"player": 0, "view": "K"}),
    "push_fold": (partial(rl.push_fold, iterations=1), {"stack": 10, "ante": 0}),
    "push_fold_table": (partial(rl.push_fold_table, iterations=1), {"stacks": [1], "ante": 0}),
    "postflop": (
        partial(rl.postflop, **RIVER, iterations=2),
        {"spot": None, "target_pct": 1, "bits": 16, "threads": 2, "strategy": None},
    ),
    "browsing": (
        lambda line, by, player: river().node(line).table(by, player),
        {"line": "", "by": "class", "player": 0},
    ),
    "locks": (lambda mix: rl.postflop(river().locked({"all in": {"call": mix}}), iterations=2), {"mix": 1}),
    "lock's mix": (
        lambda mix, hands: river().locked({"all in": {"any": mix}, "": {str(hands): "x"}}),
        {"mix": "c", "hands": "any"},
    ),
    "simplified": (lambda **given: river().simplified(**given), {"round_to": 0.5, "drop_under": 0.1, "player": 0}),
    "card_table": (lambda **given: turn().card_table(**given), {"line": "x, x, A?", "by": "card"}),
    "drill": (
        lambda **given: turn().drill("x, a", seat=1, games=1, **given),
        {"hands": "any", "seed": 0, "greedy": False},
    ),
    "equities": (cards.equities, {"ranges": ["AA", "KK", "QQ"], "board": "2c3c4c5d", "seed": 0}),
    "flop_subset": (cards.flop_subset, {"size": 3}),
    "flops": (weighted_flops, {"flops": ["2c2d2h"]}),
    "batch report": (
        lambda by, **given: rl.batch(flops="2c2d2h", **SPOT, iterations=1, **given).table(by),
        {"by": "flop", "line": "x", "keep": None},
    ),
    "own game": (own_game, {"players": 2, "turn": 0, "odds": 1, "actions": "ab", "view": 0, "payoffs": (1, -1)}),
    "load": (lambda path: path is None or rl.load(path), {"path": None}),
}
for name in EPISODE_LEARNERS:
    CALLS[f"episode {name}"] = (
        partial(episode, name),
        {"players": 2, "player": 0, "view": 0, "actions": [0, 1], "stack": None, "payoffs": [1, -1]},
    )
for name, entry in GAMES.items():
    CALLS[f"game {name}"] = partial(play_a_move, name), entry.options | SIZES.get(name, {})
    CALLS[f"state of {name}"] = partial(use_state, name), {"state": None, "action": None, "player": 0}
for name, entry in ALGORITHMS.items():
    CALLS[f"algorithm {name}"] = partial(rl.solve, GAME_FOR.get(name, "kuhn"), name, iterations=3), entry.options


@pytest.mark.filterwarnings("ignore::regretless.GameWarning")
@pytest.mark.parametrize("name", CALLS)
def test_hostile_arguments(name, monkeypatch):
    monkeypatch.setitem(os.environ, "REGRETLESS_MEMORY", "200MB")
    call, sound = CALLS[name]
    call(**sound)
    strays = []
    for argument in sound:
        for hostile in NUMBERS + ARRAYS:
            try:
                with suppress(rl.Error):
                    call(**sound | {argument: hostile})
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                strays.append(f"{argument}={hostile!r:.30}: {error!r:.80} in {place.name}")
    assert not strays, "\n".join(strays)
