"""The sampled learners by name: their options, and how their counters become a strategy and a table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from regretless.core.arrays import Arrays, Floats, Ints, normalised, row_sums, spread
from regretless.core.labels import Label
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.core.table import Table, as_ratios
from regretless.sampled.results import Results
from regretless.sampled.sampler import Sampler
from regretless.sampled.walker import Walker

Options = Mapping[str, Any]


class Rule(Protocol):
    uses_stacks: bool

    def sampler(self, walker: Walker, seed: int, first: int, stride: int) -> Sampler: ...


@dataclass(frozen=True)
class Learner:
    summary: str
    rule: Callable[..., Rule]  # takes the number of players, and the options
    options: dict[str, Any]
    weights: Callable[[Floats, Ints, Options], Floats]  # from cells to what is played, in proportion
    columns: Callable[[Floats], Arrays]
    describe: Callable[[Mapping[Label, tuple[Any, ...]]], str] = as_ratios
    converges: bool = False
    largest_batch: int = 1 << 18

    def strategy(self, layout: Layout, cells: Floats, options: Options) -> Strategy:
        firsts = layout.views.firsts
        visits = row_sums(cells[:, 1], firsts)
        probabilities = normalised(self.weights(cells, firsts, options), firsts)
        return Strategy._of_policy(Policy(layout, probabilities, visits > 0, visits))

    def table(self, layout: Layout, cells: Floats) -> Table:
        return Table(self.columns(cells), layout, self.describe)


def _games_beyond_exploration(cells: Floats, firsts: Ints, options: Options) -> Floats:
    games = cells[:, 1]
    if not len(games):
        return games
    floor = 1.5 * options["explore"] * row_sums(games, firsts) / np.diff(firsts)
    most = np.maximum.reduceat(games, firsts[:-1])
    return np.where(games >= spread(np.minimum(floor, most), firsts), games, 0.0)


LEARNERS = {
    "results": Learner(
        "the result table: play what has gained most",
        Results,
        {"explore": 0.01},
        _games_beyond_exploration,
        lambda cells: {"gains": cells[:, 0].copy(), "games": cells[:, 1].astype(np.int64)},
    ),
}
