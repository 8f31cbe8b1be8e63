"""A compiled game behind the same methods as one written in Python."""

import random
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any

from regretless.core.game import CHANCE, Game
from regretless.core.machine import Machine
from regretless.core.traits import Traits
from regretless.rules.referee import State
from regretless.support.checks import whole_number
from regretless.support.errors import InputError, KindError


class CompiledGame(Game):
    def __init__(self, machine: Machine, name: str | None = None) -> None:
        self.machine = machine
        self.name = name or type(machine).__name__
        self.players = machine.players
        self.shared_views = machine.shared_views

    @cached_property
    def _rl_traits(self) -> Traits:
        return replace(self.machine._rl_traits, machine=self.machine)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rl_traits"}

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    def start(self) -> State:
        return State(self.machine)

    def turn(self, state: State) -> int:
        return self._own(state).turn

    def actions(self, state: State) -> list[Hashable]:
        return [] if self._own(state).turn == CHANCE else list(map(self.machine.action_label, state.moves()))

    def chances(self, state: State) -> dict[Hashable, float]:
        if self.turn(state) != CHANCE:
            return {}
        return dict(zip(self._moves(state), state.probabilities(), strict=True))

    def play(self, state: State, action: Any) -> State:
        moves = self._moves(self._own(state))
        if not isinstance(action, Hashable) or action not in moves:
            raise InputError(f"{action!r} is not legal here. The moves are {list(moves)}.")
        return State(self.machine, state, moves[action])

    def view(self, state: State, player: int) -> Hashable:
        return self.machine.view_label(self._own(state).key(self._seat(player)))

    def payoffs(self, state: State) -> tuple[float, ...]:
        return self._own(state).payoffs()

    def stack(self, state: State, player: int) -> float | None:
        return self._own(state).stack(self._seat(player)) if self.machine.has_stacks else None

    @property
    def sample_state(self) -> Callable[[State, int, random.Random], State]:
        """The optional method of that name, where the machine has it."""
        if not self.machine._resamples:
            raise AttributeError(f"{self.name} has no sample_state.")
        return lambda state, player, rng: self._own(state)._resampled(self._seat(player), rng.getrandbits(64))

    def _moves(self, state: State) -> dict[Hashable, int]:
        label = self.machine.outcome_label if state.turn == CHANCE else self.machine.action_label
        return {label(move): move for move in state.moves()}

    def _seat(self, player: object) -> int:
        return whole_number("player", player, 0, self.players - 1)

    def _own(self, state: object) -> State:
        if not isinstance(state, State) or state.machine is not self.machine:
            raise KindError(f"{state!r} is not a state of this game. Begin with game.start().")
        return state
