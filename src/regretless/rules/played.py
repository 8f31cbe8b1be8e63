"""The form that every game has: rules that can be played, and where they are few enough, their nodes."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.core.names import LabelIndex
from regretless.rules.enumeration import enumerate_states, enumerate_within, node_limit
from regretless.rules.nodes import NodeMachine, Nodes
from regretless.rules.playouts import estimate_nodes, fingerprint
from regretless.rules.purity import check_purity
from regretless.rules.python_machine import OwnViewMachine, PythonMachine
from regretless.rules.referee import Referee
from regretless.support.errors import TooLargeError

WALKED_NODES = 2_000_000  # up to here, sampled learners and matches walk the enumerated game
MERGED_NODES = 300_000  # how far to try merging states unasked; compiled games go 10 times as far


@dataclass
class Findings:
    """What is known of a game. A compiled one cannot change, so this lasts as long as the game does."""

    graph: Nodes | None = None
    graph_tried: int = 0  # the largest limit under which merging has failed
    digest: str | None = None
    forms: Any = None  # those that the layers above have built


_findings: WeakKeyDictionary[Game, Findings] = WeakKeyDictionary()


class PlayedGame:
    """A game behind the compiled interface. One in Python serves one thread at a time."""

    def __init__(self, game: Game, label_index: LabelIndex | None = None) -> None:
        """`label_index` holds the labels that a Python game had in an earlier run."""
        traits = game._rl_traits
        name = getattr(game, "name", None)
        self.game = game
        self.traits = traits
        self.name = name if isinstance(name, str) else type(game).__name__
        self.machine: Machine
        self.label_index: LabelIndex | None = None  # where the keys are not the game's own
        if traits.machine and traits.compiled:
            self._merged_nodes = 10 * MERGED_NODES
            self.machine = traits.machine
            self.findings = _findings.get(game) or _findings.setdefault(game, Findings())
        else:
            self._merged_nodes = MERGED_NODES
            self.label_index = label_index or LabelIndex()
            self.machine = (OwnViewMachine if traits.see else PythonMachine)(game, self.label_index)
            self.findings = Findings()
            if not traits.hides_chance:
                _ = self.fingerprint  # its games are refereed, so plain mistakes are explained before the next check
                check_purity(game)
        self.players = self.machine.players
        self._refusal = 0, ""  # the largest limit that the tree has not fitted, and what was said then

    @cached_property
    def fingerprint(self) -> str:
        """Tells this game from others. It is the name where games cannot be repeated, or are slow to start."""
        return self.name if self.traits.hides_chance or self.traits.vector_only else fingerprint(self.machine)

    @property
    def digest(self) -> str | None:
        """A hash of the whole game: of its matrices, or if it is not built in, of the first nodes enumerated."""
        if self.findings.digest is None and (matrix := self.traits.matrix):
            self.findings.digest = hashlib.sha256(matrix.payoffs.astype("<f8", copy=False).data).hexdigest()
        return self.findings.digest

    def graph(self, limit: int | None = None) -> Nodes | None:
        """The game with equal states merged, if player and view pin down the state and it has at most `limit` nodes."""
        found, limit = self.findings, limit or self._merged_nodes
        if found.graph is None and found.graph_tried < limit:
            if self._may_merge(limit):
                nodes = enumerate_states(self.machine, min(limit, node_limit(self.players) // 2))
                found.graph = nodes and self._digested(nodes)
            found.graph = found.graph or self._merged_by_future()
            found.graph_tried = limit
        return found.graph

    def _may_merge(self, limit: int) -> bool:
        traits = self.traits
        if traits.hides_chance or traits.one_shot or traits.vector_only:
            return False
        return not traits.keeps_history or estimate_nodes(Referee(self.machine)) < 2 * limit

    def _merged_by_future(self) -> Nodes | None:
        """Where states keep their history none are equal, so only the whole tree can show that a view is enough."""
        traits = self.traits
        tree = self._small_tree if traits.perfect_information and not traits.simultaneous else None
        return tree if tree and tree.merge_by_future() else None

    def tree(self, limit: int | None = None) -> Nodes:
        """Every history. TooLargeError if there are more than `limit` nodes, or than memory allows."""
        return vars(self).get("_small_tree") or self._enumerate(limit, with_stacks=False)

    @cached_property
    def walked(self) -> Nodes | None:
        """The graph or the tree, where it is small enough to be walked in place of the rules."""
        with suppress(TooLargeError):
            return self.graph() or self._small_tree
        return None

    @cached_property
    def _small_tree(self) -> Nodes | None:
        with suppress(TooLargeError):
            return self._enumerate(WALKED_NODES, with_stacks=True)
        return None

    @property
    def quickest_machine(self) -> Machine:
        return self.machine if self.traits.compiled or self.walked is None else NodeMachine(self.walked)

    def _enumerate(self, limit: int | None, with_stacks: bool) -> Nodes:
        if self.traits.hides_chance:
            raise TooLargeError(
                f"{self.name} does not list its chance events, so only a sampled algorithm can play it."
            )
        most = node_limit(self.players)
        limit = min(most, limit or most)
        if 0 < limit <= self._refusal[0]:
            raise TooLargeError(self._refusal[1])
        try:
            return self._digested(enumerate_within(self.machine, limit, with_stacks))
        except TooLargeError as error:
            self._refusal = limit, str(error)
            raise

    def _digested(self, nodes: Nodes) -> Nodes:
        if self.digest is None and not self.traits.built_in:
            self.findings.digest = nodes.digest()
        return nodes
