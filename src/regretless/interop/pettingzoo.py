"""Plays PettingZoo's turn-based environments, through reset and step alone."""

import difflib
import re
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from regretless.games.spec import parse_spec
from regretless.games.user import import_place
from regretless.support.errors import InputError, MissingExtraError, import_extra, what_is_missing

PREFIX = "pettingzoo:"
ViewFunction = Callable[[Any], Hashable]
Chooser = Callable[[int, Hashable, list[int]], int]
_READABLE_SIZE = 32  # a larger array is kept as bytes
_LONGEST_GAME = 1_000_000


class Environment:
    """Seats are numbered in the order of `possible_agents`."""

    def __init__(self, env: Any, view: ViewFunction | None = None) -> None:
        self.env = _named(env.removeprefix(PREFIX)) if isinstance(env, str) else env
        if not hasattr(self.env, "agent_iter"):
            raise InputError(
                f"{env!r} is not a turn-based (AEC) environment. pettingzoo.make('aec', NAME) makes one, and "
                "pettingzoo.utils.parallel_to_aec converts a parallel one."
            )
        self._view = view
        self.name = PREFIX + str(getattr(self.env, "metadata", {}).get("name", type(self.env).__name__))
        self._seats = {agent: seat for seat, agent in enumerate(getattr(self.env, "possible_agents", None) or ())}
        self.players = len(self._seats)
        if not self.players:
            raise InputError(f"{self.name} needs possible_agents, a list of all its agents, to give each one a seat.")
        discrete = import_extra("gymnasium.spaces", "pettingzoo").Discrete
        self._actions = {}
        for agent in self._seats:
            if not isinstance(space := self.env.action_space(agent), discrete):
                raise InputError(f"Actions must be Discrete, but {agent}'s are {space}.")
            self._actions[agent] = np.arange(space.start, space.start + space.n)

    def play(self, choose: Chooser, seed: int) -> list[float]:
        """One game. Gives each seat's total reward."""
        totals = [0.0] * self.players
        self.env.reset(seed=seed)
        for agent in self.env.agent_iter(_LONGEST_GAME):
            if agent not in self._seats:
                raise InputError(f"{self.name} gave a turn to {agent!r}, who is not among its possible_agents.")
            observation, reward, terminated, truncated, info = self.env.last()
            totals[self._seats[agent]] += float(reward)  # all that has accrued since the agent's last turn
            if terminated or truncated:
                self.env.step(None)
                continue
            in_observation = isinstance(observation, Mapping) and "action_mask" in observation
            mask = observation["action_mask"] if in_observation else (info or {}).get("action_mask")
            actions = (self._actions[agent] if mask is None else self._actions[agent][np.flatnonzero(mask)]).tolist()
            if self._view:
                view = self._view(observation)
            else:  # a view must settle which actions are legal
                view = _frozen(observation if in_observation or mask is None else (observation, mask))
            self.env.step(choose(self._seats[agent], view, actions))
        if self.env.agents:
            raise InputError(f"A game of {self.name} was still going after {_LONGEST_GAME:,} steps.")
        return totals


def _frozen(observation: Any) -> Hashable:
    if isinstance(observation, Mapping):
        return tuple(_frozen(observation[key]) for key in sorted(observation))
    if isinstance(observation, tuple | list):
        return tuple(map(_frozen, observation))
    if not isinstance(observation, np.ndarray):
        return observation  # type: ignore[no-any-return]
    if observation.ndim == 0:
        return observation.item()  # type: ignore[no-any-return]
    return tuple(observation.ravel().tolist()) if observation.size <= _READABLE_SIZE else observation.tobytes()


def _named(spec: str) -> Any:
    """From a name in PettingZoo's registry, or from any module or file that has env()."""
    name, values, options = parse_spec(spec)
    registered = _registered(name)
    try:
        return (registered.make if registered else _own_maker(name))(*values, **options)
    except ImportError as error:
        family = registered and registered.namespace
        is_built_in = family and str(registered.entry_point).startswith("pettingzoo.")
        advice = f' Run: pip install "pettingzoo[{family}]"' if is_built_in else ""
        raise MissingExtraError(f"{name} needs {what_is_missing(error)}.{advice}") from error
    except TypeError as error:
        if not (values or options):
            raise
        raise InputError(f"The options do not fit {name}: {error}.") from None


def _registry() -> Any:
    return import_extra("pettingzoo.env_registry.registration", "pettingzoo")


def _registered(name: str) -> Any:
    """Its `EnvSpec`, or None. A classic game that has its version, as `tictactoe_v3` does, needs no `classic/`."""
    registry = _registry()
    refusal = import_extra("pettingzoo.env_registry.exceptions", "pettingzoo").PettingZooRegistryError
    for candidate in (name, f"classic/{name}") if re.search(r"[-_]v\d+$", name) else (name,):
        with suppress(refusal):
            return registry.spec("aec", candidate)
    return None


def _own_maker(place: str) -> Any:
    try:
        module = import_place(place)
    except InputError as error:
        if place.endswith(".py"):
            raise
        raise InputError(f"There is no module or registered environment {place!r}.{_hint(place)}") from error
    if not hasattr(module, "env"):
        raise InputError(f"{place} has no function env().")
    return module.env


def _hint(name: str) -> str:
    """Names are compared without their family, since `classic/` alone would make any two look alike."""
    name = name.rpartition("/")[2]
    known = {full.rpartition("/")[2]: full for full in _registry().aec_registry}
    close = difflib.get_close_matches(name, known, n=1)
    return f" Did you mean {known[close[0]]!r}?" if close else ""
