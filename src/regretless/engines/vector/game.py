"""What a game gives the vector engine, and what follows from that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from regretless.engines.payoff_sizes import PayoffSizes
from regretless.engines.vector import labels
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.dealer import Dealer
from regretless.engines.vector.flat_game import FlatGame
from regretless.engines.vector.locks import NodeLock
from regretless.engines.vector.streets import Groups, Hands, Street
from regretless.support.arrays import Floats, Ints
from regretless.support.errors import TooLargeError

_MOST_ROWS = 2**31 - 1

# From a street, a board and a player in one game to the board in another, and to each hand's column there.
Places: TypeAlias = Callable[[int, int, int], tuple[int, Ints]]


@dataclass(frozen=True)
class Unit:
    """How the game's players like to state exploitability."""

    key: str  # in a solution's details
    size: float  # in payoff
    suffix: str  # after a figure

    def stated(self, payoff: float) -> str:
        return f"{float(f'{payoff / self.size:.2g}'):g}{self.suffix}"


class VectorGame:
    """Two players, each with a private hand, and otherwise nothing hidden.

    Subclasses give `root`, `streets`, `priors` and the names. Making one is cheap: costly parts are cached properties.
    """

    options: tuple[Any, ...]  # its constructor's arguments
    most_moves: int  # actions or chance outcomes at any one turn
    separator = " "  # between the parts of a view's label
    terse = False  # actions are letters, and a street's run together
    unit: Unit | None = None
    caveat: str | None = None
    advice = "Choose a smaller game"  # when it does not fit in memory
    quick_to_measure = True
    real_hands = 0  # the most that its dealer puts in a sample; 0 where the boards' own hands serve

    def __init__(self, *options: Any) -> None:
        self.options = options

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.options

    def is_same(self, other: "VectorGame") -> bool:
        return type(self) is type(other) and self.options == other.options

    def tree_key(self) -> object:
        """It is equal for games that differ only in their locks, and in which boards and hands they treat as one."""
        return type(self), self.options

    def places_in(self, other: Any) -> Places | None:
        """Where a game with the same tree keeps this one's hands. None if it keeps them in the same places."""
        return None

    @cached_property
    def root(self) -> PublicNode:
        """The betting."""
        raise NotImplementedError

    @cached_property
    def streets(self) -> list[Street]:
        """The boards and the hands. The first street has one board."""
        raise NotImplementedError

    @cached_property
    def priors(self) -> tuple[Floats, Floats]:
        """Each player's range: the weight of each column of the first board, its copies included."""
        raise NotImplementedError

    @cached_property
    def dealer(self) -> Dealer:
        """For play with real cards."""
        raise NotImplementedError

    @cached_property
    def deal_weight(self) -> float:
        """The weight of all possible deals, which turns a sum of values into an expectation."""
        return 1.0

    @cached_property
    def groups(self) -> Groups | None:
        """The payoffs of its grouped terminals, if it has any."""
        return None

    @cached_property
    def locks(self) -> dict[int, NodeLock]:
        """By a decision's first block in a table."""
        return {}

    def locked_decisions(self) -> list[tuple[labels.Line, int]]:
        """The line and the board of each of those."""
        return []

    def attach_matrices(self) -> None:
        """Give `flat` any matrices that a full traversal needs, unless it has them."""

    def hand_names(self, street: int, player: int) -> Sequence[str]:
        """By `name` in its Hand."""
        raise NotImplementedError

    def board_name(self, street: int, board: int) -> str:
        """What is shown on the way to this board from its parent; empty if nothing is."""
        return ""

    def find(self, player: int, hand: str, shown: list[str]) -> tuple[int, int]:
        """The board and column of a hand, after what each later street has shown. ValueError if there is none."""
        board = 0
        for street, text in enumerate(shown, 1):
            children = np.flatnonzero(self.streets[street].parents == board).tolist()
            board = children[[self.board_name(street, child) for child in children].index(text)]
        name = self.hand_names(len(shown), player).index(hand)
        return board, self.hands(len(shown), board, player)["name"].tolist().index(name)

    def hand_label(self, player: int, hand: int) -> str:
        """One of the dealer's hands."""
        return self.hand_names(0, player)[hand]

    def cards_label(self, cards: int) -> str:
        """`cards` has a bit for each."""
        raise NotImplementedError

    def view_label(self, line: int, board: int, column: int) -> str:
        return labels.view_label(self, line, board, column)

    def hands(self, street: int, board: int, player: int) -> Hands:
        """A player's columns on a board, without the padding."""
        source = self.streets[street]
        first = source.firsts[player][board]
        return source.hands[player][first : first + source.counts[player, board]]

    @cached_property
    def infosets_by_player(self) -> list[int]:
        """There is one for each decision, board and hand."""
        hands = [sum(counts) for street in self.streets for counts in street.counts.tolist()]
        sizes = [decisions * count for decisions, count in zip(self.root.decisions, hands, strict=False)]
        return [sum(sizes[0::2]), sum(sizes[1::2])]

    def table_size(self, streets: int) -> tuple[int, int]:
        """The cells and the rows that a table has for the first streets."""
        cells = rows = 0
        for number, street in enumerate(self.streets[:streets]):
            for player, hands in enumerate(street.hands):
                cells += self.root.rows[2 * number + player] * len(hands)
                rows += self.root.rows[2 * number + player] * len(street.parents)
        return cells, rows

    @cached_property
    def cells(self) -> int:
        return self.table_size(len(self.streets))[0]

    @cached_property
    def rows(self) -> int:
        return self.table_size(len(self.streets))[1]

    @cached_property
    def flat(self) -> FlatGame:
        """The game as the kernels read it."""
        if max(self.root.rows) > _MOST_ROWS:
            raise TooLargeError(f"The game has {self.root.size:.2g} betting lines, which is too many. {self.advice}.")
        first: FlatGame = vars(self).setdefault("flat", FlatGame(self.root, self.streets))  # threads must agree on one
        return first

    @cached_property
    def payoff_sizes(self) -> PayoffSizes:
        """The pot is the least that any terminal pays."""
        largest = self.payoff_range[0]
        sizes = [max(map(abs, node.payoffs)) + node.stake for node in self.flat.distinct if node.kind >= Kind.FOLD]
        return PayoffSizes.of_bets(largest, min(filter(None, sizes), default=largest))

    @cached_property
    def payoff_range(self) -> tuple[float, float | None]:
        """The largest payoff in size, and what the payoffs add up to, if that is always the same."""
        terminals = [node for node in self.flat.distinct if node.kind >= Kind.FOLD]
        largest = max(max(map(abs, node.payoffs)) + node.stake for node in terminals)
        if self.groups is not None:
            largest = max(largest, float(np.abs(self.groups.payoffs[0]).max()))
        totals = [sum(node.payoffs) for node in terminals]
        return largest, totals[0] if max(totals) - min(totals) <= 1e-9 * largest else None
