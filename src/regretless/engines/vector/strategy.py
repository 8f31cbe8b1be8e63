"""A strategy that stays in the engine's table. A view is worked out when it is asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from regretless.core.labels import Label
from regretless.core.strategy import Strategy, view_count
from regretless.core.view_groups import GroupedRows, ViewGroup
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.labels import Line, read_view
from regretless.engines.vector.listing import decisions_of, view_groups
from regretless.engines.vector.locks import NodeLock
from regretless.engines.vector.runner import KernelRunner
from regretless.engines.vector.tables import VectorTable
from regretless.support.arrays import Floats

EVALUATE, BEST_RESPONSE = "evaluate", "best response"  # the kernel's modes that leave a table as it is


@dataclass(frozen=True, eq=False)
class Average:
    """Actions are played in proportion to `table`, which no one changes any more."""

    game: VectorGame
    table: VectorTable
    partial: bool = False  # views with nothing in the table were never seen, rather than never played to
    engines_runner: KernelRunner | None = field(default=None, repr=False)  # to share, rather than make another
    threads: int = 1  # of a runner of its own

    @cached_property
    def runner(self) -> KernelRunner:
        self.game.attach_matrices()
        return self.engines_runner or KernelRunner(self.game, self.table.bits, self.threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return Average, (self.game, self.table, self.partial)

    def values(
        self, player: int, line: int, board: int, reach: Floats, mode: str = EVALUATE, is_shared: bool = False
    ) -> Floats:
        """Each of the player's hands' counterfactual value in a public state, given the opponent's reach there.

        From there on the player follows the strategy, or in the mode "best response" does what wins most. With
        `is_shared`, all the runner's threads work on it.
        """
        scale = reach.max(initial=0) or 1  # a long line's reach may be too small for float32
        reach = reach / scale
        run = self.runner.run if is_shared else self.runner.run_alone
        return scale * run(lambda kernel: kernel.values(self.table, mode, player, line, board, reach))

    def mixes(self, line: Line, board: int) -> Floats:
        """[action][hand]: the probabilities at a decision, with any lock applied. All zeros play uniformly."""
        weights = self.table.read(self.game, line, board)
        if (lock := self.lock(line, board)) is not None:
            weights = lock.laid_over(weights)
        weights += weights.sum(axis=0) <= 0
        return np.asarray(weights / weights.sum(axis=0))

    def lock(self, line: Line, board: int) -> NodeLock | None:
        """That of a decision, as in `VectorGame.locks`."""
        if self.game.locks and line.node.own_rows:
            return self.game.locks.get(self.game.flat.cells(line.number, board)[0])
        return None


class VectorRows(GroupedRows):
    """One player's part. Any spelling of a view finds it, though of isomorphic views only one is listed."""

    def __init__(self, average: Average, player: int) -> None:
        self._average = average
        self._player = player

    def __getitem__(self, view: Label) -> dict[Label, float]:
        try:
            line, board, column = read_view(self._average.game, view if isinstance(view, str) else "")
        except ValueError:
            raise KeyError(view) from None
        if line.node.mover != self._player:
            raise KeyError(view)
        return dict(zip(line.node.children, self._average.mixes(line, board)[:, column].tolist(), strict=True))

    def __iter__(self) -> Iterator[Label]:
        return chain.from_iterable(decision.views for decision in decisions_of(self._average.game, self._player))

    def groups(self) -> Iterator[ViewGroup]:
        return view_groups(self._average.game, self._average.table, self._player)

    def __len__(self) -> int:
        return self._average.game.infosets_by_player[self._player]


class VectorStrategy(Strategy):
    """The public events say whose turn it is, so the players have no view in common."""

    _views_are_apart = True

    def __init__(self, average: Average) -> None:
        self._average = average
        self._tables = VectorRows(average, 0), VectorRows(average, 1)

    def greedy(self) -> Strategy:
        game = self._average.game
        return VectorStrategy(Average(game, self._average.table.greedy(game)))

    def __iter__(self) -> Iterator[Label]:
        return chain(*self._tables)

    def __len__(self) -> int:
        return view_count(self)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, VectorStrategy) and self._average.game.is_same(other._average.game):
            ours, theirs = (strategy._average.table.arrays("").values() for strategy in (self, other))
            if all(map(np.array_equal, ours, theirs)):
                return True
        if not isinstance(other, Strategy):
            return isinstance(other, Mapping) and _agree(self, other)
        return other.players == 2 and all(map(_agree, self._tables, other._tables))

    def __reduce__(self) -> tuple[Any, ...]:
        return VectorStrategy, (self._average,)


def average_of(strategy: object) -> Average | None:
    """The table of a strategy that the vector engine made."""
    return strategy._average if isinstance(strategy, VectorStrategy) else None


def _agree(ours: Mapping[Any, Any], theirs: Mapping[Any, Any]) -> bool:
    """Unlike ==, this stops at the first difference and copies nothing."""
    return len(ours) == len(theirs) and all(theirs.get(view) == ours[view] for view in ours)
