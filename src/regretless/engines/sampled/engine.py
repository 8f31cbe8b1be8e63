"""Runs a sampled learner on one thread or many."""

import time

import numpy as np

from regretless.core.machine import Machine
from regretless.core.policy import Layout
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.core.views import Views
from regretless.engines.engine import Engine
from regretless.engines.sampled.counters import Counters
from regretless.engines.sampled.methods import Method, learned_strategy
from regretless.engines.sampled.sampler import LearningRule, Sampler, Walker
from regretless.rules.nodes import Nodes
from regretless.support import memory
from regretless.support.arrays import LARGEST_SUM, Arrays, Ints, all_between, nested, spread, under
from regretless.support.checks import whole_number
from regretless.support.errors import FormatError, TooLargeError
from regretless.support.threads import thread_pool

_SMALLEST_BATCH = 64
_WORTH_A_THREAD = 150e-6  # seconds
_BYTES_PER_LABEL = 200  # roughly, for a short tuple or string and its place in a dict


class SampledEngine(Engine):
    """One thread updates the table after every game. Several play batches on overlays, merged in order.

    Iteration i belongs to thread i % threads and batches end at fixed iterations, so the tables do not
    depend on timing, or on where a run was stopped.
    """

    def __init__(
        self, machine: Machine, tree: Nodes | None, method: Method, rule: LearningRule, seed: int, threads: int
    ) -> None:
        """`tree` is the enumerated game, where it is small enough to be walked in place of the rules."""
        self.iterations, self.threads = 0, threads
        self._machine, self._tree, self._seed = machine, tree, seed
        self._method, self._rule = method, rule
        self._pace = 0.0  # the seconds that one thread spends for each iteration of a batch
        self._bind(Counters(Views(machine.view_words), rule.width), [])

    def _bind(self, counters: Counters, overlays: list[Counters]) -> None:
        self._counters = counters
        self._slots = None if self._tree is None else _first_slots(self._tree, counters, self._machine.shared_views)
        self.walks_tree = self._slots is not None
        if self.threads > 1 and not overlays:
            overlays = [self._new_overlay() for _ in range(self.threads)]
        if any((overlay.views is counters.views) != self.walks_tree for overlay in overlays):
            raise FormatError("its unfinished batch does not fit this game")
        self._overlays = overlays
        self._samplers = [self._sampler(own, first, self.threads) for first, own in enumerate(overlays or [counters])]

    def _new_overlay(self) -> Counters:
        base = self._counters
        overlay = Counters(base.views if self.walks_tree else Views(base.views.words), base.width, base)
        overlay.refresh()
        return overlay

    def _sampler(self, counters: Counters, first: int, stride: int) -> Sampler:
        tree = self._tree if self.walks_tree else None
        walker = Walker(self._machine, counters, self._rule.uses_stacks, tree, self._slots)
        return self._rule.sampler(walker, self._seed, first, stride)

    def advance(self, count: int) -> None:
        stop = self.iterations + count
        self._check_memory()
        try:
            if self.threads == 1:
                self._samplers[0].run_until(stop)
            else:
                self._advance_in_batches(stop)
        finally:
            self.iterations = min(stop, *(sampler.upcoming for sampler in self._samplers))

    def _advance_in_batches(self, stop: int) -> None:
        done = self.iterations
        first, *others = self._samplers
        with thread_pool(len(others)) as pool:
            while done < stop:
                boundary = self._batch_end(done)
                count, done = min(stop, boundary) - done, min(stop, boundary)
                # Waking a thread costs more than a tiny batch does, and who plays it changes nothing.
                together = count * self._pace > _WORTH_A_THREAD
                running = [pool.submit(sampler.run_until, done) for sampler in others if together]
                began = time.perf_counter()
                first.run_until(done)
                self._pace = (time.perf_counter() - began) / count
                for future in running:
                    future.result()
                for sampler in others:
                    sampler.run_until(done)
                if done == boundary:
                    self._merge_batch()

    def _merge_batch(self) -> None:
        merged(self._rule, self._counters, self._overlays)
        for overlay in self._overlays:
            overlay.refresh()

    def _check_memory(self) -> None:
        if not self.walks_tree:
            check_memory([self._counters, *self._overlays], labelled=not self._machine._has_own_keys)

    def _batch_end(self, done: int) -> int:
        """Batches grow with the run, so that threads are never far behind each other's learning."""
        size = min(max((1 << done.bit_length()) // 64, _SMALLEST_BATCH), self._method.largest_batch)
        return (done // size + 1) * size

    def start_elsewhere(self, seed: int) -> bool:
        return True  # its own seed sees to that

    def table_to_share(self) -> Arrays:
        """What other processes go on from, in play_share()."""
        self._check_memory()
        self._merge_batch()
        return self._counters.arrays()

    def play_share(self, table: Arrays, first: int, stop: int) -> tuple[Arrays, int]:
        """What these iterations add to another engine's table, and the decisions that they took."""
        self._bind(Counters.from_arrays(table, self._rule.width), [])
        overlay = self._new_overlay()
        sampler = self._sampler(overlay, first, 1)
        sampler.run_until(stop)
        return overlay.arrays(), sampler.choices

    def merge_shares(self, shares: list[Arrays], iterations: int) -> None:
        """Take in the shares that together make up the next `iterations`."""
        counters = self._counters
        merged(self._rule, counters, [Counters.from_arrays(share, counters.width, counters) for share in shares])
        if self._method.mend:
            self._method.mend(self._rule, counters)
        for overlay in self._overlays:
            overlay.refresh()
        self.iterations += iterations
        for thread, sampler in enumerate(self._samplers):
            sampler.upcoming = self.iterations + (thread - self.iterations) % self.threads

    def _snapshot(self) -> tuple[Layout, Counters]:
        """The table with any unfinished batch added, on views that further training will not change."""
        machine, counters = self._machine, self._counters
        if self._overlays:
            counters = merged(self._rule, counters.copy(), self._overlays)
        views = counters.views if self._overlays or self.walks_tree else counters.views.copy()
        return Layout(views, machine, machine.players, machine.shared_views), counters

    def strategy(self) -> Strategy:
        return learned_strategy(self._rule, *self._snapshot())

    def table(self) -> Table:
        return self._method.table(*self._snapshot())

    def arrays(self) -> Arrays:
        arrays = self._counters.arrays()
        for thread, overlay in enumerate(self._overlays):
            arrays |= nested(f"batch{thread}", overlay.arrays())
        return arrays | {"upcoming": np.array([sampler.upcoming for sampler in self._samplers], np.int64)}

    def restore(self, arrays: Arrays, iterations: int) -> None:
        counters, overlays = read_counters(arrays, self._rule)
        upcoming = [whole_number("an iteration", number, iterations) for number in arrays["upcoming"].tolist()]
        if counters.views.words != self._machine.view_words:
            raise FormatError("its views are not those of this game")
        if not len(upcoming) == (len(overlays) or 1) == self.threads:
            raise FormatError("its threads do not match its tables")
        if (
            overlays
            and self._tree
            and (self._tree.views.slots_in(counters.views, self._machine.shared_views) < 0).any()
        ):
            raise FormatError("its views are not those of this game")
        self._bind(counters, overlays)
        for sampler, iteration in zip(self._samplers, upcoming, strict=True):
            sampler.upcoming = iteration
        self.iterations = iterations


def read_counters(arrays: Arrays, rule: LearningRule) -> tuple[Counters, list[Counters]]:
    """A saved table, and the overlays of its unfinished batch."""
    counters = Counters.from_arrays(arrays, rule.width)
    overlays: list[Counters] = []
    while own := under(f"batch{len(overlays)}", arrays):
        overlays.append(Counters.from_arrays(own, rule.width, counters))
    for cells in [counters.cells, *(part for overlay in overlays for part in (overlay.cells, overlay.origins))]:
        if not (all_between(cells, -LARGEST_SUM, LARGEST_SUM) and rule.can_reach(cells)):
            raise FormatError("its counters are out of range")
    return counters, overlays


def merged(rule: LearningRule, counters: Counters, overlays: list[Counters]) -> Counters:
    """Counts add up. Regrets are averaged: each thread has already corrected the whole of a mistake, so their
    sum would overshoot, and exploitability would stall."""
    for overlay in overlays:
        overlay.merge_into(counters, 1 if rule.keeps_counts else 1 / len(overlays))
    return counters


def check_memory(tables: list[Counters], labelled: bool) -> None:
    """`tables` is a table and its overlays. With `labelled`, each view also has a label in Python."""
    counters = tables[0]
    used = sum(table.size_in_bytes for table in tables) + labelled * _BYTES_PER_LABEL * counters.views.rows
    if used > memory.budget() // 2:  # a strategy is a second copy
        raise TooLargeError(
            f"The table has grown to {counters.views.rows:,} views and {memory.format_size(used)}, past half "
            f"of the memory allowed. What it has learned can still be saved. Use a coarser view, or raise "
            f"{memory.VARIABLE}."
        )


def _first_slots(tree: Nodes, counters: Counters, shared: bool) -> Ints | None:
    """Give every view of the tree its counters. None where seats that share a view list its actions
    differently: the rules must then be played, to match the actions up or to say what is wrong."""
    counters.add_all(tree.views, shared)
    slots, firsts = tree.views.slots_in(counters.views, shared), tree.views.firsts
    first_slots = slots[firsts[:-1]]
    in_order = slots == spread(first_slots - firsts[:-1], firsts) + np.arange(len(slots))
    return first_slots if in_order.all() and (slots >= 0).all() else None
