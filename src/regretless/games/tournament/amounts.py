"""Lists of stacks, prizes and bounties, checked."""

from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any

from regretless.support.checks import between, iterated, positive
from regretless.support.errors import InputError, KindError, TooLargeError

MOST_PLAYERS = 2000  # in a whole tournament
MOST_PRIZES = 100_000  # before they are cut
LARGEST = 1e15


def listed(name: str, amounts: Any, most: int = MOST_PLAYERS) -> list[Any]:
    expected = f"{name} as a list of numbers"
    if isinstance(amounts, str | bytes | Mapping | Set):
        raise KindError(f"Expected {expected}, not {amounts!r}.")
    items = list(islice(iterated(amounts, expected), most + 1))
    if len(items) > most:
        raise TooLargeError(f"There can be at most {most:,} numbers in {name}.")
    return items


def checked_stacks(stacks: Iterable[float], name: str = "stacks") -> tuple[float, ...]:
    checked = []
    for index, stack in enumerate(listed(name, stacks)):
        if isinstance(stack, int | float) and stack == 0:
            raise InputError(f"One of the {name} is zero. Leave out a player who has no chips.")
        checked.append(positive(f"Each of the {name} (here number {index + 1})", stack))
    if checked and max(checked) > LARGEST * min(1, *checked):
        raise InputError(f"The {name} are too large or too far apart: from {min(checked):g} to {max(checked):g}.")
    return tuple(checked)


def checked_prizes(prizes: Iterable[float]) -> tuple[float, ...]:
    checked: list[float] = []
    for place, prize in enumerate(listed("prizes", prizes, MOST_PRIZES), 1):
        if isinstance(prize, int | float) and prize < 0:
            raise InputError(f"Prizes cannot be negative, but that for place {place} is {prize:g}.")
        checked.append(between(f"The prize for place {place}", prize, 0, LARGEST))
        if place > 1 and checked[-1] > checked[-2]:
            raise InputError(
                f"Prizes go from first place down and cannot rise, but place {place} gets {checked[-1]:g} and place "
                f"{place - 1} gets {checked[-2]:g}."
            )
    if not any(checked):
        raise InputError("There must be a prize above 0.")
    return tuple(checked)


def cut_prizes(prizes: tuple[float, ...], players: int) -> tuple[tuple[float, ...], tuple[str, ...]]:
    """Those that can still be won, and a note if there were others."""
    note = f"There are {len(prizes)} prizes for {players} players, so only the first {players} are used."
    return prizes[:players], (note,) * any(prizes[players:])
