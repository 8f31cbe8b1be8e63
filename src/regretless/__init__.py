"""Learn and solve games of hidden information by self-play. docs/api.md describes these names."""

from regretless.api.evaluation import BestResponse, best_response, exploitability, value
from regretless.api.games import game
from regretless.api.saving import load_strategy
from regretless.api.solution import Solution
from regretless.api.solving import load, solve, trainer
from regretless.api.trainer import Trainer
from regretless.core.errors import Error, GameWarning
from regretless.core.game import CHANCE, END, Game
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.display.plots import plot

__version__ = "0.1.0"

__all__ = [
    "CHANCE",
    "END",
    "BestResponse",
    "Error",
    "Game",
    "GameWarning",
    "Solution",
    "Strategy",
    "Table",
    "Trainer",
    "best_response",
    "exploitability",
    "game",
    "load",
    "load_strategy",
    "plot",
    "solve",
    "trainer",
    "value",
]
