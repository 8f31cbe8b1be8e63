"""Every hand in some files and folders: as a `Hand`, or with the reason that it is none."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from regretless.formats.histories import phh, pokerstars
from regretless.formats.histories.hand import Hand
from regretless.formats.histories.record import Skip, import_pokerkit
from regretless.formats.histories.referee import hand_of
from regretless.formats.text import read_text
from regretless.support.checks import iterated
from regretless.support.errors import Error, InputError, unreadable
from regretless.support.files import PathLike, as_path

_PHH_SUFFIXES = (".phh", ".phhs")
_SUFFIXES = (".txt", *_PHH_SUFFIXES)
_NO_HAND = "it has no hand in PHH, or in the English text of PokerStars"


class Found(NamedTuple):
    """One hand, or a file of a folder that has none."""

    file: str
    line: int  # where it starts, or that of its fault
    name: str  # its number, if it has one
    hand: Hand | None = None
    reason: str = ""  # why there is no `hand`
    is_fault: bool = False  # of the history, rather than a hand of another kind
    players: tuple[str, ...] = ()  # all who were dealt in, if the hand could be read that far


def read_histories(paths: PathLike | Iterable[PathLike]) -> Iterator[Found]:
    """A file that is named must have a hand. One that is only found in a folder may be anything."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else iterated(paths, "files or folders of hand histories")
    sources = list(map(as_path, listed))
    if not sources:
        raise InputError("Name a file or a folder of hand histories.")
    import_pokerkit()
    for source in sources:
        if not source.is_dir():
            yield from _read_file(source)
            continue
        if not (files := _files_in(source)):
            raise InputError(f"The folder {source} has no file that ends in {', '.join(_SUFFIXES)}.")
        for file in files:
            try:
                yield from _read_file(file)
            except Error as error:
                reason = str(error).removeprefix(f"Cannot read {file}: ").removesuffix(".")
                yield Found(str(file), 1, "", None, reason, True)


def _files_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES and path.name[0] != ".")
    return sorted(path for path in found if path.is_file())


def _read_file(path: Path) -> Iterator[Found]:
    text = read_text(path)
    is_phh = path.suffix.lower() in _PHH_SUFFIXES or phh.is_phh(text)
    entries, record_of = (phh.entries, phh.record_of) if is_phh else (pokerstars.entries, pokerstars.record_of)
    if not text.strip() or not (listed := list(entries(text))):
        raise unreadable(path, _NO_HAND)
    for entry in listed:
        found = Found(str(path), entry.line, entry.name)
        try:
            record = record_of(entry)
            found = found._replace(players=tuple(seat.name for seat in record.seats))
            found = found._replace(hand=hand_of(record))
        except Skip as skip:
            found = found._replace(line=skip.line or entry.line, reason=skip.reason, is_fault=skip.line is not None)
        yield found
