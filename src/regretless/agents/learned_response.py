"""A learner that is trained to beat a frozen agent."""

import numpy as np

from regretless.agents.agent import Agent, CompiledAgent, machine_for
from regretless.agents.exploiter import Exploiter, FrozenOpponents
from regretless.agents.matches import Seating, play_games
from regretless.agents.tally import Tally
from regretless.core.bot import PolicyBot
from regretless.engines.engine import Iterations
from regretless.engines.sampled.engine import SampledEngine
from regretless.engines.sampled.methods import Method
from regretless.games.registry import finest_view
from regretless.rules.played import PlayedGame
from regretless.support.progress import ProgressBar
from regretless.support.run_loop import Limits, run
from regretless.support.stopping import stoppable

FEWEST_TRIES = 10  # of each action at a view, for the learner to know anything there

_TRIAL_GAMES = 100
_MOST_EXPLORATION = 0.5


class LearnedResponse:
    """It plays the one-player game that the frozen agent leaves, in a seat that is drawn for each game."""

    well_learned = 0.0  # the share of its decisions, when it last played, at views that it knew something of

    def __init__(self, played: PlayedGame, frozen: Agent, seed: int) -> None:
        rules = machine_for(played, [frozen])
        self._alone = FrozenOpponents(rules, frozen.bot(), finest_view(played.game) or rules)
        games = 2 if frozen.thinks else _TRIAL_GAMES
        trial = play_games(rules, Seating.everywhere(frozen, rules.players), 0, Limits(games))
        moves = max(int(trial.decisions[0]), 1) / games / rules.players  # of one seat, in a game
        rule = Exploiter(1, min(1 / moves, _MOST_EXPLORATION))  # about one experiment in each game
        method = Method(Exploiter, columns=lambda cells: {"games": cells[:, 1]})
        self._engine = SampledEngine(self._alone, None, method, rule, seed, 1)

    @property
    def iterations(self) -> int:
        return self._engine.iterations

    def train(self, limits: Limits, progress: bool) -> None:
        with stoppable() as cancel, ProgressBar("exploiter", limits, progress) as bar:
            run(Iterations(self._engine), limits, [bar], cancel)

    def play(self, seed: int, limits: Limits) -> Tally:
        """Games that training never saw. At a new view it follows the frozen agent."""
        policy = self._engine.strategy()._policy
        assert policy is not None
        views = policy.layout.views
        visits = np.zeros(views.rows)
        learner = CompiledAgent(PolicyBot(policy, fallback=0, visits=visits))
        tally = play_games(self._alone, Seating.everywhere(learner, 1), seed, limits)
        tries = self._engine.table().columns["games"]
        is_known = np.minimum.reduceat(tries, views.firsts[:-1]) >= FEWEST_TRIES if views.rows else np.zeros(0, bool)
        is_forced = np.diff(views.firsts) == 2  # its one action, and following the frozen agent
        choices = int(tally.decisions[0]) - visits[is_forced].sum()
        self.well_learned = float(visits[is_known & ~is_forced].sum() / choices) if choices else 1.0
        return tally
