"""A game whose tree is written out node by node, as in a file."""

from dataclasses import dataclass, field
from fractions import Fraction

from regretless.core.game import Game
from regretless.core.traits import Traits


@dataclass(eq=False)
class Infoset:
    turn: int
    label: str
    actions: list[str]
    odds: list[Fraction]  # for chance alone


@dataclass(eq=False, slots=True)
class WrittenNode:
    infoset: Infoset
    payoffs: tuple[Fraction, ...]  # all that has been won on the way here
    children: list[int] = field(default_factory=list)


class ExplicitGame(Game):
    """A state is a node's number, so that no one has to copy or compare a deep tree."""

    def __init__(self, name: str, players: int, nodes: list[WrittenNode]) -> None:
        self.name, self.players, self._nodes = name, players, nodes

    @property
    def _rl_traits(self) -> Traits:
        return Traits(keeps_history=True, describe=self._moves_to)

    def _moves_to(self, state: int) -> str:
        moves = []
        for number in range(state - 1, -1, -1):  # a node comes after its parent
            if state in (node := self._nodes[number]).children:
                moves.append(node.infoset.actions[node.children.index(state)])
                state = number
        return f"after {', '.join(reversed(moves))}" if moves else "the start"

    def start(self) -> int:
        return 0

    def turn(self, state: int) -> int:
        return self._nodes[state].infoset.turn

    def actions(self, state: int) -> list[str]:
        return self._nodes[state].infoset.actions

    def chances(self, state: int) -> dict[str, Fraction]:  # type: ignore[override]
        infoset = self._nodes[state].infoset
        return dict(zip(infoset.actions, infoset.odds, strict=True))

    def play(self, state: int, action: str) -> int:
        node = self._nodes[state]
        return node.children[node.infoset.actions.index(action)]

    def view(self, state: int, player: int) -> str:
        return self._nodes[state].infoset.label

    def payoffs(self, state: int) -> tuple[Fraction, ...]:  # type: ignore[override]
        return self._nodes[state].payoffs
