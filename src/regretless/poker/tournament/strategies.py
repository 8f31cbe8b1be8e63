"""Between a row of frequencies for each node, and the `Strategy` that the rest of the package takes."""

from typing import cast

import numpy as np

from regretless.agents.strategies import AgentLike, agent_for
from regretless.cards.deck import CLASSES
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Strategy
from regretless.games.registry import BuiltInGame
from regretless.games.tournament.machine import TournamentMachine, setup_of
from regretless.games.tournament.tree import decisions
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Floats
from regretless.training.policies import as_table, policy_on


def _layout(game: BuiltInGame) -> Layout:
    return cast(TournamentMachine, game.machine).layout()


def as_strategy(game: BuiltInGame, frequencies: Floats) -> Strategy:
    all_in = frequencies[decisions(setup_of(game))].ravel()
    return Strategy._of_policy(Policy(_layout(game), np.column_stack([1 - all_in, all_in]).ravel()))


def frequencies_of(game: BuiltInGame, source: AgentLike) -> Floats:
    """A bot is asked at every view."""
    played, layout, has_choice = PlayedGame(game), _layout(game), decisions(setup_of(game))
    agent_for(played, source)  # which refuses one that was made for another game
    policy = policy_on(layout, played, as_table(played, source, layout))
    frequencies = np.ones((len(has_choice), len(CLASSES)))
    frequencies[has_choice] = policy.probabilities[1::2].reshape(-1, len(CLASSES))
    return frequencies
