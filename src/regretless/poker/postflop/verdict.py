"""What the solver makes of one decision with one hand."""

from dataclasses import dataclass

import numpy as np

from regretless.games.holdem.real_cards import hand_texts
from regretless.poker.postflop.node import PostflopNode
from regretless.support.errors import InputError, unknown


@dataclass(frozen=True)
class Verdict:
    """One action, beside the solver's. Amounts are in chips.

    Attributes
    ----------
    hand, action
        The cards that were held, as in "AsKs", and what was done with them.
    mix, evs
        For each action: how often the solver takes it with this hand, and its EV if the hand plays its best from then
        on, against the solver. That is at least `PostflopNode.action_ev`.
    loss
        How far the action's EV falls short of the best one's.
    pot, exploitability_pct
        Those of the node.
    """

    hand: str
    action: str
    mix: dict[str, float]
    evs: dict[str, float]
    loss: float
    pot: float
    exploitability_pct: float | None


def verdict(node: PostflopNode, hand: int, action: str) -> Verdict:
    """Judge one of `node.actions`, taken with the hand that has this index in `cards.HANDS`."""
    mix, evs, cards = node.strategy[:, hand], node._best_action_ev[:, hand], hand_texts()[hand]
    if action not in node.actions:
        raise unknown("action", action, node.actions)
    if np.isnan(mix).any():
        raise InputError(f"{cards} is not in the range of the player to act on {node.board}.")
    if np.isnan(evs).any():
        raise InputError(f"No hand that can be dealt beside {cards} gets to '{node.line}', so it has no EV there.")
    by_action = dict(zip(node.actions, evs.tolist(), strict=True))
    loss = max(by_action.values()) - by_action[action]
    shares = dict(zip(node.actions, mix.tolist(), strict=True))
    return Verdict(cards, action, shares, by_action, loss, node.pot, node.exploitability_pct)
