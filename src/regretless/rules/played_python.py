"""Games in plain Python, played on their graphs of states, with or without perfect recall."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from regretless.core.game import Game
from regretless.core.labels import Label
from regretless.core.memories import MOST_WORDS, Memories
from regretless.core.names import LabelIndex
from regretless.core.policy import Layout
from regretless.rules import graph_cache
from regretless.rules.builder import hides_state
from regretless.rules.enumeration import enumerate_states, enumerate_within
from regretless.rules.findings import Findings, keep, kept
from regretless.rules.graph_cache import Refusal
from regretless.rules.graphing import difference, graph_of, move_limit
from regretless.rules.nodes import Nodes
from regretless.rules.played import MERGED_NODES, PlayedGame
from regretless.rules.playouts import fingerprint
from regretless.rules.python_machine import PythonMachine
from regretless.rules.recall_machine import RecallMachine
from regretless.rules.referee import Referee
from regretless.rules.signature import changed, has_ids, signature
from regretless.rules.simultaneous import in_turns
from regretless.rules.state_graph import GraphMachine, StateGraph
from regretless.rules.wrappers import unwrapped
from regretless.support.errors import TooLargeError


def played_as(game: Game, label_index: LabelIndex | None = None, is_packed: bool | None = None) -> PlayedGame:
    """The last two are those of an earlier run: its labels, and whether its keys were a RecallMachine's."""
    game = in_turns(game)
    traits = game._rl_traits
    if traits.remembers and traits.wraps:
        plain = played_as(traits.wraps, label_index if is_packed else None)
        states = plain.graph_machine(required=bool(is_packed))
        if states and not states.graph.cyclic and is_packed is not False:
            memories = Memories.for_turns(states.label_index, states.graph.most_turns())
            memories.plain_layout = Layout(states.graph.nodes.views, states, states.players)
            if memories.words <= MOST_WORDS:
                return PlayedWithRecall(game, plain, RecallMachine(states, memories))
        return PlayedAsWrapped(game, None if is_packed else label_index, plain)
    has_graph = not (traits.machine or traits.keeps_history or traits.hides_chance)
    return (PlayedOnGraph if has_graph else PlayedGame)(game, label_index)


class PlayedOnGraph(PlayedGame):
    """A game in plain Python. Its rules are asked for the graph of states, and every other form is made from that.

    A user can change the game between calls, so its findings hold only while its signature does.
    """

    machine: PythonMachine
    label_index: LabelIndex

    def _set_up(self, label_index: LabelIndex | None) -> None:
        self._written = unwrapped(self.game)
        self._signature = signature(self._written)
        self.findings = Findings()
        if (found := kept(self._written, False)) and self._still_hold(found):
            if found.graph_machine and label_index in (None, found.graph_machine.label_index):
                self.findings, label_index = found, found.graph_machine.label_index
            elif found.refusal:
                self.findings = Findings(advice=found.advice, refusal=found.refusal)
        self._play_in_python(label_index or LabelIndex())

    def _still_hold(self, found: Findings) -> bool:
        """A part that is signed by its id can change unseen, so then some random games are compared too."""
        if not changed(found.signature, self._signature) <= found.volatile:
            return False
        return not (found.graph_machine and has_ids(self._signature) and difference(found.graph_machine, self.game))

    def graph_machine(self, required: bool = False) -> GraphMachine | None:
        found = self.findings
        if found.graph_machine is None and not (found.refusal and found.refusal.covers(required, move_limit())):
            result = graph_of(self.machine, graph_cache.name_for(self._signature, self.fingerprint), required)
            if isinstance(result, Refusal):
                found.refusal, found.advice = result, result.advice
            else:
                found.graph_machine, found.advice = result
            self._keep_findings()
        if required and found.graph_machine is None:
            raise TooLargeError(f"{found.advice} A sampled algorithm such as 'outcome' can train it as it is.")
        return found.graph_machine

    def _keep_findings(self) -> None:
        """Rules may change their own game. Asked the same again, they leave a memo as it is, but not a counter."""
        found = self.findings
        found.signature = signature(self._written)
        if changed(self._signature, found.signature):
            fingerprint(self.machine)
            before, found.signature = found.signature, signature(self._written)
            found.volatile = changed(before, found.signature)
        keep(self._written, False, found)

    def open_graph(self, limit: int | None = None) -> StateGraph | None:
        found = self.findings
        if found.graph_machine is None and limit and not hides_state(Referee(self.machine)):
            with suppress(TooLargeError):
                self.graph_machine(required=True)
        if found.open_graph is None and (states := self.graph_machine()) and states.graph.hides_nothing:
            found.open_graph = states.graph
            is_small = not states.graph.cyclic and states.graph.nodes.size <= MERGED_NODES
            if is_small and (nodes := enumerate_states(states, MERGED_NODES)):
                self._digested(nodes)  # runs of format 1 hold the digest of these
        return found.open_graph

    @property
    def walked(self) -> Nodes | None:
        """A walker counts no moves, so it could not leave a cycle."""
        states = self.graph_machine()
        return states.graph.nodes if states and not states.graph.cyclic else None

    def _tree_within(self, limit: int, with_stacks: bool) -> Nodes:
        states = self.graph_machine(required=True)
        assert states is not None
        self.open_graph()  # so that the digest does not depend on which was asked for first
        return enumerate_within(states, limit, with_stacks, states.graph.tree_size())


class _PlayedRemembering(PlayedGame):
    """It has the plain game's histories, which that game's graph can count."""

    plain: PlayedGame

    def _tree_within(self, limit: int, with_stacks: bool) -> Nodes:
        states = self.plain.graph_machine()
        return enumerate_within(self.machine, limit, with_stacks, states.graph.tree_size() if states else None)


class PlayedWithRecall(_PlayedRemembering):
    """A remembering game whose plain game has a graph without cycles. It is then as good as compiled."""

    recall: RecallMachine

    def __init__(self, game: Game, plain: PlayedGame, machine: RecallMachine) -> None:
        self.plain, self.recall, self.machine = plain, machine, machine
        super().__init__(game)

    def _set_up(self, label_index: LabelIndex | None) -> None:
        self.traits = replace(self.traits, machine=self.machine)
        self.label_index = self.plain.label_index
        self.findings = self.plain.findings.remembering = self.plain.findings.remembering or Findings()

    def state_at(self, memory: bytes) -> tuple[Game, Any]:
        """The plain game's, as memories are of no use to an agent that reads states."""
        return self.plain.game, self.plain.replay.state(self.recall.plain.state_number(memory))

    def as_given(self, player: int, view: Any, actions: Sequence[Label]) -> tuple[Any, list[Any]]:
        memory = []
        for earlier, action in zip(view[:-1:2], view[1::2], strict=True):
            seen, (done,) = self.plain.as_given(player, earlier, [action])
            memory += [seen, done]
        seen, offered = self.plain.as_given(player, view[-1], actions)
        return (*memory, seen), offered


class PlayedAsWrapped(_PlayedRemembering):
    """Any other remembering game. It is played through Python, where a view grows with every turn."""

    def __init__(self, game: Game, label_index: LabelIndex | None, plain: PlayedGame) -> None:
        super().__init__(game, label_index)
        self.plain = plain
