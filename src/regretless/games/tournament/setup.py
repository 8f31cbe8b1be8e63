"""A hand's stacks, forced bets and prizes, once they are checked and counted in big blinds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar

from regretless.games.tournament.amounts import (
    LARGEST,
    MOST_PLAYERS,
    MOST_PRIZES,
    checked_prizes,
    checked_stacks,
    cut_prizes,
    listed,
)
from regretless.support.checks import between, flag, positive
from regretless.support.errors import InputError, TooLargeError

MOST_SEATS = 9
DEEPEST = 1e6  # big blinds
OPTIONS: dict[str, Any] = {
    "stacks": (10, 10, 10),
    "prizes": None,
    "ante": 0,
    "big_blind_ante": 0,
    "field": (),
    "bounties": None,
    "progressive": False,
    "blinds": (0.5, 1),
}
_LISTS = {"prizes": MOST_PRIZES} | dict.fromkeys(["stacks", "field", "bounties", "blinds"], MOST_PLAYERS)
_DECIMALS = 9  # so that amounts that are meant to be equal are, and no one survives on a rounding error


@dataclass(frozen=True)
class Setup:
    """Seats are in order of action, so the big blind is last."""

    stacks: tuple[float, ...]  # before anything is posted
    prizes: tuple[float, ...]  # none, when chips are all that count
    field: tuple[float, ...]
    small_blind: float
    ante: float
    big_blind_ante: float
    bounties: tuple[float, ...]  # [seat]: paid at once for knocking it out
    bounty_pool: float  # all that is yet to be paid in bounties, in a tournament for prizes
    notes: tuple[str, ...]
    big_blind: float = 1

    least_amount: ClassVar[float] = 10**-_DECIMALS / MOST_SEATS  # that a seat can be left with

    @property
    def seats(self) -> int:
        return len(self.stacks)

    @cached_property
    def chips_in_play(self) -> float:
        return sum(self.stacks) + sum(self.field)

    @cached_property
    def money_in_play(self) -> float:
        return sum(self.prizes) + self.bounty_pool

    @cached_property
    def dead_ante(self) -> float:
        """The big-blind ante, which goes to the main pot whole. A short stack posts its blind first."""
        return _rounded(min(self.big_blind_ante, max(self.stacks[-1] - self.big_blind, 0)))

    @cached_property
    def stakes(self) -> tuple[float, ...]:
        """What each seat has in the pots when it is all in."""
        return (*self.stacks[:-1], _rounded(self.stacks[-1] - self.dead_ante))

    @cached_property
    def posted(self) -> tuple[float, ...]:
        """What each seat has in the pots when it folds: its ante and its blind."""
        blinds = (*[0.0] * (self.seats - 2), self.small_blind, self.big_blind)
        return tuple(min(_rounded(self.ante + blind), stake) for blind, stake in zip(blinds, self.stakes, strict=True))

    @cached_property
    def blinded_in(self) -> frozenset[int]:
        """The seats that are all in from posting."""
        return frozenset(seat for seat in range(self.seats) if self.posted[seat] == self.stakes[seat])

    def unposted(self) -> "Setup":
        """With no blinds or antes, so that a hand in which no one calls leaves every stack as it is."""
        return replace(self, small_blind=0, big_blind=0, ante=0, big_blind_ante=0)


def plain_options(options: dict[str, Any]) -> dict[str, Any]:
    """Any iterable becomes a list."""
    lists = {name: value for name, value in options.items() if isinstance(value, Iterable) and name in _LISTS}
    return options | {name: listed(name, value, _LISTS[name]) for name, value in lists.items()}


def checked_setup(
    stacks: Any, prizes: Any, ante: Any, big_blind_ante: Any, field: Any, bounties: Any, progressive: Any, blinds: Any
) -> Setup:
    """From the game's options, whose amounts of chips are in the unit of `blinds`."""
    small_blind, unit = _checked_blinds(blinds)
    stacks, field = checked_stacks(stacks), checked_stacks(field, "stacks in the field")
    if not 2 <= len(stacks) <= MOST_SEATS:
        advice = " Stacks at other tables go in the field." * (len(stacks) > MOST_SEATS)
        raise InputError(f"A table has 2 to {MOST_SEATS} seats, not {len(stacks)}.{advice}")
    if (players := len(stacks) + len(field)) > MOST_PLAYERS:
        raise TooLargeError(f"There can be at most {MOST_PLAYERS:,} players, not {players:,}.")
    if field and prizes is None:
        raise InputError("Stacks at other tables matter only with prizes. Give those, or leave out the field.")
    for stack in (*stacks, *field):
        if not 1 / DEEPEST <= stack / unit <= DEEPEST:
            raise InputError(f"A stack has {1 / DEEPEST:g} to {DEEPEST:g} big blinds, not {stack / unit:g}.")
    ante = between("ante", ante, 0, DEEPEST * unit)
    big_blind_ante = between("big_blind_ante", big_blind_ante, 0, DEEPEST * unit)
    if ante and big_blind_ante:
        raise InputError("Give an ante that everyone posts or a big-blind ante, not both.")
    prizes, notes = ((), ()) if prizes is None else cut_prizes(checked_prizes(prizes), players)
    heads = _checked_bounties(bounties, len(stacks), players)
    if flag("progressive", progressive) and not (prizes and any(heads)):
        raise InputError("progressive needs prizes and bounties.")
    return Setup(
        stacks=tuple(_rounded(stack / unit) for stack in stacks),
        prizes=prizes,
        field=tuple(stack / unit for stack in field),
        small_blind=small_blind / unit,
        ante=ante / unit,
        # What is left after it must round as another seat's stack of that size does.
        big_blind_ante=_rounded(stacks[-1] / unit) - _rounded((stacks[-1] - big_blind_ante) / unit),
        bounties=tuple(head if prizes else head / unit for head in heads[: len(stacks)]),
        bounty_pool=sum(heads) * (2 if progressive else 1) if prizes else 0,
        notes=notes,
    )


def _checked_blinds(blinds: Any) -> tuple[float, float]:
    pair = [positive("The big blind", blinds) / 2, blinds] if isinstance(blinds, Real) else listed("blinds", blinds)
    if len(pair) != 2:
        raise InputError(f"The blinds are a small and a big one, such as (100, 200), not {blinds!r}.")
    big = between("The big blind", positive("The big blind", pair[1]), 1 / LARGEST, LARGEST)
    return between("The small blind", pair[0], 0, big), big


def _checked_bounties(bounties: Any, seats: int, players: int) -> list[float]:
    """Every player's. Unless they are listed, those in the field have the table's mean."""
    given = [bounties or 0] * seats if isinstance(bounties, Real | None) else listed("bounties", bounties)
    if len(given) not in (seats, players):
        with_field = f", or {players} with the field's" * (players > seats)
        raise InputError(f"Give one bounty for everyone, or {seats} for the seats{with_field}, not {len(given)}.")
    heads = [between("A bounty", head, 0, LARGEST) for head in given]
    return heads + [sum(heads) / seats] * (players - len(heads))


def _rounded(amount: float) -> float:
    return round(amount, _DECIMALS)
