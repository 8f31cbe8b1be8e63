"""The representations of one game that engines work on. Each is built when it is first needed, and then kept."""

import math
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from regretless.core.policy import Layout
from regretless.engines.engine import Form
from regretless.engines.graph.form import GraphForm
from regretless.engines.graph.responding import count_memories
from regretless.engines.tree.form import SequenceForm
from regretless.engines.tree.one_shot import OneShotForm
from regretless.engines.tree.open_form import OpenForm
from regretless.engines.tree.rectangle_form import RectangleForm, bytes_for
from regretless.engines.tree.tree_form import TreeForm
from regretless.engines.vector.form import VectorForm
from regretless.engines.vector.game import VectorGame
from regretless.rules.played import PlayedGame
from regretless.rules.recall_machine import RecallMachine
from regretless.support import memory
from regretless.support.errors import TooLargeError
from regretless.support.warning import warn_caller

# Each form goes by the name of its engine, as in the option `form`.
FormName: TypeAlias = Literal["sampled", "graph", "tree", "vector"]
SAMPLED: Final = "sampled"
GRAPH: Final = "graph"
TREE: Final = "tree"
VECTOR: Final = "vector"

RECTANGLES_FROM = 1_000_000  # histories


@dataclass
class _Built:
    graph: GraphForm | None = None
    tree: SequenceForm | None = None
    unit_tree: SequenceForm | None = None
    vector: VectorForm | None = None
    has_warned: bool = False
    outgrown: int = 0  # bytes that rectangles have been found not to fit in


class Forms:
    """Which form to use is for the plan to say. Only how the sequence form stores its payoffs is chosen here.

    A `limit` is on building, not on what is built.
    """

    def __init__(self, played: PlayedGame) -> None:
        self.played = played
        self.built: _Built = played.findings.forms or _Built()
        played.findings.forms = self.built
        self.built.has_warned &= played.traits.compiled  # the author of a Python game hears of it in every call

    def open_graph(self, limit: int | None = None) -> GraphForm | None:
        """None unless player and view pin down the state, and there are at most `limit` nodes."""
        graph = self.played.open_graph(limit)
        if graph and self.built.graph is None:
            self.built.graph = GraphForm(graph)
        return self.built.graph if graph else None

    def state_graph(self, required: bool = False) -> GraphForm | None:
        """That of a Python game, whatever is hidden. If it is `required` but does not fit, TooLargeError says why."""
        states = self.played.graph_machine(required)
        if states and self.built.graph is None:
            self.built.graph = GraphForm(states.graph)
        return self.built.graph if states else None

    def any_graph(self) -> GraphForm | None:
        return self.open_graph() or self.state_graph()

    def tree(self, limit: int | None = None) -> SequenceForm:
        """The sequence form. TooLargeError if it would take more than `limit` nodes, or than memory allows."""
        if self.built.tree is None:
            played, traits = self.played, self.played.traits
            if traits.one_shot:
                self.built.tree = OneShotForm(played.machine, traits.one_shot())
            elif (recall := played.recall) and played.players == 2 and _takes_rectangles(recall, limit):
                self.built.tree = self._rectangles(recall)
            elif traits.perfect_information:
                self.built.tree = OpenForm(played.tree(limit), traits.simultaneous)
            else:
                self.built.tree = TreeForm(played.tree(limit))
        return self.built.tree

    def layout(self) -> Layout:
        """All the game's views: as it lists them itself, or else from its tree."""
        own = self.played.traits.layout
        return own() if own else self.tree().layout

    def unit_tree(self) -> SequenceForm:
        """The same with every payoff 1, whose counterfactual values are the information sets' reach."""
        if self.built.unit_tree is None:
            if (recall := self.played.recall) and self.tree().rectangles:
                self.built.unit_tree = RectangleForm(recall, unit=True)
            else:
                self.built.unit_tree = TreeForm(self.played.tree(), unit=True)
        return self.built.unit_tree

    def _rectangles(self, machine: RecallMachine) -> RectangleForm:
        """A refusal is kept as advice, for the run that falls back on sampling."""
        found, room = self.played.findings, memory.budget()
        if room > self.built.outgrown:
            try:
                _require_room(machine, room)
                form, found.advice = RectangleForm(machine), None
                return form
            except TooLargeError as error:
                self.built.outgrown, found.advice = room, str(error)
        raise TooLargeError(found.advice)

    @property
    def vector_game(self) -> VectorGame:
        game: VectorGame = self.played.traits.vector
        return game

    def vector(self) -> VectorForm:
        if self.built.vector is None:
            self.built.vector = VectorForm(self.vector_game)
        return self.built.vector

    def to_measure(self, name: FormName) -> Form:
        """The form that a plan has chosen to measure on. Imperfect recall is warned of, once."""
        form = self.vector() if name == VECTOR else self.tree() if name == TREE else self.any_graph()
        assert form is not None
        if form.forgetfulness and not self.built.has_warned:
            self.built.has_warned = True
            warn_caller(form.forgetfulness)
        return form


def _takes_rectangles(machine: RecallMachine, limit: int | None) -> bool:
    """A small tree is built in no time, and serves every algorithm. A limit is on histories, whichever is built."""
    return RECTANGLES_FROM < machine.plain.graph.tree_size() <= (limit or math.inf)


def _require_room(machine: RecallMachine, room: int) -> None:
    count = count_memories(machine.plain.graph)
    if (needed := bytes_for(count.sequences, count.members)) > room:
        raise TooLargeError(
            f"With perfect recall the game has about {count.infosets:.2g} information sets, which would need "
            f"{memory.format_size(needed)} where {memory.format_size(room)} is allowed. Make it shorter or smaller, "
            f"leave detail out of its views, or raise {memory.VARIABLE}. Solving it without remembering usually gives "
            "a stronger bot than sampling so many does."
        )
