"""A match on a cluster. The workers play the games that one machine would."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

from regretless.agents.agent import machine_for
from regretless.agents.matches import Seating, play_games
from regretless.agents.search.agent import searched
from regretless.agents.search.public import Search, Terms
from regretless.agents.strategies import AgentLike, agent_for, is_table, search_for
from regretless.agents.tally import Tally
from regretless.interop.dask import ClusterLike, workers_of
from regretless.interop.dask.payloads import (
    packed,
    packed_bot,
    packed_strategy,
    unpacked,
    unpacked_bot,
    unpacked_strategy,
)
from regretless.rules.played import PlayedGame
from regretless.support.run_loop import Limits, run

_TASKS_PER_WORKER = 4
_GAMES_PER_TASK = 1 << 24
_MOST_TASKS = 10_000


@dataclass(frozen=True)
class _Match:
    """What every worker needs."""

    game: bytes
    strategies: list[object]
    entrants: list[int]
    seed: int
    greedy: bool


def play_on_cluster(
    cluster: ClusterLike,
    played: PlayedGame,
    strategies: Sequence[AgentLike],
    entrants: list[int],
    greedy: bool,
    seed: int,
    games: int,
) -> Tally:
    terms = _Match(packed(played), [_packed(played, one) for one in strategies], entrants, seed, greedy)
    tallies: dict[int, Tally] = {}
    with workers_of(cluster) as workers:
        count = min(max(_TASKS_PER_WORKER * workers.slots, games // _GAMES_PER_TASK), _MOST_TASKS, games)
        parts = list(pairwise(games * number // count for number in range(count + 1)))
        with workers.gathering(_play_part, terms, parts, tallies.__setitem__) as job:
            run(job, Limits())
    return reduce(operator.add, (tallies[number] for number in range(count)))


def _play_part(terms: _Match, first: int, stop: int) -> Tally:
    played = unpacked(terms.game)
    agents = [agent_for(played, _unpacked(played, one), terms.greedy) for one in terms.strategies]
    return play_games(
        machine_for(played, agents), Seating(agents, terms.entrants), terms.seed, Limits(stop - first), first
    )


def _packed(played: PlayedGame, source: Any) -> object:
    if isinstance(source, Search):
        limits, guide, seed = source._terms
        return Terms(limits, None if guide is None else _packed(searched(played), guide), seed)
    if is_table(source):
        return packed_strategy(played, source)
    return [_packed(played, one) for one in source] if isinstance(source, list | tuple) else packed_bot(source)


def _unpacked(played: PlayedGame, payload: Any) -> Any:
    if isinstance(payload, Terms):
        guide = None if payload.strategy is None else _unpacked(searched(played), payload.strategy)
        return search_for(played, payload._replace(strategy=guide))
    if isinstance(payload, list):
        return [_unpacked(played, one) for one in payload]
    return unpacked_bot(payload) if isinstance(payload, bytes) else unpacked_strategy(played, payload)
