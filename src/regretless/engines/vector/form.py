"""Exact values, best responses and exploitability in a vector game.

A best response is one traversal of the public tree, as in Johanson, Waugh, Bowling and Zinkevich (2011), "Accelerating
Best Response Calculation in Large Extensive Games".
"""

from functools import partial
from typing import cast

from regretless.core.alignment import StrategyLike, tables_of
from regretless.core.labels import literal
from regretless.core.strategy import Strategy, mix_over
from regretless.engines.engine import Evaluation
from regretless.engines.payoff_sizes import Scale
from regretless.engines.vector.adoption import own_average
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.kernel import Kernel
from regretless.engines.vector.labels import read_view
from regretless.engines.vector.machine import VectorMachine
from regretless.engines.vector.strategy import Average, VectorStrategy
from regretless.engines.vector.tables import VectorTable, require_memory
from regretless.support.errors import InputError

_MOST_DOUBLES = 10_000_000  # cells; a larger table for a strategy from elsewhere is float32


class VectorForm:
    """The `Form` of a vector game."""

    forgetfulness: str | None = None
    hides_nothing = False
    perfect_recall = True

    def __init__(self, game: VectorGame) -> None:
        require_memory(game, 16, 1)
        self.game = game
        self.infosets = sum(game.infosets_by_player)
        self.size = game.cells
        self.payoff_sizes, self._total = game.payoff_sizes, game.payoff_range[1]
        self.constant_sum = self._total is not None
        game.attach_matrices()

    def evaluate(self, strategy: StrategyLike) -> Evaluation:
        """Each player's expected payoff, and what they would get by a best response."""
        average = self.average(strategy)

        def measure(kernel: Kernel) -> Evaluation:
            expect = partial(_expected, kernel, average.game, average.table)
            first = expect("evaluate", 0)
            second = expect("evaluate", 1) if self._total is None else self._total - first
            unseen = average.table.empty_views(average.game) if average.partial else 0
            return Evaluation((first, second), (expect("best response", 0), expect("best response", 1)), unseen)

        return average.runner.run(measure)

    def best_value(self, strategy: StrategyLike, player: int) -> float:
        """What the player would get by a best response."""
        average = self.average(strategy)
        return average.runner.run(
            lambda kernel: _expected(kernel, average.game, average.table, "best response", player)
        )

    def in_play(self, strategy: StrategyLike) -> Scale:
        return self.payoff_sizes.widest

    def best_response(self, strategy: StrategyLike, player: int) -> tuple[Strategy, float]:
        """The strategy with the player's part replaced by a best response, and that player's expected payoff."""
        average = self.average(strategy)
        game = average.game
        require_memory(game, average.table.bits, 2)
        table = average.table.copy()
        value = average.runner.run(lambda kernel: _expected(kernel, game, table, "write best response", player))
        return VectorStrategy(Average(game, table)), value

    def average(self, strategy: StrategyLike) -> Average:
        """Any strategy, in a table of this game."""
        game = self.game
        if average := own_average(game, strategy):
            return average
        policy = strategy._policy if isinstance(strategy, Strategy) else None
        maker = policy and policy.layout.machine
        has_our_keys = bool(maker and maker._rl_traits.vector_only and game.is_same(maker._rl_traits.vector))
        bits = 64 if game.cells <= _MOST_DOUBLES and not has_our_keys else 32
        require_memory(game, bits, 1)
        table = VectorTable.zeros(game, bits)
        if policy and has_our_keys:
            cast(VectorMachine, maker).copy_policy(policy, table.cells)
            return Average(game, table, partial=True)
        tables = tables_of(strategy, 2)
        for player, rows in enumerate(tables[:1] if tables[0] is tables[1] else tables):
            for view, mix in rows.items():
                try:
                    line, board, column = read_view(game, view if isinstance(view, str) else "")
                    if line.node.mover != player and tables[0] is not tables[1]:
                        raise ValueError(view)
                except ValueError:
                    raise InputError(f"The strategy has a view {literal(view)}, which the game does not.") from None
                numbers = table.read(game, line, board)
                numbers[:, column] = mix_over(list(line.node.children), mix, view)
                table.write(game, line, board, numbers)
        return Average(game, table, partial=not isinstance(strategy, str))


def _expected(kernel: Kernel, game: VectorGame, table: VectorTable, mode: str, player: int) -> float:
    """The player's expected payoff, in one of the kernel's MODES."""
    return kernel.expected(table, mode, player) / game.deal_weight
