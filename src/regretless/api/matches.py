"""Strategies against each other, over many games."""

import time
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regretless.api.bots import bot_for
from regretless.api.games import GameLike
from regretless.api.model import Model
from regretless.core.alignment import StrategyLike
from regretless.core.arrays import Floats, Ints
from regretless.core.checks import checked_seed, whole
from regretless.core.engine import SLICE_SECONDS
from regretless.core.errors import GameWarning, InputError
from regretless.core.machine import Machine
from regretless.core.node_machine import NodeMachine
from regretless.sampled.arena import Arena

_STANDARD_ERRORS = 1.959964  # in half of a 95% interval


@dataclass(frozen=True)
class Match:
    """Each field but `games` has an entry for every strategy, in the order given."""

    games: int
    mean: tuple[float, ...]
    """Payoff per game and seat."""
    interval: tuple[tuple[float, float], ...]
    """The 95% confidence interval of the mean."""
    unseen: tuple[float, ...]
    """The share of its decisions that were at views which it does not know, and so played uniformly."""


def match(
    game: GameLike, strategies: Sequence[StrategyLike], games: float = 100_000, seed: int = 0, greedy: bool = False
) -> Match:
    """Play `games` games, moving everyone on a seat after each. The last strategy fills any spare seats.

    With `greedy`, each `Strategy` plays its most likely move.
    """
    model = Model(game)
    entrants = seating(model.name, model.players, strategies)
    games, seed = whole("games", games, 2 * model.players), checked_seed(seed)
    bots = [bot_for(model, strategy, greedy) for strategy in strategies]
    result = played(Arena(quickest_machine(model), bots, entrants, True, seed), games, entrants)
    for number, unseen in enumerate(result.unseen):
        if unseen == 1:
            warnings.warn(f"Strategy {number} knew none of the views that came up.", GameWarning, stacklevel=2)
    return result


def seating(name: str, players: int, strategies: Sequence[StrategyLike]) -> list[int]:
    """Which strategy has each place at the table."""
    if not isinstance(strategies, list | tuple) or not 1 <= len(strategies) <= players:
        raise InputError(f"A match of {name} takes a list of 1 to {players} strategies.")
    return [min(place, len(strategies) - 1) for place in range(players)]


def self_play(model: Model, strategy: StrategyLike, seconds: float) -> Match:
    """Each seat's payoff when all follow `strategy`, from as many games as the time allows."""
    seats = list(range(model.players))
    arena = Arena(model.machine, [bot_for(model, strategy)] * model.players, seats, False, 0)
    return played(arena, 2**62, seats, seconds)


def estimate_note(result: Match) -> str:
    margin = max(high - low for low, high in result.interval) / 2
    return f"The value is an estimate from {result.games:,} games, within {margin:.2g} at 95%."


def quickest_machine(model: Model) -> Machine:
    return model.machine if model.compiled or model.small_tree is None else NodeMachine(model.small_tree)


def played(arena: Arena, games: int, entrants: list[int], seconds: float = np.inf) -> Match:
    done, count, started = 0, 2 * len(entrants), time.perf_counter()
    while done < games and (not done or time.perf_counter() - started < seconds):
        began, stop = time.perf_counter(), min(done + count, games)
        arena.play(done, stop)  # in slices, so that Ctrl-C is heard
        done, count = stop, count * (2 if time.perf_counter() - began < SLICE_SECONDS / 2 else 1)
    return summarise(entrants, arena.games, arena.means, arena.squares, arena.decisions, arena.unseen)


def summarise(entrants: list[int], games: Ints, means: Floats, squares: Floats, decisions: Ints, unseen: Ints) -> Match:
    """The arguments are as in `Arena`."""
    counts, seats = np.asarray(games)[:, None], np.bincount(entrants)
    mean = np.mean(means, axis=0) / seats
    error = np.sqrt(np.sum(squares / (counts * (counts - 1.0)), axis=0)) / len(counts) / seats
    low, high = mean - _STANDARD_ERRORS * error, mean + _STANDARD_ERRORS * error
    shares = unseen / np.maximum(decisions, 1)
    intervals = tuple(zip(low.tolist(), high.tolist(), strict=True))
    return Match(int(counts.sum()), tuple(mean.tolist()), intervals, tuple(shares.tolist()))
