"""A hand that two players took to a flop, in the solver's terms. Amounts are in the history's own chips."""

from typing import NamedTuple

POSITIONS = ("SB", "BB", "UTG", "UTG+1", "UTG+2", "UTG+3", "EP", "LJ", "HJ", "MP", "CO", "BTN")
RAISES = ("opened", "3-bet", "4-bet", "5-bet")  # the last also stands for any later one
CALLS = ("called", "called 3-bet", "called 4-bet", "called 5-bet")  # of each of those
LIMPED, CHECKED = "limped", "checked"


class Player(NamedTuple):
    name: str
    positions: tuple[str, ...]  # the names of their seat, from the most exact
    preflop: str  # their last action before the flop
    hand: int | None  # an index into cards.HANDS, if their cards are known


class Street(NamedTuple):
    """One round of betting, as it starts."""

    board: tuple[int, ...]
    pot: float
    stack: float  # the smaller of the two
    actions: tuple[str, ...]  # as the solver names them. The players take turns, out of position first


class Hand(NamedTuple):
    players: tuple[Player, Player]  # out of position first
    streets: tuple[Street, ...]  # those that had betting
    big_blind: float
    is_tournament: bool


def positions_of(seat: int, count: int, has_small_blind: bool) -> tuple[str, ...]:
    """The names of a seat, of `count` from the first to act after the flop. So the first of six is LJ, and UTG too."""
    if count == 2:
        return ("BTN", "SB") if seat else ("BB",)
    blinds = ("SB", "BB") if has_small_blind else ("BB",)
    if seat < len(blinds):
        return (blinds[seat],)
    earlier, later = seat - len(blinds), count - 1 - seat
    from_the_gun = f"UTG+{earlier}" if earlier else "UTG"
    if later > 3:
        return from_the_gun, "EP"
    name = ("BTN", "CO", "HJ", "LJ")[later]
    if later < 2:
        return (name,)
    return (name, from_the_gun, "MP") if earlier else (name, from_the_gun, "EP", "MP")
