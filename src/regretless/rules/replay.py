"""A game's own states, views and actions, for the numbers and labels that stand for them in its graph."""

from functools import cached_property
from typing import Any

import numpy as np

from regretless.core.game import CHANCE, Game
from regretless.core.labels import Label, canonical
from regretless.rules.purity import moves_at
from regretless.rules.remembering import view_as_given
from regretless.rules.state_graph import StateGraph

_MOST_KEPT = 200_000  # states


class Replay:
    """A graph holds nothing of the user's. So a state is made again, by playing a shortest way to it on the rules."""

    def __init__(self, game: Game, graph: StateGraph) -> None:
        self._game, self._graph = game, graph
        self._parents, self._moves = graph.shortest_ways()
        self._turns, self._rows = graph.array["turn"], graph.array["data"]
        self._states: dict[int, Any] = {}
        self._given: dict[tuple[int, Label], tuple[Any, dict[Label, Any]]] = {}

    def state(self, number: int) -> Any:
        if not 0 < len(self._states) < _MOST_KEPT:
            self._states = {self._graph.root: self._game.start()}
        way = []
        while number not in self._states:
            way.append(number)
            number = self._parents.item(number)
        state = self._states[number]
        for following in reversed(way):
            move = self._move(state, number, self._moves.item(following))
            number, state = following, self._game.play(state, move)
            self._states[number] = state
        return state

    def as_given(self, player: int, view: Label) -> tuple[Any, dict[Label, Any]]:
        """A view as the rules give it, and its actions by their labels."""
        if (player, view) not in self._given:
            state = self.state(self._state_with[player, view])
            actions = {canonical(action): action for action in self._game.actions(state)}
            self._given[player, view] = view_as_given(self._game, state, player), actions
        return self._given[player, view]

    def _move(self, state: Any, number: int, index: int) -> Any:
        """Chance's outcomes come in the graph's order, but a view's actions may come in any."""
        turn, nodes = self._turns.item(number), self._graph.nodes
        moves = moves_at(self._game, state, turn)
        if turn == CHANCE:
            return moves[index]
        label = nodes.machine.action_label(nodes.views.actions(self._rows.item(number))[index])
        return next(move for move in moves[index:] + moves[:index] if canonical(move) == label)

    @cached_property
    def _state_with(self) -> dict[tuple[int, Label], int]:
        nodes, decisions = self._graph.nodes, np.flatnonzero(self._turns >= 0)
        states = np.zeros(nodes.views.rows, int)
        states[self._rows[decisions]] = decisions
        labels = map(nodes.machine.view_label, map(tuple, nodes.views.keys.tolist()))
        return dict(zip(zip(nodes.views.seats.tolist(), labels, strict=True), states.tolist(), strict=True))
