"""What a saved run holds. docs/file-format.md describes it field by field."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from regretless.api.algorithms import Settings, checked_settings
from regretless.api.games import GameLike
from regretless.api.model import Model
from regretless.api.solution import Measurement
from regretless.core.arrays import Arrays, under
from regretless.core.checks import between, whole
from regretless.core.engine import Evaluation
from regretless.core.errors import FormatError, InputError
from regretless.core.labels import canonical
from regretless.core.machine import MAX_PLAYERS
from regretless.core.names import Names, StoredNames
from regretless.core.policy import Layout
from regretless.core.python_machine import PythonMachine
from regretless.core.strategy import Strategy
from regretless.core.table import Table
from regretless.core.views import Views
from regretless.core.whole_game import average_strategy, regret_table
from regretless.formats.archive import is_archive, read_archive, reading, write_archive
from regretless.formats.files import PathLike, as_path, check_writable
from regretless.formats.strategy_text import read_strategy
from regretless.games.registry import BuiltInGame, built_in
from regretless.sampled.counters import Counters
from regretless.sampled.engine import merged, read_counters
from regretless.sampled.methods import METHODS, learned_strategy
from regretless.sampled.sampler import Rule
from regretless.vector.counters import listed_table
from regretless.vector.engine import SAMPLINGS
from regretless.vector.game import VectorGame
from regretless.vector.strategy import Average, VectorStrategy
from regretless.vector.tables import VectorTable

_TEXT_ENDINGS = (".json", ".csv", ".tsv", ".efg", ".nfg", ".py", ".toml", ".html")


def check_run_path(path: PathLike) -> None:
    """Fail now if a run cannot be saved there, or would be mistaken for text."""
    if as_path(path).suffix.lower() in _TEXT_ENDINGS:
        raise InputError(
            f"A saved run is not text, so it cannot be {path}. Name it like run.rgl; `regretless show` and "
            "rl.save_strategy turn its strategy into JSON or CSV."
        )
    check_writable(path)


def write_run(
    path: PathLike,
    game: dict[str, Any],
    settings: Settings,
    arrays: Arrays,
    iterations: int,
    seconds: float = 0.0,
    history: Sequence[Measurement] = (),
    measured: Evaluation | None = None,
) -> None:
    check_run_path(path)
    header = {
        "game": game,
        **asdict(settings),
        "iterations": iterations,
        "seconds": seconds,
        "value": measured and measured.value,
        "exploitability": measured and measured.exploitability,
    }
    write_archive(path, header, arrays | {"history": np.array(history, np.float64).reshape(-1, 3)})


def describe_game(model: Model, arrays: Arrays) -> dict[str, Any]:
    game, machine = model.game, model.machine
    described = {
        "name": model.name,
        "players": model.players,
        "shared_views": machine.shared_views,
        "fingerprint": model.fingerprint,
        "tree_digest": model.digest,
    }
    if isinstance(game, BuiltInGame):
        return described | {"built_in": game.family, "options": game.options}
    if isinstance(machine, PythonMachine):
        return described | {"labels": StoredNames.from_book(machine.book).to_json()}
    keys = {tuple(key) for name in arrays if name.endswith("/keys") for key in arrays[name].tolist()}
    actions = {action for name in arrays if name.endswith("/menu_actions") for action in arrays[name].tolist()}
    names = StoredNames(
        {key: canonical(machine.view_label(key)) for key in keys},
        {action: canonical(machine.action_label(action)) for action in actions},
    )
    return described | {"labels": names.to_json()}


class SavedRun:
    def __init__(self, path: PathLike) -> None:
        self.path = path
        header, self.arrays = read_archive(path)
        with reading(path):
            self._game = dict(header["game"])
            self.name = str(self._game["name"])
            self.players = whole("players", self._game["players"], 1, MAX_PLAYERS)
            self.shared_views = bool(self._game["shared_views"])
            self.is_learner = "fingerprint" not in self._game
            self.settings = checked_settings(*(header[key] for key in ("algorithm", "options", "seed", "threads")))
            self.iterations = whole("iterations", header["iterations"], 0)
            self.seconds = between("seconds", header["seconds"], 0, 1e300)
            self.value = header["value"] and tuple(map(float, header["value"]))
            self.exploitability = header["exploitability"] and float(header["exploitability"])
            self.history = [Measurement(int(row[0]), row[1], row[2]) for row in self.arrays["history"].tolist()]
            self._built_in = self._stored_names = None
            if "built_in" in self._game:
                self._built_in = built_in(self._game["built_in"], **self._game["options"])
            else:
                self._stored_names = StoredNames.from_json(self._game["labels"])

    def model(self, game: GameLike | None) -> Model:
        """The game to go on with, once it is known to be the one that was saved."""
        if self.is_learner:
            raise InputError(f"{self.path} holds an rl.Learner, which goes on in its own game loop, not in a game.")
        if game is None and (game := self._built_in) is None:
            raise InputError(f"{self.path} is for the game {self.name}, which is not built in. Pass it as game=.")
        model = Model(game)
        if not model.compiled and self._stored_names:
            with reading(self.path):
                book = self._stored_names.to_book()
            model = Model(model.game, book)
        same_source = isinstance(model.game, BuiltInGame) == bool(self._built_in)
        if not same_source or (self._built_in and model.name != self._built_in.name):
            raise self._other_game(model)
        if model.fingerprint != self._game.get("fingerprint"):
            raise self._other_game(model)
        return model

    def check_tree(self, model: Model) -> None:
        """Catches changes too rare for the fingerprint's random games to meet."""
        if model.digest and self._game.get("tree_digest") not in (None, model.digest):
            raise self._other_game(model)

    def _other_game(self, model: Model) -> InputError:
        other = "but its rules have changed" if model.name == self.name else f"not {model.name}"
        return InputError(f"{self.path} was trained on another game: {self.name}, {other}.")

    def contents(self) -> tuple[Strategy, Table | None]:
        """The strategy and the counters, without the game. This uses up `arrays`.

        The vector engine's counters are too many to list unasked: see vector_table().
        """
        with reading(self.path):
            if self.settings.options.get("form") == "vector":
                game, sums = self._vector_table("strategy_sums")
                return VectorStrategy(Average(game, sums, partial=self.settings.algorithm in SAMPLINGS)), None
            if method := METHODS.get(self.settings.algorithm):
                rule = method.rule_for(self.players, self.settings.options)
                layout, counters = self.counters(rule)
                return learned_strategy(rule, layout, counters), method.table(layout, counters)
            layout = self._layout(Views.from_arrays(under("views", self.arrays)), shared=False)
            table = regret_table(layout, self.arrays)
            return average_strategy(layout, self.arrays), table

    def vector_table(self) -> Table:
        with reading(self.path):
            (game, regrets), (_, sums) = self._vector_table("regrets"), self._vector_table("strategy_sums")
            return listed_table(game, {"regrets": regrets, "strategy_sums": sums})

    def _vector_table(self, name: str) -> tuple[VectorGame, VectorTable]:
        if (game := self._built_in.vector if self._built_in else None) is None:
            raise FormatError("its game has no vector form")
        return game, VectorTable.restored(game, self.settings.options["bits"], self.arrays, name)

    def counters(self, rule: Rule) -> tuple[Layout, Counters]:
        """A sampled learner's table, with any unfinished batch added. This uses up `arrays`."""
        counters = merged(rule, *read_counters(self.arrays, rule.width))
        return self._layout(counters.views, self.shared_views), counters

    def _layout(self, views: Views, shared: bool) -> Layout:
        names: Names | None = self._built_in.machine if self._built_in else self._stored_names
        assert names is not None
        return Layout(views, names, self.players, shared)


def load_strategy(path: PathLike) -> Strategy:
    """The strategy in a saved run or a JSON or CSV file. It needs neither the game nor the trainer."""
    return SavedRun(path).contents()[0] if is_archive(path) else read_strategy(path)
