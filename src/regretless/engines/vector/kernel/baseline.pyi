from typing import Any

from regretless.engines.vector.chance_sampler import ChanceSampler
from regretless.engines.vector.flat_game import FlatGame
from regretless.engines.vector.locks import NodeLock
from regretless.engines.vector.sizing import TraversalSizes
from regretless.engines.vector.streets import Groups
from regretless.engines.vector.tables import VectorTable
from regretless.support.arrays import Floats

class Kernel:
    def __init__(
        self,
        flat: FlatGame,
        sizes: TraversalSizes,
        priors: tuple[Floats, Floats],
        groups: Groups | None,
        locks: dict[int, NodeLock],
        threads: int,
    ) -> None: ...
    def train(
        self,
        rule: dict[str, Any],
        earlier_rule: dict[str, Any],
        regrets: VectorTable,
        sums: VectorTable,
        current: VectorTable,
        start: int,
        stop: int,
        epoch_start: float,
        weight: float,
        sampler: ChanceSampler | None,
        seed: int,
    ) -> None: ...
    def expected(self, sums: VectorTable, mode: str, player: int) -> float: ...
    def values(self, sums: VectorTable, mode: str, player: int, line: int, board: int, reach: Floats, /) -> Floats: ...
    def assist(self, thread: int, dismissals: int) -> None: ...
    def dismiss(self) -> None: ...

def runs_avx2() -> bool: ...
