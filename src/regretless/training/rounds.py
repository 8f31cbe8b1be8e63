"""Sampled training on a cluster. In each round every worker goes on from one table, and what they add is merged."""

import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import pairwise
from threading import Event
from typing import TYPE_CHECKING, cast

import numpy as np

from regretless.core.names import Listed
from regretless.engines.engine import Engine
from regretless.engines.sampled.engine import SampledEngine
from regretless.interop.dask import ClusterLike, workers_of
from regretless.interop.dask.payloads import packed, unpacked
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Arrays
from regretless.support.fair_lock import FairLock
from regretless.support.run_loop import Job, Limits, run
from regretless.training.algorithms import ALGORITHMS
from regretless.training.implementation import Settings

if TYPE_CHECKING:
    from regretless.interop.dask.workers import Workers

# The decisions in a worker's share of a round, at most: a second or two of work, beside which messages cost little.
_WALKED, _COMPILED, _THROUGH_PYTHON = 1 << 26, 1 << 23, 1 << 18
_DECISIONS_PER_SLOT = 4  # so that sending a large table is worth it
_FIRST_SHARES = 1024  # iterations; later on, a round at most doubles the run


@dataclass(frozen=True)
class _Start:
    game: bytes
    settings: Settings
    walked: bool
    table: Arrays
    labels: Listed | None  # where playing may bring new ones


@dataclass(frozen=True)
class _Share:
    overlay: Arrays
    decisions: int
    new_labels: Listed | None


@dataclass(frozen=True)
class _Round:
    start: _Start
    iterations: int
    began: float
    gathering: Job
    shares: dict[int, _Share]  # those that have come back


@contextmanager
def rounds_on(
    cluster: ClusterLike, played: PlayedGame, settings: Settings, engine: Engine, lock: FairLock, cancel: Event
) -> Iterator[Job]:
    """`engine` is that of a `Sampled`. The job takes `lock` itself, and never while it waits for the cluster."""
    game, sampled = packed(played), cast(SampledEngine, engine)
    with workers_of(cluster) as workers, closing(Rounds(played, game, settings, sampled, workers, lock)) as rounds:
        if (played.plain or played).graph_machine():
            with workers.gathering(_prepare, game, [()] * workers.slots, lambda *_: None) as preparing:
                run(preparing, Limits(), cancel=cancel)
        yield rounds


class Rounds(Job):
    """A round counts whole or not at all, and until it does the table is as it was, for anyone to read.

    Rounds are sized by counted work, never by the clock, unless a time limit is near. A lost share is played
    again from the same table and random numbers, so a worker's death changes nothing.
    """

    def __init__(
        self,
        played: PlayedGame,
        game: bytes,
        settings: Settings,
        engine: SampledEngine,
        workers: "Workers",
        lock: FairLock,
    ) -> None:
        self._game = game
        self._settings = settings
        self._engine = engine
        self._workers = workers
        self._lock = lock
        self._label_index = played.label_index if played.adds_labels and not engine.walks_tree else None
        self._budget = _WALKED if engine.walks_tree else _THROUGH_PYTHON if played.adds_labels else _COMPILED
        self._share = 1  # iterations for each worker
        self._rate = math.inf  # iterations a second, in the last round
        self._round: _Round | None = None
        self._tasks = ExitStack()

    @property
    def done(self) -> int:
        return self._engine.iterations

    def is_under_way(self) -> bool:
        return self._round is not None

    def advance(self, most: int, seconds_left: float) -> None:
        if self._round is None:
            with self._lock:
                self._round = self._begin(most, seconds_left)
        current = self._round
        current.gathering.advance(most, seconds_left)
        if current.gathering.finished():
            self.close()
            with self._lock:
                self._merge(current)

    def close(self) -> None:
        """Cancel what is left of the round in hand."""
        self._round = None
        self._tasks.close()

    def _begin(self, most: int, seconds_left: float) -> _Round:
        engine, slots, began = self._engine, self._workers.slots, time.perf_counter()
        count = int(min(most, self._share * slots, max(self._rate * seconds_left, slots)))
        bounds = sorted({engine.iterations + count * slot // slots for slot in range(slots + 1)})
        labels = self._label_index.listed() if self._label_index else None
        start = _Start(self._game, self._settings, engine.walks_tree, engine.table_to_share(), labels)
        shares: dict[int, _Share] = {}
        gathering = self._workers.gathering(_play_share, start, list(pairwise(bounds)), shares.__setitem__)
        return _Round(start, count, began, self._tasks.enter_context(gathering), shares)

    def _merge(self, finished: _Round) -> None:
        engine, count = self._engine, finished.iterations
        shares = [finished.shares[number] for number in sorted(finished.shares)]
        engine.merge_shares([self._renumbered(share, finished.start) for share in shares], count)
        budget = max(self._budget, _DECISIONS_PER_SLOT * len(finished.start.table["cells"]))
        affordable = budget * count // max(sum(share.decisions for share in shares), count)
        doubling = max(engine.iterations // self._workers.slots, _FIRST_SHARES)
        self._share = max(min(8 * self._share, doubling, affordable), 1)
        self._rate = count / (time.perf_counter() - finished.began)

    def _renumbered(self, share: _Share, start: _Start) -> Arrays:
        """Each worker numbers the labels that are new to it in its own way."""
        if not (self._label_index and start.labels and share.new_labels):
            return share.overlay
        overlay = dict(share.overlay)
        kinds = ("views/keys", self._label_index.views), ("views/menu_actions", self._label_index.actions)
        for (name, numbering), known, new in zip(kinds, start.labels, share.new_labels, strict=True):
            numbers = np.concatenate([np.arange(len(known)), np.fromiter(map(numbering.number, new), np.int64)])
            overlay[name] = numbers[overlay[name].astype(np.int64)].astype(overlay[name].dtype)
        return overlay


def _prepare(game: bytes) -> None:
    """A worker builds a Python game's graph, which is no part of training."""
    unpacked(game)


def _play_share(start: _Start, first: int, stop: int) -> _Share:
    played, learner = unpacked(start.game), ALGORITHMS[start.settings.algorithm].sampled
    assert learner is not None
    index = played.label_index
    if index and start.labels:
        index.reset(*start.labels)
    engine = learner.engine(played, played.walked if start.walked else None, start.settings, 1)
    overlay, decisions = engine.play_share(start.table, first, stop)
    if not (index and start.labels):
        return _Share(overlay, decisions, None)
    (views, actions), (old_views, old_actions) = index.listed(), start.labels
    return _Share(overlay, decisions, (views[len(old_views) :], actions[len(old_actions) :]))
