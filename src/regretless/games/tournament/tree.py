"""The betting of a hand. No seat acts twice, so a node is a seat and the set of earlier seats that are all in.

With a bit for each of those, its number is 2 ** seat - 1 + the set. Kernels count the same way.
"""

from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from regretless.games.tournament.setup import Setup
from regretless.support.arrays import Flags

_EARLY, _LATE = ("UTG", "UTG+1", "UTG+2"), ("LJ", "HJ", "CO", "BTN", "SB", "BB")


class Node(NamedTuple):
    seat: int
    all_in: tuple[int, ...]

    @property
    def number(self) -> int:
        return (1 << self.seat) - 1 + sum(1 << seat for seat in self.all_in)

    @property
    def action(self) -> str:
        """The one that is not a fold."""
        return "call" if self.all_in else "shove"

    def path(self) -> list["Node"]:
        """The node of each earlier seat."""
        return [Node(seat, tuple(one for one in self.all_in if one < seat)) for seat in range(self.seat)]

    def name(self, seats: int) -> str:
        """Such as `BTN first in`, or `BB vs BTN, SB`."""
        names = position_names(seats)
        facing = f"vs {', '.join(names[seat] for seat in self.all_in)}" if self.all_in else "first in"
        return f"{names[self.seat]} {facing}"


@cache
def position_names(seats: int) -> tuple[str, ...]:
    early = _EARLY[: max(seats - 6, 1)] if seats >= 6 else ()
    return early + _LATE[len(early) - seats :]


@cache
def all_nodes(seats: int) -> tuple[Node, ...]:
    """In the order of their numbers."""
    return tuple(
        Node(seat, tuple(other for other in range(seat) if bits >> other & 1))
        for seat in range(seats)
        for bits in range(1 << seat)
    )


@lru_cache(maxsize=8)
def decisions(setup: Setup) -> Flags:
    """For each node, whether play can get there and its seat then has a choice.

    It has none if it is all in from posting, or has posted as much as anyone left can bet. It then stays in the hand.
    """
    nodes = all_nodes(setup.seats)
    has_choice = np.zeros(len(nodes), bool)
    for number, node in enumerate(nodes):
        seat, all_in = node
        most_bet = max((setup.stakes[other] for other in (*all_in, *range(seat + 1, setup.seats))), default=0)
        is_possible = all(has_choice[earlier.number] for earlier in node.path() if earlier.seat not in all_in)
        has_choice[number] = is_possible and setup.posted[seat] < min(most_bet, setup.stakes[seat])
    has_choice.flags.writeable = False
    return has_choice


def decision_nodes(setup: Setup) -> list[Node]:
    return list(compress(all_nodes(setup.seats), decisions(setup)))
