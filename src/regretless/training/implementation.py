"""What the registry holds for each form that an algorithm runs on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from regretless.core.names import Names
from regretless.core.policy import Layout
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.core.views import Views
from regretless.engines.engine import Engine
from regretless.engines.vector.game import VectorGame
from regretless.engines.whole_game import average_strategy, regret_table
from regretless.formats.archive import VERSION
from regretless.support.arrays import Arrays, under
from regretless.training.facts import Facts
from regretless.training.forms import FormName, Forms

FORM_OPTIONS = {"form": None, "bits": None}  # of an algorithm that runs on the vector form


@dataclass(frozen=True)
class Settings:
    """With the game, all that decides a run's tables. A saved run holds them."""

    algorithm: str
    options: dict[str, Any]
    seed: int
    threads: int
    began_in: int = VERSION  # the format version of its first iteration, whose formulas it keeps
    warm_up: int = 0  # iterations, as in TreeCfr. Only the plan sets it


@dataclass(frozen=True)
class SavedTables:
    """A saved run's arrays, and what it takes to read them without the game."""

    arrays: Arrays
    settings: Settings
    names: Names
    players: int
    shared_views: bool
    vector_game: VectorGame | None


class Contents(NamedTuple):
    strategy: Strategy
    table: Callable[[], Table]  # the vector engine's counters are too many to list unasked


class Implementation:
    """One algorithm on one form. `check`, `threads` and `memory` serve the plan, so they see only facts."""

    form: FormName
    bit_choices: tuple[int, ...] = (64,)  # the bits that a number in its tables may have

    def check(self, facts: Facts, settings: Settings) -> None:
        """Refuse a game or an option that it cannot take."""

    def threads(self, facts: Facts, settings: Settings) -> int:
        """The most that it trains on, of those asked for."""
        return 1

    def memory(self, facts: Facts, settings: Settings) -> int | None:
        """Roughly the bytes that it takes, its form's included. None where they grow with the run."""
        raise NotImplementedError

    def start(self, forms: Forms, settings: Settings) -> Engine:
        raise NotImplementedError

    def read(self, saved: SavedTables) -> Contents:
        """This may use up the arrays. The default reads those of a WholeGameEngine."""
        layout = Layout(Views.from_arrays(under("views", saved.arrays)), saved.names, saved.players)
        table = regret_table(layout, saved.arrays)
        return Contents(average_strategy(layout, saved.arrays), lambda: table)
