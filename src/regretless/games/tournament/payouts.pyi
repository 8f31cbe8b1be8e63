from collections.abc import Sequence

from regretless.games.tournament.setup import Setup
from regretless.support.arrays import Floats

class Icm:
    is_exact: bool
    def __init__(
        self,
        players: int,
        prizes: Sequence[float],
        field: Sequence[float],
        chips: float,
        smallest: float,
        fineness: float = 1,
    ) -> None: ...
    def of(self, stacks: Floats) -> Floats: ...

class Payouts:
    seats: int
    def __init__(self, setup: Setup) -> None: ...
    def settle(self, strengths: Sequence[int]) -> tuple[Floats, Floats]: ...
