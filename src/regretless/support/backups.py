"""Keeping what a save would destroy."""

import filecmp
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from regretless.support.files import PathLike, as_path

MOST_BACKUPS = 10


class Stamp(NamedTuple):
    """Tells one version of a file from another, without reading it."""

    inode: int
    size: int
    modified: int


def stamp_of(path: PathLike) -> Stamp | None:
    try:
        status = as_path(path).stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def are_identical(one: Path, other: Path) -> bool:
    filecmp.clear_cache()  # which trusts sizes and times
    return filecmp.cmp(one, other, shallow=False)


def back_up(file: Path) -> Path:
    """Keep it as FILE.bak too. Earlier backups move up, from FILE.bak.1 to the oldest, FILE.bak.9.

    When all are taken the oldest stays, and the one before it goes: a loop of short runs must not push out a long one.
    """
    backups = [Path(f"{file}.bak{f'.{age}' if age else ''}") for age in range(MOST_BACKUPS)]
    if backups[0].is_file() and are_identical(file, backups[0]):
        return backups[0]
    free = next((age for age, backup in enumerate(backups) if not os.path.lexists(backup)), MOST_BACKUPS - 2)
    for age in range(free, 0, -1):
        backups[age - 1].replace(backups[age])
    try:
        os.link(file, backups[0])  # which takes no time and no room
    except OSError:  # FAT and some network drives have no links
        shutil.copy2(file, backups[0])
    return backups[0]
