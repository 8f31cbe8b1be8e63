"""A remembering game, for measuring a strategy that goes by the last view alone."""

from regretless.core.alignment import StrategyLike, by_last_view
from regretless.core.memories import Memories
from regretless.engines.engine import Evaluation
from regretless.engines.graph.form import GraphForm


class LastViewForm:
    """The plain game's graph is enough for that, however many memories there are. It counts the plain game's views."""

    perfect_recall = True
    forgetfulness: str | None = None

    def __init__(self, plain: GraphForm, memories: Memories, responds: bool) -> None:
        """Unless it `responds`, it gives only the value."""
        self._plain, self._memories, self._responds = plain, memories, responds
        self.infosets, self.constant_sum, self.hides_nothing = plain.infosets, plain.constant_sum, plain.hides_nothing

    def evaluate(self, strategy: StrategyLike) -> Evaluation:
        forgetful = by_last_view(strategy, self._plain.layout.players, self._memories)
        assert forgetful is not None
        return self._plain.evaluate_remembering(forgetful) if self._responds else self._plain.value(forgetful)
