"""All that the plan may know of a game: its traits and its sizes."""

from typing import NamedTuple

from regretless.engines.graph.form import GraphForm
from regretless.engines.payoff_sizes import PayoffSizes
from regretless.engines.tree.form import SequenceForm
from regretless.engines.vector.tables import fits_in_memory, require_memory, table_bytes
from regretless.rules.playouts import estimate_nodes
from regretless.rules.referee import Referee
from regretless.training.forms import GRAPH, TREE, FormName, Forms


class Extent(NamedTuple):
    nodes: int  # or a one-shot game's cells
    infosets: int
    slots: int  # pairs of information set and action
    constant_sum: bool = False
    forgetfulness: str | None = None
    perfect_recall: bool = True
    is_lopsided: bool = False  # as in PayoffSizes
    rectangles: int = 0  # in a sequence form that is made of them. `nodes` then counts additions
    histories: float = 0  # of a Python game's graph: the nodes that its tree has, or infinity with cycles


class Facts:
    """Numbers alone go out, so a test can plan from made-up ones.

    Finding a size can take minutes, so each is found only when asked for. What is built to count it stays in `forms`,
    and the run then uses it. So what is built already is a fact too: it costs nothing, and no `limit` applies to it.
    """

    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self.traits = forms.played.traits

    @property
    def name(self) -> str:
        return self._forms.played.name

    @property
    def players(self) -> int:
        return self._forms.played.players

    def open_graph(self, limit: int | None = None) -> Extent | None:
        """None unless player and view pin down the state, and there are at most `limit` nodes."""
        form = self._forms.open_graph(limit)
        return _size_of(form) if form else None

    def state_graph(self, required: bool = False) -> Extent | None:
        """That of a Python game, whatever is hidden. If it is `required` but does not fit, TooLargeError says why."""
        form = self._forms.state_graph(required)
        return _size_of(form)._replace(histories=form.histories) if form else None

    def any_graph(self) -> Extent | None:
        return self.state_graph() or self.open_graph()

    @property
    def calls_python(self) -> bool:
        """Whether a sampled learner would, at every move."""
        return self._forms.played.calls_python

    @property
    def advice(self) -> str | None:
        """On the forms that have been tried so far."""
        return self._forms.played.advice

    def tree(self, limit: int | None = None) -> Extent:
        """TooLargeError if there are more than `limit` nodes, or than memory allows."""
        form = self._forms.tree(limit)
        return _size_of(form)._replace(rectangles=form.rectangles)

    @property
    def has_tree(self) -> bool:
        """Whether it is built already, so that it costs nothing."""
        return self._forms.built.tree is not None

    @property
    def walked(self) -> Extent | None:
        """None if the game is too large for sampled learners to walk its nodes."""
        nodes = self._forms.played.walked
        return Extent(nodes.size, nodes.views.rows, nodes.views.slots) if nodes else None

    def estimated_nodes(self, branching: set[int] | None = None) -> float:
        """Of the whole tree, or of a traversal that tries every action of the `branching` players alone."""
        return estimate_nodes(Referee(self._forms.played.sampled_machine), branching)

    def payoff_sizes(self, name: FormName | None) -> PayoffSizes:
        """Of a form that the plan has chosen to measure on."""
        form = self._forms.tree() if name == TREE else self._forms.built.graph if name == GRAPH else None
        return (form or self._forms.vector_game).payoff_sizes

    # The rest are of the vector form.

    @property
    def lines(self) -> int:
        """The public sequences of moves. 0 in a game that has no vector form."""
        return self._forms.vector_game.root.size if self.traits.vector else 0

    @property
    def vector_infosets(self) -> int:
        return sum(self._forms.vector_game.infosets_by_player)

    @property
    def largest_payoff(self) -> float:
        return self._forms.vector_game.payoff_range[0]

    @property
    def quick_to_measure(self) -> bool:
        return self._forms.vector_game.quick_to_measure or self._forms.built.vector is not None

    def vector_bytes(self, bits: int) -> int:
        """Of one table."""
        return table_bytes(self._forms.vector_game, bits)

    def has_memory_for(self, bits: int, tables: int) -> bool:
        return fits_in_memory(self._forms.vector_game, bits, tables)

    def require_memory_for(self, bits: int, tables: int) -> None:
        require_memory(self._forms.vector_game, bits, tables)


def _size_of(form: GraphForm | SequenceForm) -> Extent:
    return Extent(
        form.size,
        form.infosets,
        form.layout.views.slots,
        form.constant_sum,
        form.forgetfulness,
        form.perfect_recall,
        form.payoff_sizes.is_lopsided,
    )
