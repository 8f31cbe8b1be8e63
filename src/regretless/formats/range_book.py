"""Preflop ranges by what a player did, from where and against whom, as in `BB.called.vs_BTN = "40%"`."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from regretless.cards.ranges import Range
from regretless.formats.histories.hand import CALLS, CHECKED, LIMPED, POSITIONS, RAISES, Hand
from regretless.formats.range_file import from_any_file, range_path
from regretless.formats.text import read_text
from regretless.formats.toml import parse_toml
from regretless.games.postflop.scopes import PLAYERS
from regretless.support.errors import Error, FormatError, InputError, KindError, nearest, unreadable
from regretless.support.files import PathLike, as_path

RAISER, CALLER, DEFAULT = "raiser", "caller", "default"
_KINDS = (*RAISES, *CALLS, LIMPED, CHECKED, RAISER, CALLER, *PLAYERS, DEFAULT)
_SPELLINGS = {
    r"[_.,/\s-]+": " ",
    r"\b([345]) ?bets?\b": r"\1-bet",
    r"\b(open|call|limp|check)s?\b": r"\1ed",
    r"\brfi\b": "opened",
    r"\b(v|versus|against)\b": "vs",
    r"\b(button|bu)\b": "btn",
    r"\butg ?\+? ?(\d)": r"utg+\1",
}
_WORD = re.compile(r"called [345]-bet|vs \S+|\S+")
_DEEPEST = 4  # levels of tables
_HINT = 'A line has a key and a range in straight quotes: opened = "22+, A2s+". Quote a key that has a space or a +'


class _Key(NamedTuple):
    kind: str = DEFAULT
    position: str | None = None
    rival: str | None = None


class RangeBook:
    def __init__(self, source: PathLike | Mapping[str, Any] | None, overrides: Mapping[str, Any]) -> None:
        """`overrides` replace the keys of the same names at the top."""
        if isinstance(source, str | os.PathLike):
            self._ranges = _read_file(source)
        elif source is None or isinstance(source, Mapping):
            self._ranges = _read(source or {}, Path())
        else:
            raise KindError(f"ranges must be a TOML file or a mapping, not {source!r}.")
        given = {name: hands for name, hands in overrides.items() if hands is not None}
        self._ranges |= {_Key(name): _range(name, hands, Path()) for name, hands in given.items()}
        if not self._ranges:
            raise InputError("A review needs preflop ranges: give --raiser and --caller, --oop and --ip, or --ranges.")

    def range_of(self, hand: Hand, player: int) -> Range | None:
        """The most exact kind wins, then the most exact position, and then the most exact rival."""
        own, rival = hand.players[player], hand.players[1 - player]
        kinds = own.preflop, RAISER if own.preflop in RAISES else CALLER, PLAYERS[player], DEFAULT
        keys = (_Key(*key) for key in product(kinds, [*own.positions, None], [*rival.positions, None]))
        return next((self._ranges[key] for key in keys if key in self._ranges), None)


def _read_file(path: PathLike) -> dict[_Key, Range]:
    text = read_text(path)
    try:
        return _read(parse_toml(text), as_path(path).parent)
    except Error as error:
        raise FormatError(f"Cannot read {path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise unreadable(path, f"{error}. {_HINT}") from None


def _read(table: Mapping[str, Any], folder: Path) -> dict[_Key, Range]:
    ranges: dict[_Key, Range] = {}
    for name, hands in _flattened(table, ()):
        if (key := _key_named(name)) in ranges:
            raise InputError(f"{name} names a range that is given already.")
        ranges[key] = _range(name, hands, folder)
    return ranges


def _range(name: str, hands: Any, folder: Path) -> Range:
    """It may name a file, from that `folder`."""
    try:
        read = Range(from_any_file(range_path(hands, folder) or hands))
    except InputError as error:
        raise InputError(f"In the range for {name}: {error}") from None
    if not len(read):
        raise InputError(f"The range for {name} has no hand.")
    return read


def _flattened(table: Mapping[str, Any], above: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        path = *above, str(name)
        if not isinstance(value, Mapping) or _is_weights(value):
            yield ".".join(path), value
        elif len(path) > _DEEPEST:
            raise InputError(f"{'.'.join(path)} has too many levels.")
        else:
            yield from _flattened(value, path)


def _is_weights(table: Mapping[str, Any]) -> bool:
    """Such as {"AA": 1, "AKs": 0.5}, which is one range."""
    return bool(table) and all(isinstance(value, int | float) for value in table.values())


def _key_named(name: str) -> _Key:
    """Its words may come in any order, and at any level."""
    text, parts = name.lower(), dict[str, str]()
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    for word in _WORD.findall(text):
        if word == DEFAULT:
            continue
        position = word.removeprefix("vs ").upper()
        if word not in _KINDS and position not in POSITIONS:
            raise InputError(
                f"In {name}, {word!r} is no action or position.{nearest(word, [*_KINDS, *POSITIONS])} Choose from: "
                f"{', '.join([*_KINDS, *POSITIONS])}, or vs and a position."
            )
        part = "kind" if word in _KINDS else "rival" if word.startswith("vs ") else "position"
        if part in parts:
            remedy = " Put vs before the other player's." * (part == "position")
            raise InputError(f"{name} has two {'actions' if part == 'kind' else f'{part}s'}.{remedy}")
        parts[part] = word if part == "kind" else position
    return _Key(**parts)
