"""Runs a sampled learner on one thread or many."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from regretless.core import memory
from regretless.core.arrays import Arrays, Ints, nested, spread, under
from regretless.core.checks import whole
from regretless.core.engine import Engine
from regretless.core.errors import FormatError, TooLargeError
from regretless.core.machine import Machine
from regretless.core.nodes import Nodes
from regretless.core.policy import Layout
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.core.views import Views
from regretless.sampled.counters import Counters
from regretless.sampled.learners import Learner, Options
from regretless.sampled.walker import Walker

_SMALLEST_BATCH = 64
_BATCHES_PER_DOUBLING = 32


class SampledEngine(Engine):
    """One thread updates the table after every game. Several play batches on overlays, merged in order.

    Iteration i belongs to thread i % threads and batches end at fixed iterations, so the tables do not
    depend on timing, or on where a run was stopped.
    """

    def __init__(
        self, machine: Machine, tree: Nodes | None, learner: Learner, options: Options, seed: int, threads: int
    ) -> None:
        """`tree` is the enumerated game, where it is small enough to be walked in place of the rules."""
        self.iterations, self.threads = 0, threads
        self._machine, self._tree, self._seed = machine, tree, seed
        self._learner, self._options = learner, options
        self._rule = learner.rule(machine.players, **options)
        self._bind(Counters(Views(machine.view_words)), [])

    def _bind(self, counters: Counters, overlays: list[Counters]) -> None:
        machine = self._machine
        slots = None if self._tree is None else _first_slots(self._tree, counters, machine.shared_views)
        tree = None if slots is None else self._tree
        if self.threads > 1 and not overlays:
            for _ in range(self.threads):
                overlays.append(Counters(counters.views if tree else Views(machine.view_words), counters))
                overlays[-1].refresh()
        if any((overlay.views is counters.views) != bool(tree) for overlay in overlays):
            raise FormatError("its unfinished batch does not fit this game")
        self._counters, self._overlays, self._views_are_fixed = counters, overlays, bool(tree)
        self._samplers = [
            self._rule.sampler(Walker(machine, own, self._rule.uses_stacks, tree, slots), self._seed, i, self.threads)
            for i, own in enumerate(overlays or [counters])
        ]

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
        with ThreadPoolExecutor(len(others)) as pool:
            while done < stop:
                boundary = self._batch_end(done)
                done = min(stop, boundary)
                running = [pool.submit(sampler.run_until, done) for sampler in others]
                first.run_until(done)
                for future in running:
                    future.result()
                if done == boundary:
                    for overlay in self._overlays:
                        overlay.merge_into(self._counters)
                    for overlay in self._overlays:
                        overlay.refresh()

    def _batch_end(self, done: int) -> int:
        """Batches grow with the run, so that threads are never far behind each other's learning."""
        size = (1 << done.bit_length()) // (2 * _BATCHES_PER_DOUBLING)
        size = min(max(size, _SMALLEST_BATCH), self._learner.largest_batch)
        return (done // size + 1) * size

    def _check_memory(self) -> None:
        if not self._views_are_fixed:
            check_memory(sum(table.size_in_bytes for table in [self._counters, *self._overlays]), self._counters)

    def _snapshot(self) -> tuple[Layout, Counters]:
        """The table with any unfinished batch added, on views that further training will not change."""
        machine, counters = self._machine, self._counters
        if self._overlays:
            counters = merged(counters.copy(), self._overlays)
        views = counters.views if self._overlays or self._views_are_fixed else counters.views.copy()
        return Layout(views, machine, machine.players, machine.shared_views), counters

    def strategy(self) -> Strategy:
        layout, counters = self._snapshot()
        return self._learner.strategy(layout, counters.cells, self._options)

    def table(self) -> Table:
        layout, counters = self._snapshot()
        return self._learner.table(layout, counters.cells)

    def arrays(self) -> Arrays:
        arrays = self._counters.arrays()
        for thread, overlay in enumerate(self._overlays):
            arrays |= nested(f"batch{thread}", overlay.arrays())
        return arrays | {"upcoming": np.array([sampler.upcoming for sampler in self._samplers], np.int64)}

    def restore(self, arrays: Arrays, iterations: int) -> None:
        counters, overlays = read_counters(arrays)
        upcoming = [whole("an iteration", number, iterations) for number in arrays["upcoming"].tolist()]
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


def read_counters(arrays: Arrays) -> tuple[Counters, list[Counters]]:
    """A saved table, and the overlays of its unfinished batch."""
    counters = Counters.from_arrays(arrays)
    overlays: list[Counters] = []
    while own := under(f"batch{len(overlays)}", arrays):
        overlays.append(Counters.from_arrays(own, counters))
    return counters, overlays


def merged(counters: Counters, overlays: list[Counters]) -> Counters:
    for overlay in overlays:
        overlay.merge_into(counters)
    return counters


def check_memory(used: int, counters: Counters) -> None:
    limit = memory.budget() // 2  # a strategy is a second copy
    if used > limit:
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
