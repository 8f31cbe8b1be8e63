"""Decisions as people name them: `BB`, `SB first in`, `BB calls`, `BB vs BTN, SB`, `first in` or `all`."""

import re
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, TypeAlias

from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import Node, decision_nodes, position_names
from regretless.support.checks import whole_number
from regretless.support.errors import InputError, KindError, nearest

SeatLike: TypeAlias = int | str
Selection: TypeAlias = SeatLike | tuple[SeatLike, Iterable[SeatLike]]
_ALSO_KNOWN = {"button": "BTN", "bu": "BTN", "smallblind": "SB", "bigblind": "BB", "cutoff": "CO", "hijack": "HJ"}
_ALSO_KNOWN |= {"lojack": "LJ", "underthegun": "UTG", "utg1": "UTG+1", "utg2": "UTG+2"}
_SELECTION = re.compile(
    r"(?P<seat>.*?) ?(?:(?P<first>\b(?:first[ -]in|shoves?|push(?:es)?|jams?|opens?))"
    r"|(?P<calls>\b(?:calls? vs?\.?|calls?|vs?\.?|versus|against))(?: (?P<rivals>.+))?)?"
)
_BETWEEN_SEATS = re.compile(r",? and |[,&/]|(?<!utg)(?<!utg )\+")
_ALL_CHARTED = 3  # seats. With more, the usual charts are those of the first in
_LONGEST = 200  # characters
_EXAMPLES = "'BB', 'SB first in', 'BB calls', 'BB vs BTN, SB', 'first in' or 'all'"


def selected(setup: Setup, selection: Selection) -> list[Node]:
    """At least one. A tuple is a seat and those who are all in before it."""
    nodes = decision_nodes(setup)
    if isinstance(selection, tuple) and len(selection) == 2:
        found = _exactly(setup, selection[0], selection[1], nodes)
    elif isinstance(selection, str | Integral):
        found = _named(setup, " ".join(str(selection).lower().split()), nodes)
    else:
        raise KindError(f"Name decisions as in {_EXAMPLES}, not {selection!r}.")
    if not found:
        raise InputError(
            f"There is no decision for {selection!r}. A seat has none when it is all in from posting, or has nothing "
            "to call."
        )
    return found


def charted(setup: Setup, show: str | Sequence[str] | None) -> list[Node]:
    """Those that `show` names, each once, or else the usual ones. The name `none` adds none."""
    selections: Sequence[Any] = show if isinstance(show, list | tuple) else [] if show is None else [show]
    if selections:
        return list(dict.fromkeys(node for one in selections if one != "none" for node in selected(setup, one)))
    return [node for node in decision_nodes(setup) if setup.seats <= _ALL_CHARTED or not rivals_of(setup, node.all_in)]


def rivals_of(setup: Setup, all_in: Iterable[int]) -> set[int]:
    """Those who chose to be all in. The others always are, so a name may leave them out."""
    return set(all_in) - setup.blinded_in


def seat_named(seats: int, seat: object) -> int:
    """From a position, or a number from 0."""
    if not isinstance(seat, str):
        return whole_number("A seat", seat, 0, seats - 1)
    names = position_names(seats)
    known = {name: index for index, name in enumerate(names)} | {str(index): index for index in range(seats)}
    known |= {"BTN": 0} if seats == 2 else {"LJ": 0} if seats == 6 else {}
    typed = "".join(seat.lower().removeprefix("the ").removeprefix("seat").split())
    if (name := _ALSO_KNOWN.get(typed, typed.upper())) not in known:
        raise InputError(
            f"{seat.strip()[:_LONGEST]!r} is not a seat.{nearest(name[:_LONGEST], names)} The seats are "
            f"{', '.join(names)}, or 0 to {seats - 1}. Name decisions as in {_EXAMPLES}."
        )
    return known[name]


def _named(setup: Setup, text: str, nodes: list[Node]) -> list[Node]:
    parts = _SELECTION.fullmatch(text[:_LONGEST])
    assert parts  # every part is optional
    if parts["rivals"] and not parts["seat"]:
        rivals = {seat_named(setup.seats, rival) for rival in _BETWEEN_SEATS.split(parts["rivals"])}
        return [node for node in nodes if rivals_of(setup, node.all_in) == rivals_of(setup, rivals)]
    if parts["rivals"]:
        return _exactly(setup, parts["seat"], _BETWEEN_SEATS.split(parts["rivals"]), nodes)
    if text != "all" and (parts["seat"] or not text):
        seat = seat_named(setup.seats, parts["seat"])
        nodes = [node for node in nodes if node.seat == seat]
    return [node for node in nodes if not parts["first" if rivals_of(setup, node.all_in) else "calls"]]


def _exactly(setup: Setup, who: object, rivals: object, nodes: list[Node]) -> list[Node]:
    if isinstance(rivals, str) or not isinstance(rivals, Iterable):
        rivals = [rivals]
    seat, all_in = seat_named(setup.seats, who), sorted({seat_named(setup.seats, rival) for rival in rivals})
    if all_in and all_in[-1] >= seat:
        names = position_names(setup.seats)
        raise InputError(f"{names[all_in[-1]]} does not act before {names[seat]}. The order is {', '.join(names)}.")
    return [node for node in nodes if node.seat == seat and rivals_of(setup, node.all_in) == rivals_of(setup, all_in)]
