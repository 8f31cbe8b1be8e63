"""Builds limit hold'em's buckets, and the odds between them, or reads them from the cache.

On each street, the hands with one history of buckets are split into equally likely groups by E[HS²]. This is percentile
bucketing with perfect recall: see Johanson, Burch, Valenzano and Bowling (2013), "Evaluating State-Space Abstractions
in Extensive-Form Games".
"""

import os
import threading
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property, partial

import numpy as np

from regretless.games.holdem.board_tree import subsets
from regretless.games.holdem.buckets import SCORE_LEVELS, Buckets, Scores, Survey
from regretless.games.holdem.isomorphism import canonical, permutations_keeping
from regretless.games.holdem.real_cards import any_hand
from regretless.support.arrays import Arrays, Ints
from regretless.support.cache import Shapes, cached
from regretless.support.threads import thread_pool
from regretless.support.waiting import tracked

_VERSION = 1
_STREETS = ("preflop", "flop", "turn", "river")
_BOARD_SIZES = (0, 3, 4)  # before the river
_MOST_THREADS = 8  # each has its own totals


class Abstraction:
    """`count` buckets on each street, for a deck with a bit for each card."""

    def __init__(self, deck: int, count: int) -> None:
        self._deck = deck
        self._count = count

    @cached_property
    def buckets(self) -> Buckets:
        buckets = Buckets(_scores(self._deck), self._count)
        _fill(f"buckets-{_VERSION}-{self._deck:x}-{self._count}", buckets.tables, partial(self._split_all, buckets))
        for table in buckets.tables:
            np.minimum(table, self._count - 1, out=table)  # kernels index by them, so a forged file must do no harm
        return buckets

    def wins(self) -> Ints:
        """For each two histories on the river: 2 for each deal that the first wins, and 1 for each tie."""
        shapes: Shapes = {"wins": ((self._count**4,) * 2, np.int64)}
        name = f"wins-{_VERSION}-{self._deck:x}-{self._count}"
        return cached(name, shapes, lambda: {"wins": self._survey(self.buckets, 4, "Counting showdowns")})["wins"]

    def _split_all(self, buckets: Buckets) -> None:
        """Fill in the buckets street by street, since each street's depend on the histories before it."""
        preflop = _scores(self._deck).tables[0][0, any_hand(self._deck)[0] > 0]
        buckets.tables[0][:] = equal_groups(np.bincount(preflop, minlength=SCORE_LEVELS[0])[None], self._count)
        for street in (1, 2, 3):
            counts = self._survey(buckets, street, f"Finding the {_STREETS[street]}'s buckets")
            buckets.tables[street][:] = equal_groups(counts, self._count)

    def _survey(self, buckets: Buckets, street: int, title: str) -> Ints:
        """The totals of a `Survey` over all flops."""
        surveys: dict[int, Survey] = {}  # by thread
        flops = _canonical_boards(self._deck, 3)

        def add_flop(index: int) -> None:
            if (thread := threading.get_ident()) not in surveys:
                surveys[thread] = Survey(buckets, street)
            surveys[thread].add_flop(*flops[index])

        _for_each(title, add_flop, len(flops))
        return np.asarray(sum(survey.totals for survey in surveys.values()))


def equal_groups(counts: Ints, groups: int) -> Ints:
    """For each row of counts by score, each score's group. Hands with one score go where the middle one would."""
    so_far = np.cumsum(counts, axis=1)
    return np.asarray(np.minimum(groups * (2 * so_far - counts) // np.maximum(2 * so_far[:, -1:], 1), groups - 1))


@cache
def _canonical_boards(deck: int, size: int) -> list[tuple[int, int]]:
    """Each canonical board of that many cards, in rising order, and how many real boards it stands for."""
    permutations = permutations_keeping([deck], any_hand(deck))
    return sorted(Counter(canonical(board, permutations)[0] for board in subsets(deck, size)).items())


@cache
def _scores(deck: int) -> Scores:
    """The deck's scores, with their tables filled in."""
    boards: list[Ints] = [
        np.array([board for board, _ in _canonical_boards(deck, size)], np.uint64) for size in _BOARD_SIZES
    ]
    scores = Scores(deck, permutations_keeping([deck], any_hand(deck)), boards)

    def fill_row(street: int, row: int) -> None:
        next_cards = subsets(deck & ~int(boards[street][row]), 1 if street else 3)
        scores.fill(street, row, np.fromiter(next_cards, np.uint64))

    def compute() -> None:
        for street in (2, 1, 0):
            _for_each(f"Scoring {_STREETS[street]} hands", partial(fill_row, street), len(boards[street]))

    _fill(f"scores-{_VERSION}-{deck:x}", scores.tables, compute)
    for table in scores.tables:
        np.minimum(table, SCORE_LEVELS[0] - 1, out=table)
    return scores


def _fill(name: str, tables: list[Ints], compute: Callable[[], None]) -> None:
    """Fill a table for each street from the cache, or else have compute() do it."""
    named: Arrays = dict(zip(_STREETS, tables, strict=False))

    def computed() -> Arrays:
        compute()
        return named

    found = cached(name, {key: (table.shape, table.dtype.type) for key, table in named.items()}, computed)
    for key, table in named.items():
        table[:] = found[key]


def _for_each(title: str, work: Callable[[int], None], count: int) -> None:
    """Call work(0) to work(count - 1) on several threads, with a progress bar."""
    pool = thread_pool(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        for _ in tracked(title, pool.map(work, range(count)), count):
            pass
    finally:
        pool.shutdown(cancel_futures=True)
