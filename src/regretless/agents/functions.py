"""A user's function as an agent."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from regretless.agents.agent import Agent
from regretless.core.labels import Label, canonical, literal
from regretless.core.strategy import checked_rows, likeliest, mix_over
from regretless.support.errors import InputError, KindError

Chooser: TypeAlias = Callable[[int, Any, list[Any]], Any]


class FunctionAgent(Agent):
    """It is asked at every move, and gives an action or `{action: probability}`."""

    def __init__(self, choose: Chooser, greedy: bool) -> None:
        self._choose, self._greedy = choose, greedy

    def mix(self, player: int, view: Label, actions: Sequence[Label]) -> Sequence[float]:
        answer = self._choose(player, view, list(actions))
        with suppress(KindError):  # it is no label
            if (label := canonical(answer)) in actions:
                return [float(action == label) for action in actions]
        if not isinstance(answer, Mapping):
            name = getattr(self._choose, "__name__", "The function")
            raise InputError(
                f"{name} chose {answer!r} at view {literal(view)}, but the actions there are "
                f"{', '.join(map(literal, actions))}."
            )
        shares = checked_rows({view: answer})[view]
        return mix_over(actions, likeliest(shares) if self._greedy else shares, view)
