"""A match on a cluster. The workers play the games that one machine would."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from regretless.agents.functions import Chooser
from regretless.agents.matches import Seating, play_games
from regretless.agents.strategies import agent_for
from regretless.agents.tally import Tally
from regretless.core.alignment import StrategyLike
from regretless.interop.dask import ClusterLike, workers_of
from regretless.interop.dask.payloads import packed, packed_strategy, unpacked, unpacked_strategy
from regretless.rules.played import PlayedGame
from regretless.support.run_loop import Limits, run

_TASKS_PER_WORKER = 4
_GAMES_PER_TASK = 1 << 24
_MOST_TASKS = 10_000


@dataclass(frozen=True)
class _Terms:
    """What every worker needs."""

    game: bytes
    strategies: list[object]
    entrants: list[int]
    seed: int
    greedy: bool


def play_on_cluster(
    cluster: ClusterLike,
    played: PlayedGame,
    strategies: Sequence[StrategyLike | Chooser],
    entrants: list[int],
    greedy: bool,
    seed: int,
    games: int,
) -> Tally:
    terms = _Terms(packed(played), [packed_strategy(played, one) for one in strategies], entrants, seed, greedy)
    tallies: dict[int, Tally] = {}
    with workers_of(cluster) as workers:
        count = min(max(_TASKS_PER_WORKER * workers.slots, games // _GAMES_PER_TASK), _MOST_TASKS, games)
        parts = list(pairwise(games * number // count for number in range(count + 1)))
        with workers.gathering(_play_part, terms, parts, tallies.__setitem__) as job:
            run(job, Limits())
    return reduce(operator.add, (tallies[number] for number in range(count)))


def _play_part(terms: _Terms, first: int, stop: int) -> Tally:
    played = unpacked(terms.game)
    agents = [agent_for(played, unpacked_strategy(played, one), terms.greedy) for one in terms.strategies]
    return play_games(played.quickest_machine, Seating(agents, terms.entrants), terms.seed, Limits(stop - first), first)
