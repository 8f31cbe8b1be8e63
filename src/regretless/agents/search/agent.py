"""A search as an agent."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from regretless.agents.agent import Agent
from regretless.agents.search.tree_search import CompiledWorld, PythonWorld, TreeSearch, World
from regretless.core.bot import Bot, StateBot
from regretless.core.game import Game
from regretless.core.labels import Label, canonical
from regretless.games.registry import entry_of, finest_view
from regretless.rules.look_alikes import decisions, look_alikes
from regretless.rules.played import PlayedGame
from regretless.rules.played_python import played_as
from regretless.rules.resampling_check import misfit
from regretless.rules.simultaneous import Choosing
from regretless.rules.wrappers import offers, own_state, unwrapped
from regretless.support.errors import RulesError
from regretless.support.run_loop import Limits, SlicedJob, run

_PROBED_MOVES = 20_000
_SHORT_PROBE = 500  # moves
_WIDEST_CHANCE = 500  # outcomes. One of more may be a whole shuffle, and no two of those look alike
_PROBED_GAMES = 100
_IN_ONE_SLICE = 10_000  # simulations. The run loop would cost a small game's move a tenth more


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
    needs = misfit(unwrapped(played.game)) or (
        "A search then needs a method sample_state(self, state, player, rng), which gives a random state that the "
        "player cannot tell from this one."
    )
    for one, other in look_alikes(played.game, _PROBED_MOVES):
        lines = f"[{one.history()}] from [{other.history()}]"
        return f"{played.name} hides something: player {one.player} cannot tell {lines}. {needs}"
    if (width := max((at.widest_chance for at in decisions(played.game, _SHORT_PROBE)), default=0)) > _WIDEST_CHANCE:
        return (
            f"A chance turn of {played.name} has {width:,} outcomes, too many to tell whether it hides anything. "
            f"{needs} If nothing is hidden, that may return the state as it is."
        )
    return None


class _Simulations(SlicedJob):
    def __init__(self, tree: TreeSearch) -> None:
        self._tree = tree

    @property
    def done(self) -> int:
        return self._tree.simulations

    def work(self, count: int) -> None:
        self._tree.simulate(count)

    def finished(self) -> bool:
        return self._tree.is_solved


class Searcher:
    """Searches a game as searched() gives it, for which why_unsearchable() has nothing to say."""

    def __init__(self, played: PlayedGame, limits: Limits, guide: Agent | None, responds: bool = False) -> None:
        """Play-outs follow the `guide`. With `responds`, so does every move of the other players."""
        self.played, self._limits = played, limits
        self._is_quick = not limits.seconds and (limits.iterations or 0) <= _IN_ONE_SLICE
        start = own_state(played.game, played.game.start())
        self._start = start if played.traits.matrix else None  # where all choose at once, every search begins there
        usual = np.array(_world(played, None, False).usual_payoffs(start, _PROBED_GAMES, _PROBED_MOVES))
        world = _world(played, guide, offers(unwrapped(played.game), "sample_state", 3) and not played.traits.matrix)
        self.tree = TreeSearch(world, responds, _is_open(played), played.traits.best_payoff, usual.std(axis=0).tolist())

    def think(self, state: Any, player: int, seed: int) -> TreeSearch:
        """From a state of the game as its user wrote it."""
        self.tree.begin(state if self._start is None else self._start, player, seed)
        if self._is_quick:
            self.tree.simulate(self._limits.iterations or 0)
        else:
            run(_Simulations(self.tree), self._limits)
        return self.tree

    def best(self, state: Any, player: int, actions: Sequence[Any], seed: int) -> int:
        """The place of the action that it chooses."""
        if len(actions) == 1:
            return 0
        label = self.think(state, player, seed).best()
        labels = actions if self.played.traits.machine else list(map(canonical, actions))
        if label not in labels:
            raise RulesError("sample_state() changed the player's actions. rl.check shows where.")
        return labels.index(label)


def _is_open(played: PlayedGame) -> bool:
    """Whether nothing is hidden, as in any searchable game without sample_state, unless players move at once."""
    if entry := entry_of(played.game):
        return entry.hides_nothing
    return played.game is unwrapped(played.game) and not offers(played.game, "sample_state", 3)


def _world(played: PlayedGame, guide: Agent | None, resamples: bool) -> World:
    """Where players move at once, a simulation begins before any has chosen, and each chooses in their own tree."""
    if rules := played.traits.machine:
        bot = guide.bot() if guide else None
        return CompiledWorld(finest_view(played.game) or rules, resamples, bot, played.machine)
    own: Any = unwrapped(played.game)
    sample = own.sample_state if resamples else lambda state, player, rng: state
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

    def latest_values(self) -> dict[Label, float]:
        return self._searcher.tree.mean_payoffs()

    def bot(self) -> Bot:
        return StateBot(self.asked_on(self._played), self.begin)
