"""How much each seat could gain by a best response, from deals that training has never seen.

A seat acts once, so its best response goes all in wherever that gains anything, and wins Σ max(gain, 0) − frequency ×
gain more than the strategy does, over its nodes and hands. With estimates for the gains, noise can only raise the mean
of that sum, since it is convex. So that is the figure given, and its margin makes the interval's upper end. For the
lower end, a response is chosen on half of the deals and scored on the rest, where it cannot beat the true best.
"""

import threading
from dataclasses import dataclass

import numpy as np

from regretless.agents.intervals import student
from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import all_nodes, decisions
from regretless.poker.tournament.evaluation import Evaluator, deals_by_node
from regretless.support.arrays import Flags, Floats
from regretless.support.waiting import Report

_BATCHES = 16  # independent estimates, whose spread gives the margins
_FEWEST, _MOST = 2000, 25_000  # deals in a batch at a time. Between rounds of those, Ctrl-C is heard
_FOR_VALUES = 18  # seats dealt in for the values, for each of the other deals, which take much longer


@dataclass(frozen=True)
class Measured:
    """Margins and intervals are at 95%."""

    strategy: Floats
    deals: int  # 0 where the figures are exact
    values: Floats  # [seat]
    value_margins: Floats
    gains: Floats  # [seat]: from a best response that keeps to the locks
    gain_intervals: Floats  # [seat][end]
    lock_costs: Floats  # [seat]: what it would gain by ignoring them, too
    reach: Floats  # [node][class]
    hand_gains: Floats  # [node][class]: over folding. NaN for a hand that was never live there
    hand_margins: Floats


def measured(
    setup: Setup,
    strategy: Floats,
    locked: list[int],
    evaluator: Evaluator,
    deals: int,
    cancel: threading.Event,
    report: Report,
) -> Measured:
    has_choice = decisions(setup)
    is_locked = np.isin(np.arange(len(strategy)), locked)
    is_own = np.array([node.seat for node in all_nodes(setup.seats)]) == np.arange(setup.seats)[:, None]
    at_a_time = min(max(deals // _BATCHES, _FEWEST), _MOST)
    by_node = deals_by_node(strategy, has_choice, at_a_time)
    rounds = 1 if evaluator.is_exact else max(round(deals / _BATCHES / at_a_time), 1)
    sums, values = np.zeros((_BATCHES, 2, *strategy.shape)), np.zeros((_BATCHES, setup.seats))
    for done in range(1, rounds + 1):
        for batch in range(_BATCHES):
            sums[batch] += evaluator.sums(strategy, by_node)
            values[batch] += evaluator.values(strategy, _FOR_VALUES * at_a_time // setup.seats)
        report(done, rounds)
        if cancel.is_set():
            break
    reach, gain = sums.swapaxes(0, 1) / done

    def won_by_response(chosen_on: Floats, scored_on: Floats, nodes: Flags) -> Floats:
        """[batch][seat]."""
        change = (chosen_on.mean(axis=0) > 0) - strategy
        return np.asarray(np.einsum("bnc,nc->bn", scored_on, change) @ (is_own & nodes).T)

    upper = won_by_response(gain, gain, has_choice & ~is_locked)
    lower = won_by_response(gain[::2], gain[1::2], has_choice & ~is_locked)
    gains = np.maximum(upper.mean(axis=0), 0)
    mean_reach = reach.mean(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        hand_gains = gain.mean(axis=0) / mean_reach
        hand_margins = _margin(gain - hand_gains * reach) / mean_reach  # those of a ratio
    return Measured(
        strategy=strategy,
        deals=0 if evaluator.is_exact else done * _BATCHES * int(by_node.sum()),
        values=values.mean(axis=0) / done,
        value_margins=_margin(values / done),
        gains=gains,
        gain_intervals=np.column_stack(
            [np.clip(lower.mean(axis=0) - _margin(lower), 0, gains), gains + _margin(upper)]
        ),
        lock_costs=np.maximum(won_by_response(gain, gain, is_locked).mean(axis=0), 0),
        reach=mean_reach,
        hand_gains=hand_gains,
        hand_margins=hand_margins,
    )


def _margin(batches: Floats) -> Floats:
    """Student's, of their mean. Equal ones give exactly 0."""
    return np.asarray(student(len(batches) - 1) * (batches - batches[0]).std(axis=0, ddof=1) / np.sqrt(len(batches)))
