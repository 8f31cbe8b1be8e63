"""A game in sequence form: exact values, best responses and exploitability."""

import numpy as np

from regretless.core.alignment import StrategyLike, aligned
from regretless.core.arrays import Floats, Ints, spread
from regretless.core.engine import Evaluation
from regretless.core.labels import literal
from regretless.core.nodes import Nodes
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.tree.panels import PanelMatrix
from regretless.tree.payoffs import EndingList, Payoffs
from regretless.tree.seat import Seat
from regretless.tree.sequences import Sequences
from regretless.tree.treeplex import Treeplex


class TreeForm:
    """Sequences are numbered by player, then by depth and number of actions.

    After them come each player's empty sequence and one spare. With perfect recall a sequence is the slot
    of `layout` with the same number. Without it, `slots` gives each sequence's slot.
    """

    def __init__(self, nodes: Nodes) -> None:
        self.players = nodes.machine.players
        self.size = nodes.size
        self.largest_payoff, self.constant_sum = nodes.payoff_range()

        found = Sequences(nodes)
        self.forgetfulness = found.forgetful and _show_forgetting(nodes, *found.forgetful)
        infosets = found.infosets
        order = np.lexsort((np.diff(infosets.firsts), found.depths(), infosets.seats))
        self.counts = np.diff(infosets.firsts)[order]
        self.owners = infosets.seats[order]
        self.firsts = np.concatenate([[0], np.cumsum(self.counts)])
        self.sequences = infosets.slots
        renumbered = np.empty(self.sequences + 1, np.int32)
        renumbered[_expand(infosets.firsts[order], self.firsts)] = np.arange(self.sequences)
        rows, parents = infosets.keys[order].astype(np.intp).T
        self.parents = np.where(parents == 0, self.sequences + self.owners.astype(int), renumbered[parents - 1])
        self._lay_out(nodes, np.ascontiguousarray(rows))

        endings = np.asarray(found.at_endings)
        for player in range(self.players):
            renumbered[-1] = self.sequences + player
            endings[:, player] = renumbered[endings[:, player]]
        chance = np.asarray(found.chance_at_endings)
        self.seats = [
            self._seat(player, self._payoffs(player, endings, chance * nodes.payoffs[:, player]))
            for player in range(self.players)
        ]

    def _lay_out(self, nodes: Nodes, rows: Ints) -> None:
        """Order the views as their information sets are. `rows` gives each set's view."""
        self.slots: Ints | None = None
        if self.forgetfulness is None:
            views = nodes.views.reordered(rows)
        else:
            distinct = rows[np.sort(np.unique(rows, return_index=True)[1])]
            views = nodes.views.reordered(distinct)
            first_slots = np.empty(views.rows, np.int32)
            first_slots[distinct] = views.firsts[:-1]
            self.slots = _expand(first_slots[rows], self.firsts).astype(np.int32)
        self.layout = Layout(views, nodes.machine, self.players)
        self.infosets = views.rows

    def _payoffs(self, player: int, endings: Ints, amounts: Floats) -> Payoffs:
        if self.players != 2:
            return EndingList(endings, amounts, player)
        return PanelMatrix(endings[:, player], endings[:, 1 - player], amounts, self.sequences + 2)

    def _seat(self, player: int, payoffs: Payoffs) -> Seat:
        start, stop = np.searchsorted(self.owners, [player, player + 1])
        root = self.sequences + player
        treeplex = Treeplex(self.counts[start:stop], self.parents[start:stop], int(self.firsts[start]), root)
        views = self.layout.views
        return Seat(treeplex, payoffs, *views.firsts[np.searchsorted(views.seats, [player, player + 1])])

    def vector(self) -> Floats:
        """Zeros, one for each sequence."""
        return np.zeros(self.sequences + self.players + 1)

    def by_sequence(self, by_slot: Floats) -> Floats:
        result = self.vector()
        result[: self.sequences] = by_slot if self.slots is None else by_slot[self.slots]
        return result

    def evaluate(self, strategy: StrategyLike) -> Evaluation:
        policy = aligned(strategy, self.layout)
        reach, scratch = self._reach(policy), self.vector()
        value, best = zip(*(seat.evaluate(reach, scratch) for seat in self.seats), strict=True)
        return Evaluation(value, None if self.forgetfulness else best, policy.unseen)

    def best_response(self, strategy: StrategyLike, player: int) -> tuple[Strategy, float]:
        policy = aligned(strategy, self.layout)
        choices = self.by_sequence(policy.probabilities)
        _, value = self.seats[player].evaluate(self._reach(policy), self.vector(), choices)
        return Strategy._of_policy(Policy(self.layout, choices[: self.sequences])), value

    def _reach(self, policy: Policy) -> Floats:
        reach = self.by_sequence(policy.probabilities)
        for seat in self.seats:
            seat.realise(reach, reach)
        return reach


def _expand(starts: Ints, firsts: Ints) -> Ints:
    """Ranges that count up from each of `starts`, with the lengths of the rows of `firsts`, end to end."""
    return np.asarray(spread(starts - firsts[:-1], firsts) + np.arange(firsts[-1]))


def _show_forgetting(nodes: Nodes, one: int, other: int) -> str:
    node = nodes.table[one]
    view = nodes.machine.view_label(tuple(nodes.views.keys[node["data"]].tolist()))
    return (
        f"Player {node['turn']}'s view {literal(view)} forgets what they once knew or did (imperfect recall): "
        f"it is the same after [{nodes.history(one)}] and after [{nodes.history(other)}]."
    )
