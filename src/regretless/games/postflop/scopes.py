"""Options that may differ by street, player and level of raise: `2.5x; river: 50%; ip 2nd: a`."""

import re
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, TypeVar

from regretless.cards.deck import plain_text
from regretless.support.errors import InputError

STREETS = ("flop", "turn", "river")
PLAYERS = ("oop", "ip")
MOST_RAISES = 30  # on one street
_WORD = re.compile(r"[^\s_.,-]+")
_RERAISE = re.compile(r"re[\s_-]?raises?")
_LEVEL = re.compile(r"(?:([1-9]\d?)(?:st|nd|rd|th)|(first|second|third|fourth|fifth))(\+?)")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_BY_LEVEL = ("raises", "add_all_in", "force_all_in")
_RAISED = "raised"
_EXAMPLES = {
    "raises": "3x; river: 50%; ip 2nd: 2.2x; 3rd+: a",
    "max_raises": "3; turn: 2; ip river: 1",
    "add_all_in": "1.5; river: 3; ip 2nd+: 5",
    "force_all_in": "0.2; flop: 0; ip 2nd+: 0.5",
}

Value = TypeVar("Value")


class Scope(NamedTuple):
    """None stands for any."""

    street: str | None
    player: str | None
    levels: range | None  # a street's first raise is 1
    raised: bool = False  # only once there has been a raise, on this street or an earlier one

    def covers(self, street: str, player: int, level: int, raised: bool) -> bool:
        has_betting = (self.levels is None or level in self.levels) and (raised or not self.raised)
        return has_betting and self.street in (None, street) and self.player in (None, PLAYERS[player])

    def narrowness(self) -> tuple[int, ...]:
        """A level beats `raised`, that a street, and a street a player. Then the fewest levels win."""
        return bool(self.levels), self.raised, bool(self.street), bool(self.player), -len(self.levels or ())


class Scoped(Generic[Value]):
    """An option's value in each of its scopes. `read` makes a value from its text."""

    def __init__(self, name: str, text: str, read: Callable[[str], Value]) -> None:
        self._name = name
        values: dict[Scope, Value] = {}
        for part in plain_text(text).lower().replace("\n", ";").split(";"):
            words, _, value = part.rpartition(":")
            if (scope := self._scope(words)) in values and part.strip():
                raise InputError(self._given_twice(words.strip() or "all streets"))
            if part.strip() or not text.strip():
                values[scope] = read(value)
        self.by_scope = dict(sorted(values.items(), key=lambda item: item[0].narrowness(), reverse=True))

    def on(self, street: str, player: int, level: int = 0, raised: bool = False) -> Value | None:
        """That of the narrowest scope that covers them, if any does. `level` is 0 for a bet, and 1 for its raise."""
        place = street, player, level, raised
        return next((value for scope, value in self.by_scope.items() if scope.covers(*place)), None)

    def _given_twice(self, scope: str) -> str:
        return f"{self._name} has two values for {scope}."

    def _scope(self, text: str) -> Scope:
        words = _WORD.findall(_RERAISE.sub("2nd+", text))
        streets, players = ([word for word in words if word in known] for known in (STREETS, PLAYERS))
        levels = [found for word in words if (found := _levels(word))]
        if levels and "raise" in words:  # as in "second raise"
            words.remove("raise")
        if levels and self._name not in _BY_LEVEL:
            raise InputError(f"In {self._name}, {text.strip()!r} is a level of raise, which only {_LISTED} take.")
        parts = streets, players, levels, [word for word in words if word == _RAISED]
        if max(map(len, parts)) > 1 or sum(map(len, parts)) < len(words):
            kinds = "a street, a player, a level" if self._name in _BY_LEVEL else "a street, a player"
            raise InputError(
                f"In {self._name}, {text.strip()!r} is not {kinds} or one of each. Write, for example, "
                f"{_EXAMPLES.get(self._name, '33%; turn: 66%; ip river: 50%, a')!r}."
            )
        return Scope(next(iter(streets), None), next(iter(players), None), next(iter(levels), None), _RAISED in words)


_LISTED = f"{', '.join(_BY_LEVEL[:-1])} and {_BY_LEVEL[-1]}"


def _levels(word: str) -> range | None:
    """`2nd` or `second` is that raise alone, and `2nd+` takes in the later ones too."""
    if not (found := _LEVEL.fullmatch(word)):
        return None
    level = int(found[1]) if found[1] else _ORDINALS.index(found[2]) + 1
    return range(level, MOST_RAISES + 2 if found[3] else level + 1) if level <= MOST_RAISES else None


def scoped_text(value: object, write: Callable[[object], str], scope: str = "") -> str:
    """A value, or a mapping from scopes to values, in the one form that `Scoped` reads."""
    if isinstance(value, Mapping):
        scoped = {f"{scope} {key}" if key != "default" else scope: inner for key, inner in value.items()}
        return "; ".join(scoped_text(inner, write, key.strip()) for key, inner in scoped.items())
    return (f"{scope}: " if scope else "") + write(value)
