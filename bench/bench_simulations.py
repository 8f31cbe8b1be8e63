"""How well rl.search plays with a given number of simulations, beside OpenSpiel's C++ bots. Nothing here is timed.

OpenSpiel's bots get the exploration constant, of those tried, that does best in each row. Its MCTSBot also proves wins.
"""

import random
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from bench_search import decisions, their_bot
from harness import Row

import regretless as rl

PEERS = ["open-spiel"]
OH_HELL, BREAKTHROUGH = "oh_hell(num_tricks_fixed=4)", "breakthrough(rows=6,columns=4)"
HEAD_TO_HEAD = [("connect_four", 100, 1000), ("connect_four", 1000, 300), (BREAKTHROUGH, 100, 600), (OH_HELL, 100, 900)]
CONSTANTS = dict.fromkeys(["tic_tac_toe", "connect_four", BREAKTHROUGH], (0.5, 1, 2))
CONSTANTS |= {"kuhn": (0.5, 1, 2, 4), "leduc": (2, 4, 8, 16), OH_HELL: (3, 6, 12)}


def as_played(name: str, choose: Callable[[Any, Any], Any], repeats: int) -> list[dict[Any, dict[Any, float]]]:
    """A bot's strategy, from so many of its moves at each information set. It is given the state in both games."""
    tables: list[dict[Any, dict[Any, float]]] = [{}, {}]
    for (player, view), states in decisions(name).items():
        asked = repeats * (25 if name == "leduc" and len(view.split()) < 3 else 1)  # the first round matters most
        counts = Counter(choose(*states) for _ in range(asked))
        tables[player][view] = {action: count / asked for action, count in counts.items()}
    return tables


def our_strategy(name: str, simulations: int, repeats: int) -> list[Any]:
    search, rng = rl.search(name, simulations=simulations), random.Random(1)
    return as_played(name, lambda state, _: search.move(state, rng=rng), repeats)


def their_strategy(name: str, simulations: int, repeats: int, constant: float) -> list[Any]:
    game, bot = rl.game(name), their_bot(name, simulations, constant)
    return as_played(
        name, lambda ours, state: game.actions(ours)[state.legal_actions().index(bot.step(state))], repeats
    )


def duel(name: str, one: list[Any], other: list[Any]) -> float:
    """What the first wins from the second in a game, over both seats."""
    return (rl.value(name, [one[0], other[1]])[0] + rl.value(name, [other[0], one[1]])[1]) / 2


def blunders(name: str, strategy: list[Any]) -> float:
    """The share of its moves, over all positions, that give away a win or a draw."""
    best = rl.solve(name).strategy
    shares = [
        sum(share for action, share in mix.items() if not best[view][action])
        for own in strategy
        for view, mix in own.items()
    ]
    return sum(shares) / len(shares)


def beside_openspiel(_: Namespace) -> Iterator[Row]:
    for simulations in (20, 100):
        ours = blunders("tic_tac_toe", our_strategy("tic_tac_toe", simulations, 8))
        rivals = [their_strategy("tic_tac_toe", simulations, 8, constant) for constant in CONSTANTS["tic_tac_toe"]]
        theirs = min(blunders("tic_tac_toe", rival) for rival in rivals)
        what = f"tic_tac_toe, {simulations:,} simulations: blunders, over all positions"
        yield Row(what, f"{ours:.2%}", f"OpenSpiel: {theirs:.2%}", theirs / ours, 1)
    for name, simulations, repeats in (("kuhn", 100, 1000), ("leduc", 100, 30), ("leduc", 1000, 10)):
        strategy = our_strategy(name, simulations, repeats)
        won = min(duel(name, strategy, their_strategy(name, simulations, repeats, c)) for c in CONSTANTS[name])
        what = f"{name}, {simulations:,} simulations: its share of the two antes, head to head"
        yield Row(what, f"{won:+.3f} a game", "OpenSpiel", 50 * (1 + won), 50, None, "%")
    for name, simulations, games in HEAD_TO_HEAD:
        share, constant = min((share_of_wins(name, simulations, c, games), c) for c in CONSTANTS[name])
        what = f"{name}, {simulations:,} simulations: its share of {games:,} games, head to head"
        yield Row(what, f"± {98 / games**0.5:.1f} points", f"OpenSpiel, at {constant}", share, 50, None, "%")


def share_of_wins(name: str, simulations: int, constant: float, games: int) -> float:
    """In one of OpenSpiel's games, where we have each seat in turn. A win is more points than a rival has."""
    game: Any = rl.game(f"openspiel:{name}")
    search, rng, won = rl.search(game, simulations=simulations), random.Random(1), 0.0
    bot = their_bot(name, simulations, constant)
    for number in range(games):
        state, seat = game.start(), number % game.players
        while (turn := game.turn(state)) != rl.END:
            if turn == rl.CHANCE:
                (move,) = rng.choices(*zip(*game.chances(state).items(), strict=True))
            else:
                move = search.move(state, rng=rng) if turn == seat else bot.step(state.state)
            state = game.play(state, move)
        payoffs = game.payoffs(state)
        won += sum((payoffs[seat] > other) - (payoffs[seat] < other) for other in payoffs) / (game.players - 1)
    return 50 + 50 * won / games


def leduc_exploitability(_: Namespace) -> Iterator[Row]:
    uniform = rl.exploitability("leduc", "uniform")
    for simulations in (100, 1000, 10_000):
        gain = rl.exploitability("leduc", our_strategy("leduc", simulations, 30)) or 0
        what = f"leduc, {simulations:,} simulations: exploitability, from 30 moves at each information set"
        yield Row(what, "", f"uniform play: {uniform:.3g}", gain, unit="")


BENCHMARKS = [beside_openspiel, leduc_exploitability]
