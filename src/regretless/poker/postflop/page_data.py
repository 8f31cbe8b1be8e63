"""A solution as the scripts in `page` read it, for the report and the web app alike.

A decision's *numbers* are, for each player, rows over the hands of their first range: weight, matchups, category,
equity, and EV in pots. The player to act also has each action's share, each action's EV, and the loss against the best.
"""

import base64
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from regretless.cards.categories import DRAWS, MADE_HANDS, categories
from regretless.cards.deck import HANDS
from regretless.cards.textures import CARD_FEATURES, CARD_TEXTURE
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.strategy import BEST_RESPONSE, EVALUATE
from regretless.games.holdem.real_cards import CARD_NAMES
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import PASSIVE
from regretless.poker.postflop import accuracy
from regretless.poker.postflop.next_cards import equity_and_evs, range_means
from regretless.poker.postflop.node import PostflopNode
from regretless.support.arrays import Floats
from regretless.support.errors import InputError
from regretless.support.waiting import Report

if TYPE_CHECKING:
    from regretless.poker.postflop.solution import PostflopSolution

TEXTURES = [group for name in CARD_TEXTURE for group in CARD_FEATURES[name].groups]


def spot_data(spot: Postflop) -> dict[str, Any]:
    return {
        "board": list(spot.board),
        "pot": spot.pot,
        "hands": [HANDS[weights > 0].tolist() for weights in spot.ranges],
        "madeHands": MADE_HANDS,
        "draws": DRAWS,
        "textures": TEXTURES,
        "losingPct": accuracy.LOSING_PCT,
        "losingShare": accuracy.LOSING_SHARE,
    }


def betting_data(spot: Postflop, node: PublicNode) -> dict[str, Any]:
    """What does not depend on the cards. A bet's share is what it adds to a call, over the pot after that call."""
    is_decision, called = node.kind is Kind.DECISION, max(node.put_in)
    all_in = (spot.stakes.pot / 2 + spot.stakes.stack) / spot.stakes.per_chip
    actions = [
        {"label": label, "share": None if label in PASSIVE else (max(child.put_in) - called) / (2 * called)}
        for label, child in (node.children if is_decision else {}).items()
    ]
    return {
        "pot": sum(node.put_in),
        "stacks": [all_in - own for own in node.put_in],
        "player": node.mover if is_decision else None,
        "actions": actions,
        "ending": None if is_decision or node.leads_on else "fold" if node.kind is Kind.FOLD else "showdown",
    }


def decision_facts(node: PostflopNode) -> dict[str, Any]:
    reach, error = (figure and float(f"{figure:.4g}") for figure in (node.reach, node.exploitability_pct))
    is_locked = node._spot.locked.at(node._path) is not None
    return {"reach": reach, "error": error, "fault": node._fault, "isLocked": is_locked}


def numbers_of(node: PostflopNode, player: int) -> Floats:
    matchups, (made, draw) = node._matchups(player), categories(node._cards)
    rows = [node.weights[player], matchups / (matchups.max() or 1), made * len(DRAWS) + draw]
    rows += [node.equity[player], node.ev[player] / node.pot]
    if player == node.player:
        rows += [*node.strategy, *node.action_ev / node.pot, node._losses / node.pot]
    return np.array(rows)[:, node._opened._spot.ranges[player] > 0].ravel()


def textures_of(board: Sequence[int]) -> list[str]:
    """Those of its last card."""
    return [CARD_FEATURES[name].groups[CARD_FEATURES[name].place(board)] for name in CARD_TEXTURE]


# The rest is for a page that asks for one node at a time.


def node_data(solution: "PostflopSolution", steps: Sequence[str]) -> dict[str, Any]:
    """Its numbers are float32, in base 64."""
    node = solution.node(steps)
    data = betting_data(node._spot, node._node)
    if node.player is None:
        return data
    numbers = [base64.b64encode(numbers_of(node, player).astype("<f4").tobytes()).decode() for player in (0, 1)]
    return data | decision_facts(node) | {"numbers": numbers, "notes": node._notes_on_demand}


def next_cards_data(solution: "PostflopSolution", steps: Sequence[str]) -> dict[str, Any] | str:
    """Or a sentence on why there is no report."""
    node = solution.node(steps)
    if not node._node.leads_on:
        raise InputError(f"After '{node.line}' no card is to come.")
    if len(node._cards) + 1 - len(solution._spot.board) >= solution._streets:
        return "The next street was not saved. Choose a card, and it is solved on demand."
    rows = [_card_row(node.then([CARD_NAMES[card]])) for card in range(52) if card not in node._cards]
    return betting_data(node._spot, node._node.children[""]) | {"rows": rows}


def _card_row(node: PostflopNode) -> dict[str, Any]:
    """Less than a row of `card_table`, whose errors and replies would take three times as long."""
    row = {"card": node._cards[-1], "textures": textures_of(node._cards), "weight": float(node._matchups(0).sum())}
    if not row["weight"]:
        return row | {"ev": [None, None], "equity": None, "mix": [None] * len(node.actions)}
    equity, *evs = equity_and_evs(node)
    return row | {"ev": evs, "equity": equity, "mix": range_means(node, node._mover(), node.strategy)}


def work_out_first_street(solution: "PostflopSolution", report: Report) -> None:
    """Each node there would take passes over all later streets. Together they take four, and are then remembered.

    A fifth, card by card, has the EVs for the reports over the next card.
    """
    if solution._kept or solution._spot.stakes.streets == 1:
        return
    values, first = solution._values, solution.node()._state
    values.streets = 1
    deals = [state for state in first.within(1) if state.line.node.leads_on]
    for done, state in enumerate(deals):
        report(done, len(deals))
        for player, mode in product((0, 1), (EVALUATE, BEST_RESPONSE)):
            values.at(state, player, mode)
        for board, player in product(state.next_boards(), (0, 1) if solution._spot.stakes.rake else (0,)):
            values.at(state.after_deal(board), player)


def can_go_on(solution: "PostflopSolution") -> bool:
    """Training a safe refinement further would give up its safety."""
    return solution._aim != accuracy.SAFE


def bytes_held(solutions: Sequence["PostflopSolution"]) -> int:
    """By their tables, those of their streets solved on demand, and those of the wholes that they refine."""
    kept = [*solutions, *(later for one in solutions for later in one._later_streets.copy().values())]
    kept += [one._refinement.whole for one in solutions if one._refinement and one._refinement.whole]
    arrays = [array for one in kept for array in (one._average.table.cells, *(one._run or {}).values())]
    return sum({array.ctypes.data: array.nbytes for array in arrays}.values())  # some are the same memory


def bytes_to_merge(part: "PostflopSolution") -> int:
    """Merging copies the strategy of the whole."""
    return bytes_held([part._refinement.whole]) if part._refinement and part._refinement.whole else 0
