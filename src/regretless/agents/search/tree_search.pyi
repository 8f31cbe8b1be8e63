import random
from collections.abc import Callable, Sequence
from typing import Any

from regretless.core.bot import Bot
from regretless.core.game import Game
from regretless.core.labels import Label
from regretless.core.machine import Machine

class World:
    def usual_payoffs(self, start: Any, games: int, moves: int) -> list[list[float]]: ...

class CompiledWorld(World):
    def __init__(self, rules: Machine, resamples: bool, bot: Bot | None, bots_rules: Machine) -> None: ...

class PythonWorld(World):
    def __init__(
        self,
        game: Game,
        sample_state: Callable[[Any, int, random.Random], Any],
        policy: Callable[[Game, Any, Sequence[Any]], Sequence[float] | None] | None,
    ) -> None: ...

class TreeSearch:
    simulations: int
    is_solved: bool
    def __init__(
        self, world: World, responds: bool, is_open: bool, most: float, deviations: Sequence[float]
    ) -> None: ...
    def begin(self, state: Any, searcher: int, seed: int) -> None: ...
    def simulate(self, count: int) -> None: ...
    def mean_payoffs(self) -> dict[Label, float]: ...
    def best(self) -> Label: ...
