"""Paths, and opening files to read, with errors that name them."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, TypeAlias

from regretless.support.errors import InputError, KindError, PathError, nearest

PathLike: TypeAlias = str | os.PathLike[str]

_outputs: ContextVar[tuple[PathLike, ...]] = ContextVar("outputs", default=())


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise KindError(f"Expected a file's path, not {path!r}.")
    return Path(os.path.expanduser(path))


def checked_suffix(path: PathLike, suffixes: Collection[str], content: str) -> str:
    """In lower case, of a file that is to be written. `content` is such as "a plot"."""
    if (suffix := as_path(path).suffix.lower()) not in suffixes:
        *others, last = suffixes
        listed = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"Cannot write {path}: the file of {content} must end in {listed}.")
    return suffix


def is_same_file(one: PathLike | None, other: PathLike | None) -> bool:
    """However they are spelled or linked, and whether or not the file exists yet."""
    if one is None or other is None:
        return False
    try:
        return os.path.samefile(as_path(one), as_path(other))
    except OSError:
        return len({os.path.normcase(os.path.realpath(as_path(path))) for path in (one, other)}) == 1


@contextmanager
def opened(path: PathLike) -> Iterator[BinaryIO]:
    source = as_path(path)
    try:
        file = source.open("rb")
    except OSError as error:
        hint = ""
        if isinstance(error, FileNotFoundError):
            with suppress(OSError):
                hint = nearest(source.name, os.listdir(source.parent))
        raise PathError(f"Cannot read {path}: {error.strerror}.{hint}") from None
    with file:
        if any(is_same_file(path, output) for output in _outputs.get()):
            raise InputError(f"{path} is an input here, so it cannot be written too. Choose another file to write to.")
        yield file


@contextmanager
def inputs_other_than(*outputs: PathLike | None) -> Iterator[None]:
    """Inside it, these files cannot be opened to read, since they are going to be replaced."""
    token = _outputs.set((*_outputs.get(), *(output for output in outputs if output is not None)))
    try:
        yield
    finally:
        _outputs.reset(token)


def names_a_file(text: str) -> bool:
    """Where an argument may be a list, or the file that holds one."""
    return text.lower().endswith((".txt", ".csv", ".tsv")) or os.path.isfile(text)
