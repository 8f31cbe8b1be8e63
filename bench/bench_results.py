"""The result table beside the same learner in plain Python."""

from argparse import Namespace
from collections.abc import Iterator

from harness import Row, best_times, faster
from plain_results import PlainResults, play_toy_poker

import regretless as rl


def toy_poker(_: Namespace) -> Iterator[Row]:
    games, plain_games = 10**7, 50_000
    single, double = (rl.trainer("toy_poker", "results", threads=threads) for threads in (1, 2))
    one, two, plain = best_times(
        lambda: single.run(games), lambda: double.run(games), lambda: play_toy_poker(PlainResults(), plain_games)
    )
    yield faster("`results` game, toy_poker", one / games, "plain Python", plain / plain_games, 100)
    yield faster("The same on two threads", two / games, "one thread", one / games, 1.7)


PEERS: list[str] = []
BENCHMARKS = [toy_poker]
