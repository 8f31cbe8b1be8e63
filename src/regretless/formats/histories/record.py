"""A hand as its history tells it, before anyone has checked that it follows the rules.

Amounts are whole numbers of hundredths, whether of a chip or of a currency.
"""

import sys
from dataclasses import dataclass, field
from types import ModuleType
from typing import NamedTuple

from regretless.cards.deck import parse_cards
from regretless.support.errors import InputError, MissingExtraError, import_extra
from regretless.support.numerals import read_exact

FOLD, CHECK, CALL, CHECK_OR_CALL, RAISE, DEAL = "fold", "check", "call", "check or call", "raise", "deal"
MOST_PLAYERS = 23
UNKNOWN_STACK = 10**20
OTHER_GAME = "it is not no-limit Texas hold'em"


class Skip(Exception):
    """Why a hand cannot be reviewed. A fault in the history also has its `line`."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.reason, self.line = reason, line


class Entry(NamedTuple):
    """The part of a file that tells of one hand."""

    line: int  # where it starts
    name: str  # its number, or empty if it has none
    text: str


class Move(NamedTuple):
    line: int
    verb: str
    seat: int = -1  # an index into the record's seats
    amount: int | None = None  # what a bet or raise goes to, or what a call adds
    cards: tuple[int, ...] = ()  # those dealt to the board


@dataclass
class Seat:
    name: str
    stack: int
    dead: int = 0  # antes and dead blinds, which count towards no bet
    blind: int = 0  # or a straddle. It is below 0 where a player posts out of turn to join the game, as in PHH
    cards: tuple[int, ...] = ()  # empty unless both are known
    cards_line: int = 0


@dataclass
class Record:
    line: int
    seats: list[Seat]  # in the order of acting after the flop, so the button is last
    big_blind: int
    min_bet: int
    is_tournament: bool
    moves: list[Move] = field(default_factory=list)
    added: int = 0  # to the pot by the house
    total: tuple[int, int] | None = None  # the line that states the final pot, and that pot


def import_pokerkit() -> ModuleType:
    if sys.version_info < (3, 11):
        raise MissingExtraError("Hand histories are read with PokerKit, which needs Python 3.11 or later.")
    return import_extra("pokerkit", "histories")


def amount_in(text: str, line: int) -> int:
    if (amount := read_exact(text, percent=False)) is None or not 0 <= 100 * amount < UNKNOWN_STACK:
        raise Skip(f"{text[:40]!r} is not an amount", line)
    if (100 * amount).denominator > 1:
        raise Skip(f"the amount {text[:40]} has more than two decimals", line)
    return int(100 * amount)


def amount_text(amount: int) -> str:
    """As the solver writes it in an action's name."""
    return f"{amount // 100}.{amount % 100:02}".rstrip("0").removesuffix(".")


def cards_in(text: str, line: int) -> tuple[int, ...]:
    try:
        return tuple(parse_cards(text))
    except InputError as error:
        raise Skip(f"its cards cannot be read: {str(error).removesuffix('.')}", line) from None


def show(seat: Seat, cards: tuple[int, ...], line: int) -> None:
    """Takes note of cards that a player is dealt, shows or mucks. One card alone says too little."""
    if len(cards) > 2:
        raise Skip(f"{seat.name} has {len(cards)} cards", line)
    if seat.cards and not set(cards) <= set(seat.cards):
        raise Skip(f"{seat.name} has other cards than on line {seat.cards_line}", line)
    if len(cards) == 2 and not seat.cards:
        seat.cards, seat.cards_line = cards, line
