"""A game, and the forms of it that engines work on, each built when first needed."""

import warnings
from functools import cached_property
from weakref import WeakKeyDictionary

from regretless.api.games import GameLike, game
from regretless.core.compiled import CompiledGame
from regretless.core.engine import Form
from regretless.core.errors import GameWarning, TooLargeError
from regretless.core.fingerprint import fingerprint
from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.core.names import LabelBook
from regretless.core.nodes import Nodes
from regretless.core.python_machine import PythonMachine
from regretless.games.registry import BuiltInGame
from regretless.tree.enumeration import enumerate_within, node_limit
from regretless.tree.form import TreeForm

WALKED_NODES = 2_000_000  # up to here, sampled learners walk the enumerated tree
MEASURED_NODES = 30_000_000  # up to here, a compiled game's tree is built just to measure a sampled run

# A compiled game cannot change, so its tree is kept for as long as the game is. A Python game can.
_trees: WeakKeyDictionary[Game, tuple[TreeForm, str | None]] = WeakKeyDictionary()


class Model:
    def __init__(self, source: GameLike, book: LabelBook | None = None) -> None:
        """`book` holds the labels that a Python game had in an earlier run."""
        self.game = game(source)
        self.machine: Machine
        self._tree: TreeForm | None = None
        self.digest: str | None = None  # of the whole tree, once a game that is not built in is enumerated
        if isinstance(self.game, CompiledGame):
            self.name, self.machine = self.game.name, self.game.machine
            self._tree, self.digest = _trees.get(self.game, (None, None))
        else:
            self.name, self.machine = type(self.game).__name__, PythonMachine(self.game, book or LabelBook())
        self.players = self.machine.players
        self.compiled = not isinstance(self.machine, PythonMachine)

    def tree(self, limit: int | None = None) -> TreeForm:
        if self._tree is None:
            self._tree = TreeForm(vars(self).get("small_tree") or self._enumerate(limit, with_stacks=False))
            if self.compiled:
                _trees[self.game] = self._tree, self.digest
            if self._tree.forgetfulness:
                warnings.warn(self._tree.forgetfulness, GameWarning, stacklevel=4)
        return self._tree

    def form(self) -> Form:
        """The form that gives exact answers."""
        return self.tree()

    @cached_property
    def affordable_form(self) -> Form | None:
        """form(), unless building it would hold up a sampled run."""
        if self._tree or self.small_tree:
            return self.form()
        try:
            return self.tree(MEASURED_NODES) if self.compiled else None
        except TooLargeError:
            return None

    @cached_property
    def small_tree(self) -> Nodes | None:
        try:
            return self._enumerate(WALKED_NODES, with_stacks=True)
        except TooLargeError:
            return None

    def _enumerate(self, limit: int | None, with_stacks: bool) -> Nodes:
        room = node_limit(self.players)
        nodes = enumerate_within(self.machine, min(room, limit or room), with_stacks)
        if not isinstance(self.game, BuiltInGame):
            self.digest = nodes.digest()
        return nodes

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.machine)
