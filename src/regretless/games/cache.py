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
    path = folder() / f"{name}.npz"
    with suppress(Exception), open(path, "rb") as file, np.load(file) as archive:  # reading verifies the checksums
        arrays = {key: archive[key] for key in shapes}
        if str(archive["name"]) == name and all(
            (arrays[key].shape, arrays[key].dtype) == shapes[key] for key in shapes
        ):
            return arrays
    arrays = compute()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path, {stamp_of(path)}) as new:  # what is there is not worth keeping
            np.savez(new, name=name, **arrays)  # type: ignore[arg-type]
    except OSError as error:
        reason = f"{error.strerror}." if error.strerror else error
        warn_caller(f"Cannot keep {path} for next time: {reason} {VARIABLE} chooses another folder.")
    return arrays
