"""Opening a saved run, and checking it against its game."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np

from regretless.core.game import Game
from regretless.core.machine import MAX_PLAYERS
from regretless.core.memories import MOST_WORDS, Memories
from regretless.core.names import Names, StoredNames
from regretless.core.table import Table
from regretless.core.traits import Traits
from regretless.engines.tree.cfr import LONGEST_WARM_UP
from regretless.formats.archive import entry, read_archive, read_header, reading
from regretless.games.registry import AnyBuiltIn, any_built_in
from regretless.games.spec import parse_placed
from regretless.rules.played import PlayedGame
from regretless.rules.played_python import played_as
from regretless.support.arrays import Arrays, all_between
from regretless.support.backups import stamp_of
from regretless.support.checks import between, whole_number
from regretless.support.errors import FormatError, InputError
from regretless.support.files import PathLike
from regretless.support.progress import Measurement
from regretless.training.algorithms import OWN_RULE, algorithm_name, algorithm_of
from regretless.training.forms import VECTOR
from regretless.training.implementation import Contents, SavedTables
from regretless.training.own_rule import OwnRule
from regretless.training.plan import Request
from regretless.training.schedules import for_json, is_saved_function
from regretless.training.settings import checked_settings

_LARGEST_FIGURE = 1e300


class SavedRun:
    """A file's header, checked, and its arrays, which are checked by whatever reads them."""

    def __init__(self, path: PathLike, with_tables: bool = True) -> None:
        self.path = path
        self.stamp = stamp_of(path)
        header, self.arrays = read_archive(path, None if with_tables else ["history"])
        with self.reading():
            self._game = game = entry(header, "game", dict)
            self.name = entry(game, "name", str)
            self.players = whole_number("players", entry(game, "players", int), 1, MAX_PLAYERS)
            self.shared_views = entry(game, "shared_views", bool)
            self.is_learner = "fingerprint" not in game
            self.environment = entry(game, "environment", str) if "environment" in game else None
            settings = checked_settings(
                _algorithm(header),
                entry(header, "options", dict),
                entry(header, "seed", int),
                entry(header, "threads", int),
            )
            self.settings = replace(settings, **_since_format_2(header))
            self.iterations = whole_number("iterations", entry(header, "iterations", int), 0)
            self.seconds = between("seconds", entry(header, "seconds", object), 0, _LARGEST_FIGURE)
            self.value, self.exploitability = _figures(header, self.players)
            self.history = _history(self.arrays)
            self._built_in = _built_in(game)
            self._traits = self._built_in._rl_traits if self._built_in else Traits()
            self._stored_names = None if self._traits.machine else _stored_names(entry(game, "labels", dict))
            self._memory_words = whole_number("memory_words", game.get("memory_words", 0), 0, MOST_WORDS)

    def reading(self) -> AbstractContextManager[None]:
        """Errors inside it name the file."""
        return reading(self.path)

    @property
    def is_vector(self) -> bool:
        return self.settings.options.get("form") == VECTOR

    def request(self, algorithm: object = None, options: Mapping[str, Any] = {}) -> Request:
        """Every option is spelled out, so this is planned as the run first was.

        An `algorithm` or `options` must be the run's own. They bring back what a file cannot hold: rules and functions.
        """
        then = self.settings
        now = checked_settings(algorithm or then.own_rule or then.algorithm, options, then.seed, then.threads)
        options = {**(parse_placed(algorithm)[3] if isinstance(algorithm, str) else {}), **options}
        self.require_same("algorithm", then.own_rule or then.algorithm, now.own_rule or now.algorithm)
        schedules = (name for name in options if callable(options[name]) or isinstance(options[name], str))
        functions = {name: options[name] for name in schedules if is_saved_function(then.options.get(name))}
        for name in (options.keys() & now.options.keys()) - functions.keys():
            self.require_same(name, then.options[name], for_json(name, now.options[name]))
        return Request(
            now.own_rule or now.algorithm,
            then.options | functions,
            then.seed,
            then.threads,
            runs_later=True,
            resumes_at=self.iterations,
            began_in=then.began_in,
            warm_up=then.warm_up,
        )

    def require_same(self, name: str, then: object, now: object) -> None:
        if then != now:
            raise InputError(f"{self.path} was trained with {name} {then}, and cannot go on with {now}.")

    def played(self, game: Game | None) -> PlayedGame:
        """The game to go on with, once it is known to be the one that was saved."""
        if self.is_learner:
            raise InputError(f"{self.path} holds an rl.Learner, which goes on in its own game loop, not in a game.")
        if game is None and (game := self._built_in) is None:
            raise InputError(f"{self.path} is for the game {self.name}, which is not built in. Pass it as game=.")
        label_index = None
        if self._stored_names and not game._rl_traits.compiled:
            with self.reading():
                label_index = self._stored_names.to_index()
        played = played_as(game, label_index, bool(self._memory_words))
        same_source = played.traits.built_in == bool(self._built_in)
        if not same_source or (self._built_in and played.name != self._built_in.name):
            raise self._other_game(played)
        if played.fingerprint != self._game.get("fingerprint"):
            raise self._other_game(played)
        return played

    def check_digest(self, played: PlayedGame) -> None:
        """Catches changes too rare for the fingerprint's random games to meet."""
        name = "graph_digest" if "graph_digest" in self._game else "tree_digest"
        digest = played.graph_digest if name == "graph_digest" else played.digest
        if digest and self._game.get(name) not in (None, digest):
            raise self._other_game(played)

    def _other_game(self, played: PlayedGame) -> InputError:
        other = "but its rules have changed" if played.name == self.name else f"not {played.name}"
        hint = " Add rl.remembering (--remember)." if self.name == f"remembering({played.name})" else ""
        return InputError(f"{self.path} was trained on another game: {self.name}, {other}.{hint}")

    def tables(self) -> SavedTables:
        names: Names | None = self._traits.machine or self._stored_names
        assert names is not None
        if self._stored_names and self._memory_words:
            names = Memories(self._stored_names.to_index(), self._memory_words)
        return SavedTables(self.arrays, self.settings, names, self.players, self.shared_views, self._traits.vector)

    def contents(self) -> Contents:
        """The strategy and the counters, without the game. This uses up `arrays`."""
        algorithm = algorithm_of(self.settings.algorithm)
        implementation = (self.is_vector and algorithm.on(VECTOR)) or algorithm.implementations[0]
        with self.reading():
            strategy, table = implementation.read(self.tables())

        def named_table() -> Table:
            with self.reading():
                return table()

        return Contents(strategy, named_table)


def saved_game(path: PathLike) -> AnyBuiltIn:
    """The built-in game that a run was saved from, without reading its tables."""
    header = read_header(path)
    with reading(path):
        described = entry(header, "game", dict)
        game, name = _built_in(described), entry(described, "name", str)
    if game is None:
        raise InputError(
            f"{path} is for the game {name}, which is not built in. Name the game, and then this file, which for play "
            "and serve goes after --strategy."
        )
    return game


def _algorithm(header: dict[str, Any]) -> str | OwnRule:
    """Never text that could name a file to import."""
    name = entry(header, "algorithm", str)
    return OwnRule.from_header(entry(header, "rule", dict)) if name == OWN_RULE else algorithm_name(name)


def _built_in(described: dict[str, Any]) -> AnyBuiltIn | None:
    if "built_in" not in described:
        return None
    return any_built_in(entry(described, "built_in", str), **entry(described, "options", dict))


def _stored_names(labels: dict[str, Any]) -> StoredNames:
    return StoredNames.from_json(entry(labels, "views", list), entry(labels, "actions", list))


def _since_format_2(header: dict[str, Any]) -> dict[str, Any]:
    if (version := entry(header, "version", int)) <= 1:
        return {"began_in": 1}
    return {
        "began_in": whole_number("began_in", entry(header, "began_in", int), 1, version),
        "warm_up": whole_number("warm_up", entry(header, "warm_up", int), 0, LONGEST_WARM_UP),
    }


def _figures(header: dict[str, Any], players: int) -> tuple[tuple[float, ...] | None, float | None]:
    """The value and exploitability, each None unless it was measured at the iteration saved."""
    value, exploitability = entry(header, "value", object), entry(header, "exploitability", object)
    if value is not None:
        if len(entry(header, "value", list)) != players:
            raise FormatError("its value is not one number for each player")
        value = tuple(between("a value", share, -_LARGEST_FIGURE, _LARGEST_FIGURE) for share in value)
    return value, None if exploitability is None else between("exploitability", exploitability, 0, _LARGEST_FIGURE)


def _history(arrays: Arrays) -> list[Measurement]:
    rows = arrays["history"]
    if rows.ndim != 2 or rows.shape[1] != 3 or rows.dtype != np.float64 or not all_between(rows, 0, _LARGEST_FIGURE):
        raise FormatError("its history is not rows of iterations, seconds and exploitability")
    return [Measurement(int(iterations), seconds, gap) for iterations, seconds, gap in rows.tolist()]
