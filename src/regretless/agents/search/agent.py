"""A search as an agent."""

import random
from collections.abc import Sequence
from typing import Any

from regretless.agents.agent import Agent
from regretless.agents.search.tree_search import CompiledWorld, PythonWorld, TreeSearch, World
from regretless.core.bot import Bot, StateBot
from regretless.core.game import Game
from regretless.core.labels import Label, canonical
from regretless.games.registry import finest_view
from regretless.rules.look_alikes import look_alikes
from regretless.rules.played import PlayedGame
from regretless.rules.played_python import played_as
from regretless.rules.simultaneous import Choosing
from regretless.rules.wrappers import offers, own_state, unwrapped
from regretless.support.errors import RulesError
from regretless.support.run_loop import Limits, NumberedSteps, run

_PROBED_MOVES = 20_000


def searched(played: PlayedGame) -> PlayedGame:
    """The game without added recall. A search has no use for that, as it starts from the state itself."""
    return played_as(unwrapped(played.game)) if played.plain else played


def why_unsearchable(played: PlayedGame) -> str | None:
    """Of a game as searched() gives it. Without sample_state, a search would see whatever is hidden."""
    traits = played.traits
    if traits.hides_chance:
        return f"{played.name} keeps its random numbers in its states, so a search could see what is to come."
    if offers(unwrapped(played.game), "sample_state", 3) or (traits.perfect_information and not traits.simultaneous):
        return None
    if traits.as_openspiel_policy:
        return f"A search needs to deal the hidden parts of {played.name} again, and OpenSpiel cannot do that."
    for one, other in look_alikes(played.game, _PROBED_MOVES):
        return (
            f"{played.name} hides something: player {one.player} cannot tell [{one.history()}] from "
            f"[{other.history()}]. A search then needs a method sample_state(self, state, player, rng), which gives a "
            "random state that the player cannot tell from this one."
        )
    return None


class Searcher:
    """Searches a game as searched() gives it, for which why_unsearchable() has nothing to say."""

    def __init__(self, played: PlayedGame, limits: Limits, guide: Agent | None, responds: bool = False) -> None:
        """Play-outs follow the `guide`. With `responds`, so does every move of the other players."""
        self.played, self._limits = played, limits
        self._tree = TreeSearch(_world(played, guide), responds)

    def results(self, state: Any, player: int, seed: int) -> dict[Label, tuple[float, float]]:
        """Each action's visits and mean payoff, from a state of the game as its user wrote it."""
        self._tree.begin(self.played.game.start() if self.played.traits.matrix else state, player, seed)
        run(NumberedSteps(self._tree.simulate, fewest=1), self._limits)
        return self._tree.at_root()

    def best(self, state: Any, player: int, actions: Sequence[Any], seed: int) -> int:
        """The place of the action that was tried most."""
        if len(actions) == 1:
            return 0
        results, labels = self.results(state, player, seed), list(map(canonical, actions))
        if results.keys() != set(labels):
            raise RulesError("sample_state() changed the player's actions. rl.check shows where.")
        return labels.index(max(results, key=results.__getitem__))


def _world(played: PlayedGame, guide: Agent | None) -> World:
    """Where players move at once, a simulation begins before any has chosen, and each chooses in their own tree."""
    if rules := played.traits.machine:
        resamples = rules._resamples and not played.traits.matrix
        return CompiledWorld(
            finest_view(played.game) or rules, resamples, guide.bot() if guide else None, played.machine
        )
    own: Any = unwrapped(played.game)
    sample = own.sample_state if offers(own, "sample_state", 3) else lambda state, player, rng: state
    in_turns = sample if own is played.game else lambda state, player, rng: Choosing(sample(state, player, rng))
    return PythonWorld(played.game, in_turns, guide.mix_at if guide else None)


class SearchAgent(Agent):
    """Its random numbers come from its own seed and that of the game, so a match can be repeated."""

    name = "search"
    reads_states = thinks = True
    why_unmeasurable = "A search draws its moves at random, so it has no exact figures."

    def __init__(self, played: PlayedGame, searcher: Searcher, seed: int) -> None:
        self._played, self._searcher, self._seed = played, searcher, seed
        self.begin(0)

    def begin(self, seed: int) -> None:
        self._rng = random.Random(self._seed << 64 | seed)

    def mix_at(self, game: Game, state: Any, actions: Sequence[Any]) -> Sequence[float]:
        best = self._searcher.best(own_state(game, state), game.turn(state), actions, self._rng.getrandbits(64))
        return [float(index == best) for index in range(len(actions))]

    def bot(self) -> Bot:
        return StateBot(self.asked_on(self._played), self.begin)
