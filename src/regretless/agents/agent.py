"""The one interface to whatever chooses moves. Matches, play and the exploiter know only this."""

import random
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from regretless.core.bot import Bot, LabelBot
from regretless.core.game import Game
from regretless.core.labels import Label, canonical
from regretless.core.machine import Machine
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError


class Agent:
    """Play at the terminal calls `act`, matches and the exploiter `bot`, and an environment `mix`.

    An agent that goes by what its player sees need only give `mix`, and then serves them all. One that reads the
    state itself, as a search or a person at the terminal does, serves those whose method it gives.
    """

    name = "strategy"  # in tables and messages
    reads_states = False  # its bot needs the game's own states, which a graph or a tree does not hold
    thinks = False  # for so long that a number of games that suits a table would never end
    has_memory = False  # it must be asked about each game's moves in order, and about nothing else
    counts_unseen = True  # it says when it does not know a view
    why_unmeasurable: str | None = None

    def begin(self, seed: int) -> None:
        """A game begins. An agent that draws random numbers itself seeds them from `seed`."""

    def mix(self, player: int, view: Label, actions: Sequence[Label]) -> Sequence[float] | None:
        """The probability of each action, or None at a view that it does not know, where play is uniform."""
        raise InputError(f"{self.name} needs a game's states, and cannot choose from a view alone.")

    def mix_at(self, game: Game, state: Any, actions: Sequence[Any]) -> Sequence[float] | None:
        """The same for the player whose turn it is, who has these actions."""
        player = game.turn(state)
        return self.mix(player, canonical(game.view(state, player)), list(map(canonical, actions)))

    def act(self, game: Game, state: Any, rng: random.Random) -> Hashable:
        """A move for the player whose turn it is."""
        actions = list(game.actions(state))
        return rng.choices(actions, self.mix_at(game, state, actions))[0]

    def latest_values(self) -> dict[Label, float] | None:
        """What it took each action to be worth when it last had a choice, if it works that out in order to move."""
        return None

    def bot(self) -> Bot:
        """The same choices, for compiled play."""
        return LabelBot(self.mix)

    def asked_on(self, played: PlayedGame) -> Callable[[bytes], dict[Label, float]]:
        """`mix_at`, for the StateBot of an agent that reads states."""

        def ask(memory: bytes) -> dict[Label, float]:
            game, state = played.state_at(memory)
            actions = list(game.actions(state))
            shares = self.mix_at(game, state, actions) or [1 / len(actions)] * len(actions)
            return dict(zip(map(canonical, actions), shares, strict=True))

        return ask


def machine_for(played: PlayedGame, agents: Sequence[Agent]) -> Machine:
    """The quickest on which all their bots can play."""
    return played.machine if any(agent.reads_states for agent in agents) else played.quickest_machine


class Uniform(Agent):
    name = "uniform"

    def mix(self, player: int, view: Label, actions: Sequence[Label]) -> Sequence[float]:
        return [1 / len(actions)] * len(actions)

    def bot(self) -> Bot:
        return Bot()


class CompiledAgent(Agent):
    """Reads a compiled game's states directly: a rule-based opponent, or a strategy laid out on the game's keys."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    def mix_at(self, game: Game, state: Any, actions: Sequence[Any]) -> Sequence[float]:
        shares: list[float] = state.mix(self._bot)
        return shares

    def bot(self) -> Bot:
        return self._bot
