"""Lines of play as people type them: `check, bet 66, call, Kh`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from regretless.cards.deck import parse_cards, plain_text
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.labels import Line
from regretless.games.holdem.real_cards import CARD_NAMES
from regretless.support.errors import InputError, KindError
from regretless.support.numerals import read_number

LineLike: TypeAlias = str | Sequence[str]
PASSIVE = ("check", "call", "fold")
_VERBS = {"x": "check", "k": "check", "c": "call", "f": "fold", "b": "bet", "r": "raise", "a": "all in"}
_VERBS |= dict.fromkeys(["allin", "all-in", "ai", "jam", "shove"], "all in") | {"lead": "bet", "donk": "bet"}
_MOVE = re.compile(r"(all in|[a-z-]+) ?(?:to )?(\.?\d[\d.,_']*)? ?(%|(?<=[\d ])(?:x|chips)|)")
_BETWEEN_STEPS = re.compile(r"[;/>\n→]|(?<!\d),|,(?!\d+(?![\da-zA-Z]))")  # not the comma of bet 1,200


class RuledOutError(InputError):
    """A line's card or a lock's hands cannot be there on this board, though they might on another."""


class Path(NamedTuple):
    """A betting line with real cards."""

    line: Line
    cards: tuple[int, ...] = ()  # those dealt since the start

    def steps(self) -> list[str]:
        cards = iter(self.cards)
        return [move or CARD_NAMES[next(cards)] for move in self.line.moves]

    def __str__(self) -> str:
        return ", ".join(self.steps())

    def then(self, step: str, board: Sequence[int], chip: float) -> "Path":
        where = f"After '{self}'" if self.line.moves else "At the start"
        if self.line.node.kind is Kind.DECISION:
            return Path(self.line.after(action_named(self.line.node, step, where, chip)), self.cards)
        card = card_named(self.line.node, step, where, [*board, *self.cards])
        return Path(self.line.after(""), (*self.cards, card))


def card_named(node: PublicNode, typed: str, where: str, shown: Sequence[int]) -> int:
    if not node.leads_on:
        raise InputError(f"{where} the hand is over, so {typed!r} cannot follow.")
    try:
        (card,) = parse_cards(typed)
    except ValueError:
        raise InputError(f"{where} comes one card, such as Kh, and not {typed!r}.") from None
    if card in shown:
        raise RuledOutError(f"{where} the card {CARD_NAMES[card]} is on the board already.")
    return card


@contextmanager
def counting_from(after: str) -> Iterator[None]:
    """Around reading the lines of a spot that starts `after` some betting, so that an error says where they begin."""
    try:
        yield
    except InputError as error:
        if not after:
            raise
        raise type(error)(f"{error} Lines count from after '{after}', where this spot starts.") from None


def steps_of(line: LineLike) -> list[str]:
    if not isinstance(line, str | list | tuple) or not all(isinstance(step, str) for step in line):
        raise KindError(f"A line is text such as 'check, bet 66, call, Kh', not {line!r}.")
    parts = _BETWEEN_STEPS.split(plain_text(line)) if isinstance(line, str) else line
    steps = [" ".join(part.split()) for part in parts if part.strip()]
    return [] if [step.lower() for step in steps] in (["root"], ["start"]) else steps


def read_path(root: PublicNode, board: Sequence[int], line: LineLike, chip: float = 0.01) -> Path:
    """`chip` is the smallest, to which a percentage in the line may have been rounded."""
    path = Path(Line(root))
    for step in steps_of(line):
        path = path.then(step, board, chip)
    return path


class Move(NamedTuple):
    """An action as it was typed."""

    verb: str  # in full; empty if the text is no action
    amount: str = ""
    unit: str = ""  # %, x, chips or none


def read_move(typed: str) -> Move:
    found = _MOVE.fullmatch(" ".join(typed.lower().split()))
    return Move(_VERBS.get(found[1], found[1]), found[2] or "", found[3]) if found else Move("")


def amount_in(typed: str, where: str) -> float:
    if (amount := read_number(read_move(typed).amount)) is None:
        raise InputError(f"{where}, the amount in {typed!r} is not a number. The decimal mark is a point.")
    return amount


def actions_meant(node: PublicNode, typed: str, where: str, chip: float) -> list[str]:
    """An amount is in chips, or if no action has that many, a percentage of the pot. A unit says which."""
    verb, digits, unit = read_move(typed)
    if unit == "x":
        return []
    aggressive = "bet" if node.put_in[0] == node.put_in[1] else "raise"
    named = [
        action for action in node.children if action.startswith(verb) and verb in (action, action.rpartition(" ")[0])
    ]
    if verb == aggressive and (digits or not named):
        named += [action for action in node.children if action.startswith("all in")]
    if digits:
        amount = amount_in(typed, where)
        sized = [action for action in named if " " in action]
        named = [] if unit == "%" else [action for action in sized if float(action.split()[-1]) == amount]
        named = named if named or unit == "chips" else _nearest_to_percentage(node, sized, amount, chip)
    return named if verb else []


def action_named(node: PublicNode, typed: str, where: str, chip: float) -> str:
    named = actions_meant(node, typed, where, chip)
    if len(named) != 1:
        problem = "could be more than one action" if named else "is not in the tree"
        is_several = sum(read_move(word).verb in _VERBS.values() for word in typed.split()) > 1
        hint = " Commas part a line's actions." * is_several
        raise InputError(f"{where}, {typed!r} {problem}. The actions there are: {', '.join(node.children)}.{hint}")
    return named[0]


def actions_covered(node: PublicNode, typed: str, where: str, chip: float) -> list[str]:
    """The one that is named, but a bare `bet` or `raise` covers all its sizes, all in too."""
    verb, amount, _ = read_move(typed)
    sizes = [action for action in node.children if action not in PASSIVE]
    if sizes and not amount and verb == ("bet" if node.put_in[0] == node.put_in[1] else "raise"):
        return sizes
    return [action_named(node, typed, where, chip)]


def _nearest_to_percentage(node: PublicNode, actions: list[str], percent: float, chip: float) -> list[str]:
    """Of those that it could have been rounded to: as a multiple of the chip, or as a whole number."""
    called, gaps = max(node.put_in), {}
    for action in actions:
        added = max(node.children[action].put_in) - called
        gap = round(abs(added - 2 * called * percent / 100), 9)
        if gap <= max(chip, added == round(added)) / 2:
            gaps[action] = gap
    return [action for action, gap in gaps.items() if gap == min(gaps.values())]
