"""All of one player's views, in order. They are read from a table many public states at a time."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from regretless.core.view_groups import ViewGroup
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.labels import betting_after, deal_texts
from regretless.engines.vector.streets import LANES
from regretless.engines.vector.tables import VectorTable
from regretless.support.arrays import Floats, Ints

_GROUP_SIZE = 2000  # views: enough to make NumPy's calls cheap, and few enough to stay in the cache


class Decision(NamedTuple):
    """A public state in which the player moves."""

    line: int
    board: int
    actions: list[str]
    views: list[str]  # [column]


def decisions_of(game: VectorGame, player: int) -> Iterator[Decision]:
    """By line, and then by board."""
    hand_names = cache(game.hand_names)

    @cache
    def words(street: int, board: int) -> tuple[list[str], list[str]]:
        """The parts of labels that depend on the board: its hands, and its deals."""
        names = hand_names(street, player)
        hands = [names[name] for name in game.hands(street, board, player)["name"].tolist()]
        return hands, deal_texts(game, street, board)

    for node, line, betting in _lines(game):
        if node.mover == player and node.kind is Kind.DECISION:
            actions = list(node.children)
            for board in range(len(game.streets[node.street].parents)):
                hands, deals = words(node.street, board)
                public = betting.format(*deals)
                yield Decision(line, board, actions, [hand + public for hand in hands])


def _lines(game: VectorGame) -> Iterator[tuple[PublicNode, int, str]]:
    """Depth first, each line that goes on: its node, its number and its betting as text."""
    waiting = [(game.root, 0, "")]
    while waiting:
        node, number, betting = line = waiting.pop()
        yield line
        number += node.size
        for move, child in reversed(list(node.children.items())):
            number -= child.size
            if child.children:
                waiting.append((child, number, betting_after(game, betting, move)))


def view_groups(game: VectorGame, table: VectorTable, player: int) -> Iterator[ViewGroup]:
    """The same numbers, to the last bit, as `Average.mixes` gives for each decision."""
    decisions, views, menus = [], [], []
    for decision in decisions_of(game, player):
        decisions.append(decision)
        views += decision.views
        menus += [decision.actions] * len(decision.views)
        if len(views) >= _GROUP_SIZE:
            yield ViewGroup(views, menus, _probabilities(game, table, decisions))
            decisions, views, menus = [], [], []
    if views:
        yield ViewGroup(views, menus, _probabilities(game, table, decisions))


def _probabilities(game: VectorGame, table: VectorTable, decisions: list[Decision]) -> Floats:
    """By decision, hand and action."""
    places = np.array([game.flat.cells(decision.line, decision.board) for decision in decisions])
    hands = np.array([len(decision.views) for decision in decisions])
    actions = np.array([len(decision.actions) for decision in decisions])
    owner, column = _parts(hands)  # [view]
    view, action = _parts(actions[owner])  # [slot]

    stored = actions[owner[view]] > 1  # a decision with no choice has no row
    block, row, width = places[owner[view[stored]]].T
    weights = np.zeros(len(view))
    column, action = column[view[stored]], action[stored]
    weights[stored] = table.at(block + action * width + column // LANES, column % LANES, row + action)

    if game.locks:
        for place, count, own in zip(places, actions, np.split(weights, np.cumsum(hands * actions)), strict=False):
            if count > 1 and (lock := game.locks.get(place[0])) is not None:
                own[:] = lock.laid_over(own.reshape(-1, count).T).T.ravel()
    weights += np.bincount(view, weights)[view] <= 0
    return np.asarray(weights / np.bincount(view, weights)[view])


def _parts(counts: Ints) -> tuple[Ints, Ints]:
    """Where thing i has counts[i] parts: for each part, its thing and its place there."""
    things = np.repeat(np.arange(len(counts)), counts)
    return things, np.arange(len(things)) - (counts.cumsum() - counts)[things]
