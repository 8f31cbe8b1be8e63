"""The form that every game has: rules that can be played, and where they are few enough, their nodes."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, cast

from regretless.core.game import Game
from regretless.core.labels import Label
from regretless.core.machine import Machine
from regretless.core.names import LabelIndex
from regretless.rules.builder import MAX_NODES
from regretless.rules.enumeration import enumerate_states, enumerate_within, node_limit
from regretless.rules.findings import Findings, keep, kept
from regretless.rules.graph_cache import Refusal
from regretless.rules.nodes import NodeMachine, Nodes
from regretless.rules.playouts import estimate_nodes, fingerprint
from regretless.rules.purity import check_purity
from regretless.rules.python_machine import OwnViewMachine, PythonMachine
from regretless.rules.recall_machine import RecallMachine
from regretless.rules.referee import Referee, State
from regretless.rules.replay import Replay
from regretless.rules.state_graph import GraphMachine, StateGraph
from regretless.rules.wrappers import name_of
from regretless.support.errors import TooLargeError

WALKED_NODES = 2_000_000  # up to here, sampled learners and matches walk the enumerated game
MERGED_NODES = 300_000  # how far to try merging states unasked; compiled games go 10 times as far


class PlayedGame:
    """A game behind the compiled interface. One in Python serves one thread at a time."""

    plain: "PlayedGame | None" = None  # the game to which this one adds perfect recall
    recall: RecallMachine | None = None  # its machine, if it is played on that game's graph

    def __init__(self, game: Game, label_index: LabelIndex | None = None) -> None:
        traits = game._rl_traits
        self.game, self.traits, self.name = game, traits, name_of(game)
        self.machine: Machine
        self.label_index: LabelIndex | None = None  # where the keys are not the game's own
        self._refusal = 0, ""  # the largest limit that the tree has not fitted, and what was said then
        self._set_up(label_index)
        self.players: int = self.machine.players

    def _set_up(self, label_index: LabelIndex | None) -> None:
        if self.traits.machine and self.traits.compiled:
            self.machine = self.traits.machine
            self.findings = kept(self.game, True) or keep(self.game, True, Findings())
        elif (shelf := self.traits.shelf) and label_index in (None, shelf[0].label_index):
            self.findings = shelf[0]
            self._play_in_python(shelf[0].label_index)
        else:
            self.findings = Findings()
            self._play_in_python(label_index or LabelIndex())

    def _play_in_python(self, label_index: LabelIndex) -> None:
        self.label_index = label_index
        self.machine = (OwnViewMachine if self.traits.see else PythonMachine)(self.game, label_index)
        if not (self.traits.hides_chance or self.findings.fingerprint):
            _ = self.fingerprint  # its games are refereed, so plain mistakes are explained before the next check
            check_purity(self.game)

    @property
    def fingerprint(self) -> str:
        """Tells this game from others. It is the name where games cannot be repeated, or are slow to start."""
        if self.traits.hides_chance or self.traits.vector_only:
            return self.name
        self.findings.fingerprint = self.findings.fingerprint or fingerprint(self.machine)
        return self.findings.fingerprint

    @property
    def digest(self) -> str | None:
        """A hash of the whole game: of its matrices, or if it is not built in, of the first nodes enumerated."""
        if self.findings.digest is None and (matrix := self.traits.matrix):
            self.findings.digest = hashlib.sha256(matrix.payoffs.astype("<f8", copy=False).data).hexdigest()
        return self.findings.digest

    @property
    def graph_digest(self) -> str | None:
        """A hash of the graph of states, if that has been built."""
        states = (self.plain or self).findings.graph_machine
        return states.graph.digest() if states else None

    @property
    def advice(self) -> str | None:
        """Why the game lacks a form, or has a graph that is no smaller than its tree, and what to change."""
        inner = self.plain.advice if self.plain else self.traits.in_place_of_tree
        return " ".join(filter(None, [inner, self.findings.advice])) or None

    def graph_machine(self, required: bool = False) -> GraphMachine | None:
        """A Python game on its graph of states. If that is `required` but does not fit, TooLargeError says why."""
        return None

    def decide_on_graph(self, has_one: bool) -> None:
        """Follow another process's decision, which the memory here might not lead to."""
        if has_one:
            self.graph_machine(required=True)
        elif self.findings.graph_machine is None:
            self.findings.refusal = Refusal(False, MAX_NODES, "")

    def open_graph(self, limit: int | None = None) -> StateGraph | None:
        """The game with equal states merged, if player and view pin down the state and it has at most `limit` nodes."""
        found, limit = self.findings, limit or MERGED_NODES * (10 if self.traits.compiled else 1)
        if found.open_graph is None and found.graph_tried < limit:
            nodes = None
            if self._may_merge(limit):
                nodes = enumerate_states(self.machine, min(limit, node_limit(self.players) // 2))
            if nodes := (nodes and self._digested(nodes)) or self._merged_by_future():
                found.open_graph = StateGraph.of_merged(nodes)
            found.graph_tried = limit
        return found.open_graph

    def _may_merge(self, limit: int) -> bool:
        traits = self.traits
        if traits.hides_chance or traits.one_shot or traits.vector_only or traits.remembers:
            return False
        return not traits.keeps_history or estimate_nodes(Referee(self.machine)) < 2 * limit

    def _merged_by_future(self) -> Nodes | None:
        """Where states keep their history none are equal, so only the whole tree can show that a view is enough."""
        traits = self.traits
        tree = self._small_tree if traits.perfect_information and not traits.simultaneous else None
        return tree if tree and tree.merge_by_future() else None

    def tree(self, limit: int | None = None) -> Nodes:
        """Every history. TooLargeError if there are more than `limit` nodes, or than memory allows."""
        return vars(self).get("_small_tree") or self.findings.small_tree or self._enumerate(limit, with_stacks=False)

    @cached_property
    def walked(self) -> Nodes | None:
        """The graph or the tree, where it is small enough to be walked in place of the rules."""
        with suppress(TooLargeError):
            return graph.nodes if (graph := self.open_graph()) else self._small_tree
        return None

    @cached_property
    def _small_tree(self) -> Nodes | None:
        with suppress(TooLargeError):
            return self.findings.small_tree or self._enumerate(WALKED_NODES, with_stacks=True)
        return None

    @property
    def sampled_machine(self) -> Machine:
        """What a sampled learner plays where there are no nodes to walk."""
        return self.graph_machine() or self.machine

    @property
    def quickest_machine(self) -> Machine:
        if self.traits.compiled or self.graph_machine() or self.walked is None:
            return self.sampled_machine
        return NodeMachine(self.walked)

    @property
    def calls_python(self) -> bool:
        """Whether it does so at every move that a learner makes."""
        return not (self.traits.compiled or self.graph_machine() or self.walked)

    @property
    def adds_labels(self) -> bool:
        """Whether sampled play can meet views that have no key yet."""
        return not (self.traits.compiled or self.graph_machine())

    @cached_property
    def whole_graph(self) -> StateGraph | None:
        """Its graph of states, or failing that its tree as one, where either is small enough to be walked."""
        if states := self.graph_machine():
            return states.graph
        return (self.open_graph() or StateGraph.of_tree(self.walked)) if self.walked else None

    @cached_property
    def replay(self) -> Replay:
        """On `whole_graph`, or on the whole tree where that is larger."""
        return Replay(self.game, self.whole_graph or StateGraph.of_tree(self.tree()))

    def state_at(self, memory: bytes) -> tuple[Game, Any]:
        """A state that `machine` has just come to, with the game to ask about it."""
        if self.traits.compiled:
            return self.game, self._first_state._with_memory(memory)
        return self.game, cast(PythonMachine, self.machine).own_state(memory)

    @cached_property
    def _first_state(self) -> State:
        return State(self.machine)

    def as_given(self, player: int, view: Label, actions: Sequence[Label]) -> tuple[Any, list[Any]]:
        """The user's own objects for these labels."""
        if self.traits.compiled:
            return view, list(actions)
        view, own = self.replay.as_given(player, view)
        return view, [own[action] for action in actions]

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
            nodes = self._digested(self._tree_within(limit, with_stacks))
        except TooLargeError as error:
            self._refusal = limit, str(error)
            raise
        if self.traits.shelf is not None:
            self._leave_on(self.traits.shelf, nodes)
        return nodes

    def _leave_on(self, shelf: list[Findings], tree: Nodes) -> None:
        """So that later calls need not ask the rules again. Until now, labels could have grown without bound."""
        self.findings.label_index = self.label_index
        if tree.size <= WALKED_NODES and not self.machine.has_stacks:
            self.findings.small_tree = tree
        shelf[:] = [self.findings]

    def _tree_within(self, limit: int, with_stacks: bool) -> Nodes:
        if self.traits.in_place_of_tree:
            raise TooLargeError(self.traits.in_place_of_tree)
        return enumerate_within(self.machine, limit, with_stacks)

    def _digested(self, nodes: Nodes) -> Nodes:
        if self.digest is None and not self.traits.built_in:
            self.findings.digest = nodes.digest()
        return nodes
