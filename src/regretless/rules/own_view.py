"""A compiled game, seen through a view that a user wrote in Python."""

import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from regretless.core.game import Game
from regretless.core.traits import Traits
from regretless.rules.compiled import CompiledGame
from regretless.rules.referee import State


class OwnViewGame(Game):
    """`see` is given only what the player knows, so no view can cheat."""

    def __init__(self, rules: CompiledGame, see: Callable[[Any], Hashable], name: str) -> None:
        self.rules, self.see, self.name = rules, see, name
        self.players, self.shared_views = rules.players, rules.shared_views

    @property
    def _rl_traits(self) -> Traits:
        return replace(self.rules._rl_traits, see=self.see)

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    def view(self, state: State, player: int) -> Hashable:
        return self.see(self.rules._own(state).situation(self.rules._seat(player)))

    def sample_state(self, state: State, player: int, rng: random.Random) -> State:
        return self.rules.sample_state(state, player, rng)

    def start(self) -> State:
        return self.rules.start()

    def turn(self, state: State) -> int:
        return self.rules.turn(state)

    def actions(self, state: State) -> Sequence[Hashable]:
        return self.rules.actions(state)

    def chances(self, state: State) -> Mapping[Any, float]:
        return self.rules.chances(state)

    def play(self, state: State, action: Any) -> State:
        return self.rules.play(state, action)

    def payoffs(self, state: State) -> Sequence[float]:
        return self.rules.payoffs(state)

    def stack(self, state: State, player: int) -> float | None:
        return self.rules.stack(state, player)
