"""An agent for each seat, as one."""

from collections.abc import Sequence
from typing import Any

from regretless.agents.agent import Agent
from regretless.core.bot import Bot, SeatedBot
from regretless.core.game import Game
from regretless.core.labels import Label


class BySeat(Agent):
    def __init__(self, agents: Sequence[Agent]) -> None:
        self._agents = agents
        self.name = f"[{', '.join(agent.name for agent in agents)}]"
        self.thinks, self.has_memory = any(one.thinks for one in agents), any(one.has_memory for one in agents)
        self.why_unmeasurable = next(filter(None, (agent.why_unmeasurable for agent in agents)), None)

    @property
    def reads_states(self) -> bool:  # type: ignore[override]
        return any(agent.reads_states for agent in self._agents)

    def begin(self, seed: int) -> None:
        for agent in self._agents:
            agent.begin(seed)

    def mix(self, player: int, view: Label, actions: Sequence[Label]) -> Sequence[float] | None:
        return self._agents[player].mix(player, view, actions)

    def mix_at(self, game: Game, state: Any, actions: Sequence[Any]) -> Sequence[float] | None:
        return self._agents[game.turn(state)].mix_at(game, state, actions)

    def bot(self) -> Bot:
        return SeatedBot([agent.bot() for agent in self._agents])
