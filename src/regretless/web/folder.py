"""The one place that the app writes to, if it was started with one."""

import os
from itertools import chain, count
from pathlib import Path

from regretless.support.errors import PathError
from regretless.support.files import PathLike, as_path
from regretless.support.output import check_writable


class Folder:
    def __init__(self, path: PathLike | None) -> None:
        self._path = None if path is None else as_path(path)
        if self._path:
            try:
                self._path.mkdir(exist_ok=True)
            except OSError as error:
                reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
                raise PathError(f"Cannot use {path} as a folder to save in: {reason}.") from None
            check_writable(self._path / "run.rgl")

    def new_file(self, stem: str, suffix: str) -> Path | None:
        """With a number after the `stem`, where that is taken. None without a folder."""
        if self._path is None:
            return None
        stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
        paths = (self._path / f"{one}{suffix}" for one in stems)
        return next(path for path in paths if not os.path.lexists(path))
