"""What a strategy is worth in the real game: by sampling deals, or for two seats from the exact table of equities.

A strategy is [node][class]: how often that hand goes all in. It is 1 at a node that has no choice.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np

from regretless.cards.deck import CLASS_SIZES, CLASSES
from regretless.cards.heads_up import class_matchups
from regretless.games.tournament.payouts import Payouts
from regretless.games.tournament.setup import Setup
from regretless.poker.tournament.deals import TREMBLE, Dealer
from regretless.support.arrays import Flags, Floats, Ints
from regretless.support.threads import thread_pool

_LONGEST_TASK = 1024  # deals. Their sums have 32 bits
_SHARED_EVENLY = 0.2  # of the deals, so that the rarest decisions get sound ranges too
_LEAST_SHARES = [[0.1], [0.001]]  # for dealing. People fold where the solver never does, and then want the next chart
_PARTS = 8  # of the deals for a value, whatever the threads


class Sums(NamedTuple):
    """Both are [node][class]. Their ratio is a hand's gain over folding."""

    reach: Floats  # the probability that play gets to the node, and its seat has such a hand
    gain: Floats  # that times the hand's gain, which is the difference of its two counterfactual values


class Evaluator(Protocol):
    is_exact: bool

    def sums(self, strategy: Floats, deals: Ints) -> Sums:
        """From about so many new deals at each node. A node that has none may be left at 0."""

    def values(self, strategy: Floats, deals: int) -> Floats:
        """Each seat's."""


@contextmanager
def evaluating(setup: Setup, seed: int, threads: int) -> Iterator[Evaluator]:
    payouts = Payouts(setup)
    if HeadsUp.suits(payouts):
        yield HeadsUp(payouts)
    else:
        with thread_pool(threads) as pool:
            yield RealDeals([Dealer(payouts) for _ in range(threads)], pool, seed)


def action_shares(strategy: Floats) -> Floats:
    """[fold, all in][node]: the share of all hands."""
    all_in = strategy @ CLASS_SIZES / CLASS_SIZES.sum()
    return np.maximum([1 - all_in, all_in], TREMBLE)


def rough_reach(shares: Floats) -> Floats:
    """For each node, the product of the shares on the way to it: its reach, if no one's cards blocked another's."""
    levels = [np.ones(1)]
    while (stop := 2 * len(levels[-1]) - 1) < shares.shape[1]:
        levels.append((levels[-1] * shares[:, stop // 2 : stop]).ravel())
    return np.concatenate(levels)


def deals_by_node(strategy: Floats, wanted: Flags, deals: int) -> Ints:
    """Noise at a node costs about its reach over its deals. The sum of those is least if deals go as √reach."""
    weights = np.sqrt(rough_reach(np.maximum(action_shares(strategy), _LEAST_SHARES))) * wanted
    shares = (1 - _SHARED_EVENLY) * weights / (weights.sum() or 1) + _SHARED_EVENLY * wanted / (wanted.sum() or 1)
    return np.asarray(np.ceil(shares * deals).astype(np.int64))


class RealDeals:
    """Each task has a random stream of its own, so the results are the same on any number of threads."""

    is_exact = False

    def __init__(self, dealers: list[Dealer], pool: Executor, seed: int) -> None:
        self._dealers, self._pool, self._seed = dealers, pool, seed
        self._streams = 0  # used so far

    def sums(self, strategy: Floats, deals: Ints) -> Sums:
        nodes = np.flatnonzero(deals)
        parts = -(-deals[nodes] // _LONGEST_TASK)
        each = -(-deals[nodes] // parts)
        tasks = np.column_stack([nodes.repeat(parts), each.repeat(parts), self._new_streams(parts.sum())])
        by_task, taken = np.empty((len(tasks), 2, len(CLASSES))), np.zeros(1, np.int64)
        self._on_threads(lambda _, dealer: dealer.run_tasks(strategy, tasks, taken, self._seed, by_task))
        by_node = np.zeros((len(deals), 2, len(CLASSES)))
        if len(nodes):
            by_node[nodes] = np.add.reduceat(by_task, np.cumsum(parts) - parts) / (each * parts)[:, None, None]
        return Sums(by_node[:, 0], by_node[:, 1])

    def values(self, strategy: Floats, deals: int) -> Floats:
        streams, each = self._new_streams(_PARTS), -(-deals // _PARTS)
        means: dict[int, Floats] = {}

        def work(thread: int, dealer: Dealer) -> None:
            for stream in streams[thread :: len(self._dealers)]:
                means[stream] = dealer.mean_payoffs(strategy, each, self._seed, stream)

        self._on_threads(work)
        return np.asarray(np.mean([means[stream] for stream in streams], axis=0))

    def _new_streams(self, count: int) -> Ints:
        self._streams += count
        return np.arange(self._streams - count, self._streams, dtype=np.int64)

    def _on_threads(self, work: Callable[[int, Dealer], None]) -> None:
        list(self._pool.map(work, range(len(self._dealers)), self._dealers))


class HeadsUp:
    """The nodes are the small blind's, the big blind's walk, and the big blind's call."""

    is_exact = True

    @staticmethod
    def suits(payouts: Payouts) -> bool:
        """Equity is all that matters if a tie is worth half a win and half a loss, as with no field or bounty."""
        if payouts.seats > 2:
            return False
        win, tie, loss = (payouts.settle(strengths)[1] for strengths in ([2, 1], [1, 1], [1, 2]))
        return bool(np.abs(win + loss - 2 * tie).max() <= 1e-12 * np.abs([win, loss]).max())

    def __init__(self, payouts: Payouts) -> None:
        self._folded, stolen, win, loss = (payouts.settle(one)[1] for one in ([0, 1], [1, 0], [2, 1], [1, 2]))
        self._odds, equities = class_matchups()
        self._stealing = stolen - self._folded  # [seat]
        # [seat][small blind's class][big blind's]: the probability of those hands, times what a call adds to a steal.
        self._calling = self._odds * ((loss - stolen)[:, None, None] + (win - loss)[:, None, None] * equities)
        self._dealt = self._odds.sum(axis=1)

    def sums(self, strategy: Floats, deals: Ints) -> Sums:
        shoves, sums = np.maximum(strategy[0], TREMBLE), Sums(np.zeros_like(strategy), np.zeros_like(strategy))
        sums.reach[0], sums.gain[0] = self._dealt, self._shoving(strategy)[0]
        sums.reach[2], sums.gain[2] = shoves @ self._odds, shoves @ self._calling[1]
        return sums

    def values(self, strategy: Floats, deals: int) -> Floats:
        return np.asarray(self._folded + self._shoving(strategy) @ strategy[0])

    def _shoving(self, strategy: Floats) -> Floats:
        """[seat][small blind's class]: its probability, times what a shove with it adds to a fold."""
        return np.asarray(np.outer(self._stealing, self._dealt) + self._calling @ strategy[2])
