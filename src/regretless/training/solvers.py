"""The algorithms that work on a whole game at once: on its tree, its vectors or its graph."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from regretless.core.table import Table
from regretless.core.update_rules import UpdateRule
from regretless.engines.engine import Engine
from regretless.engines.exact import ExactEngine
from regretless.engines.graph.cfr import GraphCfr
from regretless.engines.tree.cfr import ThreadedCfr, TreeCfr
from regretless.engines.tree.lp import BYTES_PER_ENTRY, linear_program
from regretless.engines.vector.counters import listed_table
from regretless.engines.vector.engine import RESOLUTION, Sampling, VectorCfr
from regretless.engines.vector.strategy import Average, VectorStrategy
from regretless.engines.vector.tables import VectorTable
from regretless.rules.builder import MAX_NODES
from regretless.rules.enumeration import bytes_per_node
from regretless.support import memory
from regretless.support.errors import FormatError, InputError, TooLargeError
from regretless.support.run_loop import DEFAULT_SECONDS
from regretless.training.facts import Facts
from regretless.training.forms import GRAPH, TREE, VECTOR, Forms
from regretless.training.implementation import Contents, Implementation, SavedTables, Settings

RuleMaker = Callable[[Settings], UpdateRule]  # it checks their options
_STEPS_FOR_A_SECOND = 100_000
_LONGEST_DEFAULT = 120.0  # seconds


def tree_bytes(facts: Facts) -> int:
    """A one-shot game has each player's payoffs twice: as given, and as the kernel reads them."""
    tree = facts.tree()
    if tree.rectangles:
        return 12 * tree.nodes + 60 * tree.infosets  # the sums both ways and their cells; the table of views
    return tree.nodes * (16 * facts.players if facts.traits.one_shot else bytes_per_node(facts.players))


def graph_bytes(facts: Facts) -> int:
    """While a compiled game's states are merged, each is kept beside its node."""
    size = facts.any_graph()
    return (1 if size.histories else 2) * size.nodes * bytes_per_node(facts.players) if size else 0


def saved_bits(settings: Settings) -> int:
    """Of the numbers in a saved run of the vector engine."""
    bits = settings.options["bits"]
    if not isinstance(bits, int) or bits not in RESOLUTION:
        raise FormatError(f"its tables cannot have {bits!r} bits")
    return bits


@dataclass(frozen=True)
class CfrOnTree(Implementation):
    rule: RuleMaker
    form = TREE

    def check(self, facts: Facts, settings: Settings) -> None:
        self.rule(settings)

    def threads(self, facts: Facts, settings: Settings) -> int:
        return settings.threads if facts.tree().rectangles else 1

    def memory(self, facts: Facts, settings: Settings) -> int:
        return tree_bytes(facts) + 5 * 8 * facts.tree().slots  # regrets, sums, current strategy, reach and values

    def start(self, forms: Forms, settings: Settings) -> Engine:
        form, rule, threads = forms.tree(), self.rule(settings), self.threads(Facts(forms), settings)
        warm_up = settings.warm_up
        engine = ThreadedCfr(form, rule, warm_up, threads) if threads > 1 else TreeCfr(form, rule, warm_up)
        if form.rectangles:
            engine.default_seconds = _seconds_for(form.size)
        return engine


@dataclass(frozen=True)
class CfrOnGraph(Implementation):
    rule: RuleMaker
    form = GRAPH

    def check(self, facts: Facts, settings: Settings) -> None:
        self.rule(settings)
        if (graph := facts.state_graph(required=True)) is None:
            raise InputError(f"The form 'graph' is for games written in plain Python, and {facts.name} is not one.")
        if graph.histories == math.inf:
            raise InputError(
                f"{facts.name} can come back to an earlier state, so {settings.algorithm} cannot pass through it. Use "
                "backward if nothing is hidden, and otherwise outcome."
            )

    def memory(self, facts: Facts, settings: Settings) -> int:
        graph = facts.state_graph()
        return graph_bytes(facts) + 4 * 8 * graph.slots if graph else 0

    def start(self, forms: Forms, settings: Settings) -> Engine:
        form = forms.state_graph(required=True)
        assert form is not None
        engine = GraphCfr(form, self.rule(settings))
        engine.default_seconds = _seconds_for(form.size)
        return engine


def _seconds_for(size: int) -> float:
    """A form that took a minute to build deserves more than ten seconds of training."""
    return min(max(DEFAULT_SECONDS, size // _STEPS_FOR_A_SECOND), _LONGEST_DEFAULT)


@dataclass(frozen=True)
class CfrOnVectors(Implementation):
    rule: RuleMaker
    bit_choices: tuple[int, ...]
    sampling: Sampling | None = None
    form = VECTOR

    def check(self, facts: Facts, settings: Settings) -> None:
        facts.require_memory_for(settings.options["bits"], self._tables(settings))

    def threads(self, facts: Facts, settings: Settings) -> int:
        return 1 if self.sampling else settings.threads

    def memory(self, facts: Facts, settings: Settings) -> int:
        return self._tables(settings) * facts.vector_bytes(settings.options["bits"])

    def _tables(self, settings: Settings) -> int:
        """Regrets and strategy sums, and for a predictive rule the current strategy."""
        return 3 if self.rule(settings).optimism else 2

    def start(self, forms: Forms, settings: Settings) -> Engine:
        rule, bits = self.rule(settings), settings.options["bits"]
        seed = settings.seed if self.sampling else 0  # it also dithers 16-bit tables, which must not depend on it
        return VectorCfr(forms.vector_game, rule, bits, settings.threads, self.sampling, seed)

    def read(self, saved: SavedTables) -> Contents:
        game, bits = saved.vector_game, saved_bits(saved.settings)
        if game is None:
            raise FormatError("its game has no vector form")
        sums = VectorTable.restored(game, bits, saved.arrays, "strategy_sums")

        def table() -> Table:
            regrets = VectorTable.restored(game, bits, saved.arrays, "regrets")
            return listed_table(game, {"regrets": regrets, "strategy_sums": sums})

        return Contents(VectorStrategy(Average(game, sums, partial=self.sampling is not None)), table)


class BackwardInduction(Implementation):
    form = GRAPH

    def check(self, facts: Facts, settings: Settings) -> None:
        if facts.open_graph(MAX_NODES) is None:
            raise InputError(
                f"backward needs a game in which player and view pin down the whole state, and whose states fit "
                f"in memory. {facts.name} is not one."
            )

    def memory(self, facts: Facts, settings: Settings) -> int:
        return graph_bytes(facts)

    def start(self, forms: Forms, settings: Settings) -> Engine:
        graph = forms.open_graph(MAX_NODES)
        assert graph is not None
        return ExactEngine(graph.layout, graph.solve)


class LinearProgram(Implementation):
    form = TREE

    def check(self, facts: Facts, settings: Settings) -> None:
        tree = facts.tree()
        if facts.players != 2 or not tree.constant_sum:
            raise InputError("lp needs a game of two players whose payoffs always add up to the same.")
        if not tree.perfect_recall:
            how = tree.forgetfulness or "This game's views leave out earlier moves."
            raise InputError(f"lp needs perfect recall. Where nothing is hidden, use backward. {how}")
        if tree.rectangles:
            raise TooLargeError(f"{facts.name} has too many histories for a linear program. Use dcfr.")
        if (needed := self.memory(facts, settings)) > memory.budget():
            raise TooLargeError(f"The linear program would need about {memory.format_size(needed)}. Use dcfr.")

    def memory(self, facts: Facts, settings: Settings) -> int:
        return facts.tree().nodes * BYTES_PER_ENTRY

    def start(self, forms: Forms, settings: Settings) -> Engine:
        return ExactEngine(forms.tree().layout, linear_program(forms.tree()))
