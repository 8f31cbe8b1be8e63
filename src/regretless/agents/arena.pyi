from collections.abc import Callable, Container, Sequence

from regretless.core.bot import Bot
from regretless.core.labels import Label
from regretless.core.machine import Machine
from regretless.support.arrays import Floats, Ints

class Census:
    def __init__(self, players: int) -> None: ...
    @property
    def sums(self) -> Floats: ...
    def uses(self) -> list[tuple[int, int]]: ...

class Probe:
    meetings: int
    player: int
    view: Label
    def __init__(
        self,
        machine: Machine,
        bot: Bot,
        player: int | None,
        views: Container[Label],
        report: Callable[[bytes, dict[Label, float], dict[Label, float]], object],
    ) -> None: ...
    def play(self, start: int, stop: int) -> None: ...

class Arena:
    games: Ints
    means: Floats
    squares: Floats
    lowest: Floats
    highest: Floats
    extremes: Floats
    decisions: Ints
    unseen: Ints
    def __init__(
        self,
        machine: Machine,
        bots: Sequence[Bot],
        entrants: Sequence[int],
        rotate: bool,
        seed: int,
        census: Census | None = None,
    ) -> None: ...
    def play(self, start: int, stop: int) -> None: ...
