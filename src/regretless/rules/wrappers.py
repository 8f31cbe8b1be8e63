"""Games that are made out of another: one whose players take turns, and one whose players remember."""

import inspect
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from regretless.core.game import ALL, CHANCE, Game
from regretless.core.labels import Label, canonical
from regretless.core.traits import Traits
from regretless.support.errors import RulesError


def name_of(game: Game) -> str:
    name = getattr(game, "name", None)
    return name if isinstance(name, str) else type(game).__name__


def has_stacks(game: Game) -> bool:
    return callable(game.stack) and getattr(game.stack, "__func__", None) is not Game.stack


def offers(game: Game, method: str, arguments: int) -> bool:
    """Whether it has an optional method. One that takes other arguments is the user's own, by the same name."""
    try:
        inspect.signature(getattr(game, method)).bind(*range(arguments))
    except (AttributeError, TypeError, ValueError):
        return False
    return True


def unwrapped(game: Game) -> Game:
    """The game as its user wrote it."""
    inner = game._rl_traits.wraps
    return game if inner is None else unwrapped(inner)


def in_turns(game: Game) -> Game:
    """The game itself, unless its players can move at once."""
    return InTurns(game) if offers(game, "choices", 2) else game


class _Wrapper(Game):
    """Its states have the inner game's as `inner`."""

    def __init__(self, game: Game, name: str) -> None:
        self._game, self.name = game, name
        self.players, self.shared_views = game.players, game.shared_views
        machine = game._rl_traits.machine
        if machine.has_stacks if machine else has_stacks(game):
            self.stack = self._stack  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    def chances(self, state: Any) -> Mapping[Any, float]:
        return self._game.chances(state.inner)

    def payoffs(self, state: Any) -> Sequence[float]:
        return self._game.payoffs(state.inner)

    def _stack(self, state: Any, player: int) -> float | None:
        return self._game.stack(state.inner, player)


@dataclass(unsafe_hash=True, slots=True)
class _Choosing:
    inner: Any
    chosen: tuple[Any, ...] = ()  # where all move at once, by the first few players
    round: "_Round | None" = field(default=None, compare=False)


class _Round(NamedTuple):
    """What the rules say of one of their states, kept so that they are asked once."""

    turn: int
    menus: list[list[Any]]  # [player], where all move at once
    views: dict[int, Hashable]


class InTurns(_Wrapper):
    """Players who move at once choose one after another, each with the view that they had before any chose.

    One who has nothing to choose from sits the turn out, and `play` gets None for them.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game, name_of(game))

    @property
    def _rl_traits(self) -> Traits:
        inner = self._game._rl_traits
        keeps_history = inner.keeps_history or inner.vector_only
        return Traits(wraps=self._game, keeps_history=keeps_history, hides_chance=inner.hides_chance)

    def start(self) -> _Choosing:
        return _Choosing(self._game.start())

    def turn(self, state: _Choosing) -> int:
        turn, menus, _ = self._round(state)
        return _next_to_choose(menus, len(state.chosen)) if menus else turn

    def actions(self, state: _Choosing) -> Sequence[Hashable]:
        menus = self._round(state).menus
        return menus[self.turn(state)] if menus else self._game.actions(state.inner)

    def view(self, state: _Choosing, player: int) -> Hashable:
        views = self._round(state).views
        if player not in views:
            views[player] = self._game.view(state.inner, player)
        return views[player]

    def play(self, state: _Choosing, action: Any) -> _Choosing | None:
        if menus := self._round(state).menus:
            chosen = (*_padded(state.chosen, self.turn(state)), action)
            if _next_to_choose(menus, len(chosen)) < self.players:
                return _Choosing(state.inner, chosen, state.round)
            action = _padded(chosen, self.players)
        after = self._game.play(state.inner, action)
        return None if after is None else _Choosing(after)  # the machine explains None

    def _round(self, state: _Choosing) -> _Round:
        if state.round is None:
            turn, menus = self._game.turn(state.inner), []
            if isinstance(turn, int) and turn == ALL:
                menus = [self._choices(state.inner, player) for player in range(self.players)]
            state.round = _Round(turn, menus, {})
        return state.round

    def _choices(self, state: Any, player: int) -> list[Any]:
        given = self._game.choices(state, player)  # type: ignore[attr-defined]
        if isinstance(given, set | frozenset):  # the machine puts these in order
            return given  # type: ignore[return-value]
        try:
            return list(given)
        except TypeError:
            raise RulesError(
                f"choices() must give a sequence, not {given!r}, for player {player} in {state!r}."
            ) from None


def _next_to_choose(menus: list[list[Any]], first: int) -> int:
    """The number of players if all have chosen. If no one could, it is player 0, whose empty menu is then a slip."""
    for player in range(first, len(menus)):
        if menus[player]:
            return player
    return len(menus) if first else 0


def _padded(chosen: tuple[Any, ...], length: int) -> tuple[Any, ...]:
    return chosen + (None,) * (length - len(chosen))


class _Remembered(NamedTuple):
    inner: Any
    memories: tuple[tuple[Label, ...], ...]  # [player]: view, action, ..., view, action


class Remembering(_Wrapper):
    """A game with perfect recall. These methods define it; where its graph fits, a RecallMachine plays it instead."""

    def __init__(self, game: Game) -> None:
        is_compiled = game._rl_traits.machine is not None  # then the wrapper has its graph built by labels too
        super().__init__(InTurns(game) if is_compiled else in_turns(game), f"remembering({name_of(game)})")

    @property
    def _rl_traits(self) -> Traits:
        hides_chance = self._game._rl_traits.hides_chance
        return Traits(wraps=self._game, remembers=True, keeps_history=True, hides_chance=hides_chance)

    def start(self) -> _Remembered:
        return _Remembered(self._game.start(), ((),) * self.players)

    def turn(self, state: _Remembered) -> int:
        return self._game.turn(state.inner)

    def actions(self, state: _Remembered) -> Sequence[Hashable]:
        return self._game.actions(state.inner)

    def view(self, state: _Remembered, player: int) -> Hashable:
        return *state.memories[player], canonical(self._game.view(state.inner, player))

    def play(self, state: _Remembered, action: Any) -> _Remembered:
        player, memories = self.turn(state), list(state.memories)
        if player != CHANCE:
            memories[player] += canonical(self._game.view(state.inner, player)), canonical(action)
        return _Remembered(self._game.play(state.inner, action), tuple(memories))
