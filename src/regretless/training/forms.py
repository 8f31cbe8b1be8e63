"""The representations of one game that engines work on. Each is built when it is first needed, and then kept."""

from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

from regretless.engines.engine import Form
from regretless.engines.graph.form import GraphForm
from regretless.engines.tree.form import SequenceForm
from regretless.engines.tree.one_shot import OneShotForm
from regretless.engines.tree.open_form import OpenForm
from regretless.engines.tree.tree_form import TreeForm
from regretless.engines.vector.form import VectorForm
from regretless.engines.vector.game import VectorGame
from regretless.rules.played import PlayedGame
from regretless.support.warning import warn_caller

# Each form goes by the name of its engine, as in the option `form`.
FormName: TypeAlias = Literal["sampled", "graph", "tree", "vector"]
SAMPLED: Final = "sampled"
GRAPH: Final = "graph"
TREE: Final = "tree"
VECTOR: Final = "vector"


@dataclass
class _Built:
    graph: GraphForm | None = None
    tree: SequenceForm | None = None
    vector: VectorForm | None = None
    has_warned: bool = False


class Forms:
    """It chooses nothing. Which form to use is for the plan to say. A `limit` is on building, not on what is built."""

    def __init__(self, played: PlayedGame) -> None:
        self.played = played
        self.built: _Built = played.findings.forms or _Built()
        played.findings.forms = self.built

    def graph(self, limit: int | None = None) -> GraphForm | None:
        """None unless player and view pin down the state, and there are at most `limit` nodes."""
        if self.built.graph is None and (nodes := self.played.graph(limit)):
            self.built.graph = GraphForm(nodes)
        return self.built.graph

    def tree(self, limit: int | None = None) -> SequenceForm:
        """The sequence form. TooLargeError if it would take more than `limit` nodes, or than memory allows."""
        if self.built.tree is None:
            played, traits = self.played, self.played.traits
            if traits.one_shot:
                self.built.tree = OneShotForm(played.machine, traits.one_shot())
            elif traits.perfect_information:
                self.built.tree = OpenForm(played.tree(limit), traits.simultaneous)
            else:
                self.built.tree = TreeForm(played.tree(limit))
        return self.built.tree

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
        form = self.vector() if name == VECTOR else self.tree() if name == TREE else self.graph()
        assert form is not None
        if form.forgetfulness and not self.built.has_warned:
            self.built.has_warned = True
            warn_caller(form.forgetfulness)
        return form
