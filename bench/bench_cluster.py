"""Two Dask workers against one. Each is a process with one thread, and the scheduler shares their machine."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean, median

from harness import Row, faster, seconds

import regretless as rl

ROUNDS = 3
SPOT = {"oop": "TT+,AQs+,87s", "ip": "JJ-66,AJs+,KQ", "pot": 100, "stack": 150, "raises": "a", "iterations": 10}
FLOPS = rl.cards.Symmetry(3).deals()[0][::73]  # enough that one worker does not wait long for the other's last


def _two_against_one(what: str, make_work: Callable[[], Callable[..., object]]) -> Row:
    """The clusters are up before the clock starts, and they take turns."""
    from regretless.interop.dask.local import local_cluster

    with local_cluster(1) as one, local_cluster(2) as two:
        works = [partial(make_work(), cluster=address) for address in (one, two)]
        times = [[seconds(work) for work in works] for _ in range(ROUNDS)]
    alone, together = map(median, zip(*times, strict=True))
    return faster(f"{what}, on two workers", together, "one worker", alone, 1.6)


def _training(game: str, algorithm: str, iterations: float) -> Callable[..., object]:
    trainer = rl.trainer(game, algorithm)
    trainer.run(iterations / 10)  # past the short rounds with which a run begins
    return partial(trainer.run, iterations)


def two_workers(_: Namespace) -> Iterator[Row]:
    yield _two_against_one(f"A batch of {len(FLOPS)} flops", lambda: partial(rl.batch, flops=FLOPS, **SPOT))
    yield _two_against_one("10^8 games of `results`, toy_poker", partial(_training, "toy_poker", "results", 1e8))
    yield _two_against_one(
        "4 × 10^6 games of `outcome`, five_card_draw", partial(_training, "five_card_draw", "outcome", 4e6)
    )
    yield _two_against_one(
        "A match of 5 × 10^6 games, coup", lambda: partial(rl.match, "coup", ["rules", "uniform"], 5e6)
    )


def merging(_: Namespace) -> Iterator[Row]:
    """What a second worker's games are worth, once its regrets are averaged with the first's."""
    from regretless.interop.dask.local import local_cluster

    def reached(algorithm: str, iterations: float, cluster: str | None) -> float:
        runs = (rl.solve("leduc", algorithm, iterations=iterations, seed=seed, cluster=cluster) for seed in range(3))
        return geometric_mean(run.exploitability for run in runs)

    with local_cluster(2) as two:
        for algorithm, each in (("outcome", 10**7), ("external", 10**6)):
            together, alone = reached(algorithm, 2 * each, two), reached(algorithm, each, None)
            what = f"Exploitability after {each:,} `{algorithm}` iterations on each of two workers, leduc"
            yield Row(what, f"{together:.2g}", f"as many on one machine: {alone:.2g}", alone / together)


PEERS = ["distributed"]
BENCHMARKS = [two_workers, merging]
