"""Games and strategies, packed for a cluster's workers."""

import pickle
import sys
import threading
from contextlib import ExitStack
from dataclasses import replace
from types import ModuleType
from typing import Any

from regretless.core.alignment import StrategyLike, strategy_of
from regretless.core.names import LabelIndex
from regretless.core.policy import Policy
from regretless.core.strategy import Strategy
from regretless.rules.played import PlayedGame
from regretless.rules.played_python import played_as
from regretless.rules.wrappers import unwrapped
from regretless.support.errors import InputError, import_extra

_latest = threading.local()  # a Python game serves one thread at a time


def packed(played: PlayedGame) -> bytes:
    """The game, with the labels that its keys stand for."""
    labels = played.label_index.listed() if played.label_index else ([], [])
    own = unwrapped(played.game)
    contents = played.game, labels, bool(played.recall), not played.adds_labels
    return _pickled(contents, own._rl_traits.see or type(own), played.name)


def packed_bot(bot: Any) -> bytes:
    return _pickled(bot, getattr(bot, "__wrapped__", bot), "A bot")


def unpacked_bot(payload: bytes) -> Any:
    return _unpickled(payload, "a bot")


def _pickled(contents: object, written: object, name: str) -> bytes:
    """The user's own module goes with it: the one that `written` is from."""
    cloudpickle = import_extra("cloudpickle", "cluster")
    with ExitStack() as stack:
        if (module := _own_module(written)) and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            payload: bytes = cloudpickle.dumps(contents)
        except (TypeError, AttributeError, pickle.PicklingError) as error:
            raise InputError(f"{name} cannot go to a cluster, since it cannot be pickled: {error}.") from None
    return payload


def _unpickled(payload: bytes, name: str) -> Any:
    try:
        return pickle.loads(payload)
    except ImportError as error:
        raise InputError(f"A worker cannot load {name}: {error}. Install that on every worker.") from None


def unpacked(payload: bytes) -> PlayedGame:
    """A worker keeps the latest, since its next task is likely to be on the same game."""
    if getattr(_latest, "payload", None) != payload:
        game, labels, is_packed, has_graph = _unpickled(payload, "the game")
        label_index = LabelIndex()
        label_index.reset(*labels)
        _latest.played = played_as(game, label_index, is_packed)
        _latest.played.decide_on_graph(has_graph)
        _latest.payload = payload
    played: PlayedGame = _latest.played
    return played


def packed_strategy(played: PlayedGame, strategy: StrategyLike) -> object:
    """One that knows the game's own keys keeps them, since going by labels is slower."""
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


def _own_module(written: object) -> ModuleType | None:
    name = written.__name__ if isinstance(written, ModuleType) else getattr(written, "__module__", "")
    module = sys.modules.get(name)
    is_ours = name.startswith("regretless.")
    return module if not is_ours and str(getattr(module, "__file__", "")).endswith(".py") else None
