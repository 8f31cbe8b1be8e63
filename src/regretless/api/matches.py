"""Strategies against each other, in a game or an environment."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from regretless.agents.agent import machine_for
from regretless.agents.cluster_matches import play_on_cluster
from regretless.agents.matches import (
    THINKING_SECONDS,
    USUAL_GAMES,
    Match,
    Seating,
    known_payoffs,
    play_games,
    play_in_environment,
    summarise,
)
from regretless.agents.strategies import AgentLike, agent_by_label, agent_for, with_recall_if_needed
from regretless.agents.tally import Tally
from regretless.api.games import GameLike, played_game
from regretless.interop.dask import ClusterLike
from regretless.interop.pettingzoo import Environment, ViewFunction
from regretless.support.arrays import Floats
from regretless.support.checks import checked_seed, whole_number
from regretless.support.errors import InputError
from regretless.support.run_loop import Limits
from regretless.support.warning import warn_caller


class _Usual(int):
    """A default that can be told from the same number given."""


_USUAL = _Usual(USUAL_GAMES)


def match(
    game: GameLike,
    strategies: Sequence[AgentLike],
    games: float = _USUAL,
    seed: int = 0,
    greedy: bool = False,
    *,
    cluster: ClusterLike = None,
) -> Match:
    """Play strategies against each other, moving everyone on a seat after each game.

    Parameters
    ----------
    game
        An `rl.Game`, or any name that `rl.game` takes.
    strategies
        A list, of which the last fills any spare seats. Each is a `Strategy`, a mapping
        `{view: {action: probability}}`, a list with one for each player, "uniform", in draw and Coup "rules", an
        `rl.search`, or a function `bot(player, view, actions)` that returns an action or `{action: probability}`, or an
        object with such a `choose`.
    games
        How many to play: at least two for each seat. With a search, by default only those of 30 seconds.
    seed
        For the deals and the choices.
    greedy
        Have each strategy play its most likely move.
    cluster
        Where to play the same games: a Dask scheduler's address, "local", "local:N", or a Dask client.

    Returns
    -------
    Match
        Each strategy's mean payoff, with its 95% interval, and the same in each seat.
    """
    played = played_game(game)
    entrants = _entrants(played.name, played.players, strategies)
    played, strategies = with_recall_if_needed(played, strategies)
    count, seed = whole_number("games", games, 2 * played.players), checked_seed(seed)
    seating = Seating([agent_for(played, strategy, greedy) for strategy in strategies], entrants)
    is_timed = games is _USUAL and any(agent.thinks for agent in seating.agents)
    if cluster is None:
        limits = Limits(count, THINKING_SECONDS if is_timed else None)
        tally = play_games(machine_for(played, seating.agents), seating, seed, limits)
    elif is_timed:
        raise InputError("Say how many games a search is to play on a cluster.")
    else:
        tally = play_on_cluster(cluster, played, strategies, entrants, greedy, seed, count)
    return _reported(seating, tally, known_payoffs(played))


def match_pettingzoo(
    env: Any,
    strategies: Sequence[AgentLike],
    games: float = 1000,
    seed: int = 0,
    greedy: bool = False,
    view: ViewFunction | None = None,
) -> Match:
    """`rl.match`, in a PettingZoo environment.

    Parameters
    ----------
    env
        A turn-based (AEC) environment, or its name, such as "tictactoe_v3".
    strategies, games, seed, greedy
        As for `rl.match`.
    view
        The function from an observation to a view that the strategies were trained with, if any.

    Returns
    -------
    Match
        Each strategy's mean payoff, with its 95% interval.
    """
    environment = Environment(env, view)
    entrants = _entrants(environment.name, environment.players, strategies)
    games, seed = whole_number("games", games, 2 * environment.players), checked_seed(seed)
    seating = Seating([agent_by_label(strategy, environment.players, greedy) for strategy in strategies], entrants)
    return _reported(seating, play_in_environment(environment, seating, seed, games))


def _entrants(name: str, players: int, strategies: Sequence[object]) -> list[int]:
    """Which strategy has each place at the table."""
    if not isinstance(strategies, list | tuple) or not 1 <= len(strategies) <= players:
        raise InputError(f"A match of {name} takes a list of 1 to {players} strategies.")
    return [min(place, len(strategies) - 1) for place in range(players)]


def _reported(seating: Seating, tally: Tally, payoffs: Floats | None = None) -> Match:
    names = [agent.name for agent in seating.agents]
    names = [f"{name} {number}" if names.count(name) > 1 else name for number, name in enumerate(names)]
    counted = tuple(agent.counts_unseen for agent in seating.agents)
    result = replace(summarise(seating.entrants, tally, payoffs), names=tuple(names), _counts_unseen=counted)
    for number, unseen in enumerate(result.unseen):
        if unseen == 1:
            warn_caller(f"Strategy {number} knew none of the views that came up.")
    return result
