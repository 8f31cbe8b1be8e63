"""Ranges that are fixed, such as `BB | 15%`, as frequencies at the nodes that they name."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASSES, FIRST_OF_CLASS
from regretless.cards.ranges import Range
from regretless.games.tournament.setup import Setup
from regretless.poker.tournament.selection import Selection, selected
from regretless.support.arrays import Floats
from regretless.support.errors import InputError, KindError

_NO_HANDS = ("none", "never", "fold", "0%")
_BARE_NUMBER = re.compile(r"(?![2-9]{2}$)[\d.]+")  # 22 and 76 are hands
_EXAMPLE = "'BB vs BTN | 15%'"


def locked_frequencies(setup: Setup, locks: object) -> dict[int, Floats]:
    """By the node's number. Where locks overlap, the one that names fewer decisions wins, and then the later."""
    laid = [(selected(setup, where), _frequencies(where, hands)) for where, hands in _pairs(locks)]
    laid.sort(key=lambda lock: -len(lock[0]))
    return {node.number: frequencies for nodes, frequencies in laid for node in nodes}


def _pairs(locks: object) -> Iterator[tuple[Selection, Any]]:
    if isinstance(locks, Mapping):
        yield from locks.items()
    elif isinstance(locks, str):
        where, *hands = re.split(r"[|:=]", locks, maxsplit=1)
        if not hands:
            raise InputError(f"A lock is a decision, a bar and a range, as in {_EXAMPLE}, not {locks!r}.")
        yield where, hands[0]
    elif isinstance(locks, list | tuple) and all(isinstance(lock, str | Mapping) for lock in locks):
        for lock in locks:
            yield from _pairs(lock)
    elif locks is not None:
        raise KindError(f"locks must be {{decision: range}}, text such as {_EXAMPLE}, or a list, not {locks!r}.")


def _frequencies(where: Selection, hands: Any) -> Floats:
    if isinstance(hands, str) and hands.strip().lower() in _NO_HANDS:
        return np.zeros(len(CLASSES))
    if isinstance(hands, str | int | float) and _BARE_NUMBER.fullmatch(str(hands).strip()):
        raise InputError(f"A lock takes a range, not the number {str(hands).strip()}. The best 15% of hands is '15%'.")
    weights = Range(hands).weights
    frequencies = weights[FIRST_OF_CLASS]
    if (uneven := np.flatnonzero(weights != frequencies[CLASS_OF_HAND])).size:
        name = CLASSES[CLASS_OF_HAND[uneven[0]]]
        raise InputError(
            f"The lock on {str(where).strip()!r} tells the suits of {name} apart, which push/fold does not. To play "
            f"it some of the time, give it a weight, as in {name}:0.5."
        )
    return frequencies
