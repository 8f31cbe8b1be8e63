"""Safe re-solving: a new strategy for one player in a subgame, from which no hand of the rival gains.

Solving a subgame for the ranges that arrive can make the whole strategy more exploitable, since the rival is free to
arrive with others. Burch, Johanson and Bowling (2014), "Solving Imperfect Information Games Using Decomposition", let
each of the rival's hands h choose between entering the subgame and taking a fixed value, bound(h). That is safe, but
where the rival need not enter at all it leaves play arbitrary. So here the arriving range r always enters, and the rest
of the rival's first range w may. With BR(h) for a hand's best-response value against the new strategy, the player

    minimizes  Σ r(h) · BR(h)   subject to  BR(h) <= bound(h) for every h.

The multipliers of those constraints are the weights λ(h) >= 0 with which hands choose to enter. CFR trains on the
subgame against the range r + λ, while λ climbs by each hand's advantage, value(h) - bound(h). Where λ is capped at
c · w, this minimizes Σ r · BR + c · Σ w · max(BR - bound, 0) instead, which has an answer even if the bounds do not.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regretless.core.strategy import Strategy
from regretless.core.update_rules import UpdateRule
from regretless.engines.vector.adoption import graft
from regretless.engines.vector.betting import decision, fold
from regretless.engines.vector.engine import VectorCfr
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.labels import Line
from regretless.engines.vector.locks import NodeLock
from regretless.engines.vector.public_states import PublicState, Values
from regretless.engines.vector.strategy import BEST_RESPONSE, Average, average_of
from regretless.engines.vector.tables import VectorTable
from regretless.support.arrays import Floats, Ints
from regretless.support.run_loop import SlicedJob

_RULE = UpdateRule(alpha=1.5, beta=0, gamma=3)
_STEP = 0.5  # what λ / w grows by in a step that follows every iteration, for an advantage of one pot
_HANDS_AN_ITERATION = 128  # between steps. Each costs a traversal, but narrow ranges go round in circles with fewer
_FIRM = 1e30  # weights so large that no regret which the kernel adds to them changes the policy


@dataclass(frozen=True)
class Bounds:
    """What a strategy must hold the rival to. The arrays are over their columns at the subgame's root."""

    rival: int
    values: Floats  # bound(h): a counterfactual value, against the player's range in the subgame
    pots: Floats  # the counterfactual value of winning the pot
    first_range: Floats  # w(h), with the copies
    cap: float  # c, where w is scaled to be as likely as r


class Errors(NamedTuple):
    """Of an average strategy, in pots."""

    excess: float  # max(BR - bound, 0), as a mean over w
    gap: float  # the mean of what best responses gain, where the rival enters as they have on average, or stays out
    capped_gap: float  # the same, where they may also enter with all of c · w


class _Gadget(VectorGame):
    """A subgame, after a decision of the rival's whose policy is set from outside, to choose the range that enters."""

    def __init__(self, subgame: VectorGame, rival: int, rivals_range: Floats) -> None:
        super().__init__()
        self._subgame = subgame
        self.root = decision(0, rival, {"stay out": fold(0, (0, 0)), "enter": subgame.root})
        self.entered = Line(self.root).after("enter")
        self.streets = subgame.streets
        self.priors = (subgame.priors[0], rivals_range) if rival else (rivals_range, subgame.priors[1])
        self.advice = subgame.advice

    @cached_property
    def locks(self) -> dict[int, NodeLock]:
        subgame, locks = self._subgame, {}
        for line, board in subgame.locked_decisions():
            if line.node.own_rows:
                block = self.flat.cells(self.entered.number + line.number, board)[0]
                locks[block] = subgame.locks[subgame.flat.cells(line.number, board)[0]]
        return locks


class Resolving(SlicedJob):
    """Trains the strategy of the rival's opponent, in a subgame whose priors are the ranges that arrive."""

    def __init__(self, subgame: VectorGame, bounds: Bounds, bits: int, threads: int) -> None:
        """`bits` is 32 or 64."""
        self._bounds = bounds
        self._arriving = subgame.priors[bounds.rival]
        self._unit = float(self._arriving @ bounds.pots)
        self._first = bounds.first_range * self._unit / (bounds.first_range @ bounds.pots or 1)
        self._entering = np.zeros(len(self._first))  # λ / w
        self._between_steps = max(1, len(self._first) // _HANDS_AN_ITERATION)
        self._step = _STEP * self._between_steps**0.5
        self._gadget = _Gadget(subgame, bounds.rival, self._arriving + bounds.cap * self._first)
        self._engine = VectorCfr(self._gadget, _RULE, bits, threads)

    @property
    def done(self) -> int:
        return self._engine.iterations

    def work(self, count: int) -> None:
        last = self.done + count
        while self.done < last:
            if self.done % self._between_steps == 0:
                self._choose_range()
            self._engine.advance(min(last - self.done, self._between_steps - self.done % self._between_steps))

    def _choose_range(self) -> None:
        """Take a step in λ, and have the rival enter with r + λ."""
        gadget, bounds, rival = self._gadget, self._bounds, self._bounds.rival
        if self.done:
            current = _table_of(self._engine.last_iterate())
            values = current.values(rival, gadget.entered.number, 0, gadget.priors[1 - rival])
            advantage = (values - bounds.values) / np.where(bounds.pots > 0, bounds.pots, np.inf)
            self._entering = np.clip(self._entering + self._step * advantage, 0, bounds.cap)
        share = (self._arriving + self._entering * self._first) / gadget.priors[rival]
        regrets = VectorTable(self._engine.arrays()["regrets"])
        regrets.write(gadget, Line(gadget.root), 0, _FIRM * np.array([1 - share, share]))

    def errors(self) -> Errors:
        bounds, rival, values = self._bounds, self._bounds.rival, Values(0)
        _, state = PublicState.first(_table_of(self._engine.strategy())).after_actions()
        best = values.at(state, rival, BEST_RESPONSE)
        excess = np.maximum(best - bounds.values, 0)
        entered = np.maximum(state.reaches[rival] - self._arriving, 0)  # λ, on average
        gains = values.gain(state, 0) + values.gain(state, 1) + entered @ np.maximum(bounds.values - best, 0)
        more = (bounds.cap * self._first - entered) @ excess
        return Errors(*(float(total / self._unit) for total in (self._first @ excess, gains / 2, (gains + more) / 2)))

    def write_into(self, result: Average) -> None:
        """Put the player's average strategy into a table of the subgame."""

        def places(street: int, board: int, player: int) -> tuple[int, Ints]:
            return board, np.arange(len(result.game.hands(street, board, player)))

        trained, player = _table_of(self._engine.strategy()), 1 - self._bounds.rival
        graft(result, Line(result.game.root), 0, trained, self._gadget.entered, places, [player])


def _table_of(strategy: Strategy) -> Average:
    average = average_of(strategy)
    assert average is not None
    return average
