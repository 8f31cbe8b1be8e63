"""Arrays that take long to compute, kept on disk between runs."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from regretless.support.arrays import Arrays
from regretless.support.backups import stamp_of
from regretless.support.output import replacing
from regretless.support.warning import warn_caller

VARIABLE = "REGRETLESS_CACHE"
Shapes = dict[str, tuple[tuple[int, ...], type[np.generic]]]


def folder() -> Path:
    if chosen := os.environ.get(VARIABLE):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("regretless", appauthor=False, opinion=False)


def cached(name: str, shapes: Shapes, compute: Callable[[], Arrays]) -> Arrays:
    """`name` must change with what compute() gives. A file that is damaged, or has other arrays, is made again."""
    arrays = fetch(name) or {}
    if {key: (array.shape, array.dtype.type) for key, array in arrays.items()} != shapes:
        arrays = compute()
        store(name, arrays)
    return arrays


def fetch(name: str) -> Arrays | None:
    """None if they are not there, or are damaged. Reading verifies the checksums."""
    with suppress(Exception), open(folder() / f"{name}.npz", "rb") as file, np.load(file) as archive:
        if str(archive["name"]) == name:
            return {key: archive[key] for key in archive.files if key != "name"}
    return None


def store(name: str, arrays: Arrays) -> None:
    path = folder() / f"{name}.npz"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, {stamp_of(path)}) as new:  # what is there is not worth keeping
            np.savez(new, name=name, **arrays)  # type: ignore[arg-type]
    except OSError as error:
        reason = f"{error.strerror}." if error.strerror else error
        warn_caller(f"Cannot keep {path} for next time: {reason} {VARIABLE} chooses another folder.")


def trim(prefix: str, most_bytes: int) -> None:
    """Of the files whose names begin so, keep the newest, and as many of the next newest as fit."""
    with suppress(OSError):  # another process may be trimming too
        files = sorted((path.stat().st_mtime, path.stat().st_size, path) for path in folder().glob(f"{prefix}*.npz"))
        total = sum(size for _, size, _ in files)
        for _, size, path in files[:-1]:
            if total > most_bytes:
                path.unlink()
                total -= size
