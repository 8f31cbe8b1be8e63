"""Views as text: a hand, then the public events, as in `AsKs rc Td9d6h c`."""

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from regretless.engines.vector.betting import Kind, PublicNode

if TYPE_CHECKING:
    from regretless.engines.vector.game import VectorGame


class Line(NamedTuple):
    """A way through the betting. Lines are numbered depth first."""

    node: PublicNode
    number: int = 0
    moves: tuple[str, ...] = ()  # a deal is an empty one

    def onward(self) -> Iterator["Line"]:
        """Each line that is one move longer."""
        number = self.number + 1
        for move, child in self.node.children.items():
            yield Line(child, number, (*self.moves, move))
            number += child.size

    def after(self, move: str) -> "Line":
        for line in self.onward():
            if line.moves[-1] == move:
                return line
        raise ValueError(move)

    def decisions(self) -> Iterator["Line"]:
        """This line and all after it, where a player is to move."""
        waiting = [self]
        while waiting:
            line = waiting.pop()
            if line.node.kind is Kind.DECISION:
                yield line
            if line.node.children:
                waiting += reversed(list(line.onward()))


def numbered(root: PublicNode, number: int) -> Line:
    """The line with that number."""
    line = Line(root)
    while line.number != number:
        line = next(child for child in line.onward() if number < child.number + child.node.size)
    return line


def view_label(game: "VectorGame", number: int, board: int, column: int) -> str:
    """The label of an information set, given its line's number. It is empty if the board has no such column."""
    line = numbered(game.root, number)
    street = line.node.street
    player = line.node.mover
    hands = game.hands(street, board, player)
    if column >= len(hands):
        return ""
    return game.hand_names(street, player)[int(hands["name"][column])] + public_text(game, line, board)


def public_text(game: "VectorGame", line: Line, board: int) -> str:
    """The part of a label after the hand."""
    betting = reduce(partial(betting_after, game), line.moves, "")
    return betting.format(*deal_texts(game, line.node.street, board))


def betting_after(game: "VectorGame", betting: str, move: str) -> str:
    """One move more of that part as it is on any board, with `{}` in the place of each deal."""
    if not move:
        return betting + "{}"
    joins_on = game.terse and betting and not betting.endswith("{}")
    return betting + move if joins_on else betting + game.separator + move


def deal_texts(game: "VectorGame", street: int, board: int) -> list[str]:
    """What each deal on the way to a board adds to a label."""
    if not street:
        return []
    earlier = deal_texts(game, street - 1, int(game.streets[street].parents[board]))
    shown = game.board_name(street, board)
    return [*earlier, shown and game.separator + shown]


def read_view(game: "VectorGame", label: str) -> tuple[Line, int, int]:
    """The decision, board and column that a label names. ValueError if it names none."""
    hand, *parts = label.split(game.separator)
    line, shown = _followed(game, parts)
    if line.node.kind is not Kind.DECISION:
        raise ValueError(label)
    return line, *game.find(line.node.mover, hand, shown)


def _followed(game: "VectorGame", parts: Sequence[str]) -> tuple[Line, list[str]]:
    """The line that a label's public parts spell, and what each deal on it shows."""
    line = Line(game.root)
    shown = []
    for part in parts:
        if line.node.kind is Kind.DEAL:
            line = line.after("")
            shown.append(part)
            continue
        for move in part if game.terse else [part]:
            line = line.after(move)
        if line.node.kind is Kind.DEAL and not game.board_name(line.node.street + 1, 0):
            line = line.after("")
            shown.append("")
    return line, shown
