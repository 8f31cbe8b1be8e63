"""Learn and solve games of hidden information by self-play. docs/api.md describes these names."""

from regretless.api.checking import Report, check
from regretless.api.environments import match_pettingzoo, train_pettingzoo
from regretless.api.evaluation import BestResponse, best_response, exploitability, value
from regretless.api.exporting import save_game, save_strategy, to_openspiel
from regretless.api.games import game
from regretless.api.learner import Learner
from regretless.api.matches import Match, match
from regretless.api.saving import load_strategy
from regretless.api.solution import Solution
from regretless.api.solving import load, solve, trainer
from regretless.api.trainer import Trainer
from regretless.core.errors import Error, GameWarning
from regretless.core.game import CHANCE, END, Game
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.display.plots import plot
from regretless.games.matrix import matrix_game
from regretless.sampled.episode import Episode

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "END",
    "BestResponse",
    "Episode",
    "Error",
    "Game",
    "GameWarning",
    "Learner",
    "Match",
    "Report",
    "Solution",
    "Strategy",
    "Table",
    "Trainer",
    "best_response",
    "check",
    "exploitability",
    "game",
    "load",
    "load_strategy",
    "match",
    "match_pettingzoo",
    "matrix_game",
    "plot",
    "save_game",
    "save_strategy",
    "solve",
    "to_openspiel",
    "train_pettingzoo",
    "trainer",
    "value",
]
