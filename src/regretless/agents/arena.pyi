from collections.abc import Sequence

from regretless.core.bot import Bot
from regretless.core.machine import Machine
from regretless.support.arrays import Floats, Ints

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
        self, machine: Machine, bots: Sequence[Bot], entrants: Sequence[int], rotate: bool, seed: int
    ) -> None: ...
    def play(self, start: int, stop: int) -> None: ...
