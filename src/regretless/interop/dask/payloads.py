"""Games and strategies, packed for a cluster's workers."""

import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from types import ModuleType
from typing import Any

from regretless.core.alignment import StrategyLike, strategy_of
from regretless.core.game import Game
from regretless.core.names import LabelIndex
from regretless.core.policy import Policy
from regretless.core.strategy import Strategy
from regretless.rules.played import PlayedGame
from regretless.rules.played_python import played_as
from regretless.rules.wrappers import unwrapped
from regretless.support.errors import InputError, import_extra

_latest = threading.local()  # a Python game serves one thread at a time


def packed(played: PlayedGame) -> bytes:
    """The game, with the labels that its keys stand for. A user's own module goes with it."""
    cloudpickle, game = import_extra("cloudpickle", "cluster"), played.game
    labels = played.label_index.listed() if played.label_index else ([], [])
    with ExitStack() as stack:
        if (
            module := _own_module(unwrapped(game))
        ) and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            payload: bytes = cloudpickle.dumps((game, labels, bool(played.recall), not played.adds_labels))
        except (TypeError, AttributeError, pickle.PicklingError) as error:
            raise InputError(f"{played.name} cannot go to a cluster, since it cannot be pickled: {error}.") from None
    return payload


def unpacked(payload: bytes) -> PlayedGame:
    """A worker keeps the latest, since its next task is likely to be on the same game."""
    if getattr(_latest, "payload", None) != payload:
        try:
            game, labels, is_packed, has_graph = pickle.loads(payload)
        except ImportError as error:
            raise InputError(f"A worker cannot load the game: {error}. Install that on every worker.") from None
        label_index = LabelIndex()
        label_index.reset(*labels)
        _latest.played = played_as(game, label_index, is_packed)
        _latest.played.decide_on_graph(has_graph)
        _latest.payload = payload
    played: PlayedGame = _latest.played
    return played


def packed_strategy(played: PlayedGame, strategy: StrategyLike | Callable[..., Any]) -> object:
    """One that knows the game's own keys keeps them, since going by labels is slower."""
    if callable(strategy):
        raise InputError("A function plays on this machine only. Leave the cluster out.")
    if isinstance(strategy, str):
        return strategy
    if not isinstance(strategy, Strategy):
        return strategy_of(strategy, played.players)
    policy = strategy._policy
    if policy and played.traits.compiled and policy.layout.names._numbering == played.machine._numbering:
        return replace(policy, layout=replace(policy.layout, names=LabelIndex()))
    return strategy


def unpacked_strategy(played: PlayedGame, payload: Any) -> StrategyLike:
    if isinstance(payload, Policy):
        return Strategy._of_policy(replace(payload, layout=replace(payload.layout, names=played.machine)))
    strategy: StrategyLike = payload
    return strategy


def _own_module(game: Game) -> ModuleType | None:
    name = getattr(game._rl_traits.see or type(game), "__module__", "")
    module = sys.modules.get(name)
    is_ours = name.startswith("regretless.")
    return module if not is_ours and str(getattr(module, "__file__", "")).endswith(".py") else None
