"""Reading and replacing files, with errors that name the path."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from regretless.support.errors import KindError, PathError, nearest

PathLike: TypeAlias = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise KindError(f"Expected a file's path, not {path!r}.")
    return Path(os.path.expanduser(path))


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
        yield file


def names_a_file(text: str) -> bool:
    """Where an argument may be a list, or the file that holds one."""
    return text.lower().endswith((".txt", ".csv")) or os.path.isfile(text)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, so a kill leaves the old one or the new."""
    with _temporary_beside(path) as (target, temporary):
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
        _sync_folder(target.parent)


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def check_writable(path: PathLike) -> None:
    """Fail now if replacing(path) would fail later."""
    with _temporary_beside(path) as (_, temporary):
        temporary.touch(exist_ok=False)


@contextmanager
def _temporary_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(as_path(path)))
    temporary = target.parent / f".{target.name[:50]}.{os.urandom(4).hex()}.tmp"
    try:
        if os.fspath(path).endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
            raise OSError("it is a folder or a device, not a file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        if not target.parent.is_dir():
            raise OSError(f"there is no folder {target.parent}")
        yield target, temporary
    except OSError as error:
        raise PathError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
