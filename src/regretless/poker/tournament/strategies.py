"""Between a row of frequencies for each node, and the `Strategy` that the rest of the package takes."""

import numpy as np

from regretless.agents.strategies import AgentLike, agent_for, is_table
from regretless.agents.tabulation import require_measurable, tabulated
from regretless.cards.deck import CLASSES
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.core.views import Views
from regretless.games.registry import BuiltInGame
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.tree import all_nodes, decisions
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Arrays, Floats
from regretless.training.policies import policy_on


def as_strategy(game: BuiltInGame, frequencies: Floats) -> Strategy:
    all_in = frequencies[decisions(setup_of(game))].ravel()
    return Strategy._of_policy(Policy(_layout(game), np.column_stack([1 - all_in, all_in]).ravel()))


def frequencies_of(game: BuiltInGame, source: AgentLike) -> Floats:
    """A bot is asked at every view."""
    played, layout, has_choice = PlayedGame(game), _layout(game), decisions(setup_of(game))
    agent = agent_for(played, source)  # which refuses one that was made for another game
    if not is_table(source):
        require_measurable(agent)
        source = tabulated(played, agent, layout)
    frequencies = np.ones((len(has_choice), len(CLASSES)))
    frequencies[has_choice] = policy_on(layout, played, source).probabilities[1::2].reshape(-1, len(CLASSES))
    return frequencies


def _layout(game: BuiltInGame) -> Layout:
    """A row for each decision and class in turn, with the machine's own keys. Folding comes first."""
    numbers, kinds = np.flatnonzero(decisions(setup_of(game))), len(CLASSES)
    nodes = [all_nodes(game.players)[number] for number in numbers]
    arrays: Arrays = {
        "keys": (kinds * numbers[:, None] + np.arange(kinds)).reshape(-1, 1).astype(np.uint64),
        "seats": np.array([node.seat for node in nodes], np.uint8).repeat(kinds),
        "firsts": 2 * np.arange(kinds * len(nodes) + 1, dtype=np.int32),
        "menus": np.array([2 * bool(node.all_in) for node in nodes], np.int32).repeat(kinds),
        "menu_actions": np.array([0, 1, 0, 2], np.int32),  # fold or shove; fold or call
    }
    return Layout(Views.from_arrays(arrays), game.machine, game.players)
