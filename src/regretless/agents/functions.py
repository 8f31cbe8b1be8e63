"""A user's function or object as an agent."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Protocol, TypeAlias

import numpy as np

from regretless.agents.agent import Agent
from regretless.core.bot import Bot, LabelBot, StateBot
from regretless.core.game import Game
from regretless.core.labels import Label, canonical, literal
from regretless.core.strategy import Strategy, checked_rows, likeliest, mix_over
from regretless.rules.played import PlayedGame
from regretless.rules.remembering import view_as_given
from regretless.rules.wrappers import accepts
from regretless.support.errors import Error, InputError, KindError

_ACTIONS_SHOWN = 20
_WHOLE_MEMORY = (
    "With rl.remembering (--remember), a bot's view is the player's whole memory: (view, action, view, ...). "
    "A bot that was written for the plain game needs view[-1]."
)


class HasChoose(Protocol):
    def choose(self, player: int, view: Any, actions: list[Any], /) -> Any: ...


Chooser: TypeAlias = Callable[[int, Any, list[Any]], Any] | HasChoose


def is_chooser(candidate: object) -> bool:
    """A Strategy has a `choose` too, but is better looked up. NumPy's is something else."""
    has_its_own = isinstance(candidate, Strategy | np.ndarray | np.generic)
    return not has_its_own and callable(getattr(candidate, "choose", candidate))


class ByPresentView:
    """A bot of the plain game, in a remembering one."""

    def __init__(self, chooser: Any) -> None:
        self.__wrapped__, self.__name__ = chooser, _name_of(chooser)
        self.new_game = getattr(chooser, "new_game", None)

    def choose(self, player: int, memory: Any, actions: list[Any]) -> Any:
        return getattr(self.__wrapped__, "choose", self.__wrapped__)(player, memory[-1], actions)


def _name_of(chooser: Any) -> str:
    name = getattr(getattr(chooser, "func", chooser), "__name__", None) or type(chooser).__name__
    return str(name).removeprefix("_regretless_game_")


def _by_its_table(probabilities: Callable[..., list[float]], player: int, view: Any, actions: list[Any]) -> Any:
    return dict(zip(map(canonical, actions), probabilities(player, view, actions), strict=True))


class FunctionAgent(Agent):
    """It is asked at every move, with the game's own objects, and gives an action or `{action: probability}`.

    An environment has no `played` game, and only labels.
    """

    counts_unseen = False

    def __init__(self, played: PlayedGame | None, chooser: Any, greedy: bool) -> None:
        self.name, self._played, self._greedy = _name_of(chooser), played, greedy
        if isinstance(chooser, type) and not accepts(getattr(chooser, "choose", None), 3):
            raise KindError(f"Pass an instance of the bot, {self.name}(), rather than its class.")
        if not accepts(getattr(chooser, "choose", chooser), 3):
            raise KindError(f"The bot {self.name} must take three arguments: the player, their view and the actions.")
        remembers = getattr(chooser, "REMEMBERS", None)  # an exported bot says
        if remembers and played and played.traits.remembers:
            chooser = ByPresentView(chooser)
        elif remembers is False and hasattr(chooser, "probabilities"):
            chooser = partial(_by_its_table, chooser.probabilities)
        self._sees_memories = bool(played and played.traits.remembers) and not isinstance(chooser, ByPresentView)
        self._choose, self._new_game = getattr(chooser, "choose", chooser), getattr(chooser, "new_game", None)
        self.has_memory = callable(self._new_game)
        if self.has_memory:
            self.why_unmeasurable = f"The bot {self.name} has a new_game(), so its moves may depend on what it recalls."

    @cached_property
    def reads_states(self) -> bool:  # type: ignore[override]
        """A graph is quicker to play on than the rules, but is not worth building for a bot that is in Python too."""
        played = self._played
        return played is not None and not (played.traits.compiled or played.findings.graph_machine)

    def begin(self, seed: int) -> None:
        if callable(self._new_game):
            self._new_game()

    def mix(self, player: int, view: Label, actions: Sequence[Label]) -> Sequence[float]:
        seen, offered = self._played.as_given(player, view, actions) if self._played else (view, actions)
        return self._ask(player, seen, offered)

    def mix_at(self, game: Game, state: Any, actions: Sequence[Any]) -> Sequence[float]:
        player = game.turn(state)
        return self._ask(player, view_as_given(game, state, player), actions)

    def bot(self) -> Bot:
        begin = self.begin if self.has_memory else None
        if self._played and self.reads_states:
            return StateBot(self.asked_on(self._played), begin)
        return LabelBot(self.mix, begin)

    def _ask(self, player: int, view: Any, actions: Sequence[Any]) -> Sequence[float]:
        try:
            answer = self._choose(player, view, list(actions))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if self._sees_memories:  # as add_note does, which Python 3.10 lacks
                vars(error).setdefault("__notes__", []).append(_WHOLE_MEMORY)
            raise
        shares = [float(action is answer) for action in actions]
        if 1 not in shares:
            labels = list(map(canonical, actions))
            with suppress(KindError):  # it is no label
                label = canonical(answer)
                shares = [float(action == label) for action in labels]
            if 1 not in shares:
                return self._probabilities(answer, player, canonical(view), labels)
        return shares

    def _probabilities(self, answer: Any, player: int, view: Label, actions: list[Label]) -> Sequence[float]:
        who = f"The bot {self.name}, as player {player},"
        if not isinstance(answer, Mapping):
            listed = ", ".join(map(literal, actions[:_ACTIONS_SHOWN])) + ", …" * (len(actions) > _ACTIONS_SHOWN)
            raise InputError(f"{who} chose {answer!r} at view {literal(view)}, but the actions there are {listed}.")
        try:
            shares = checked_rows({view: answer})[view]
            return mix_over(actions, likeliest(shares) if self._greedy else shares, view)
        except Error as error:
            where = "" if isinstance(error, InputError) else f" at view {literal(view)}"
            raise InputError(f"{who} gave bad probabilities{where}. {error}") from None
