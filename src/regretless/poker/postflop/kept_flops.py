"""The folder in which a batch keeps each flop's solution, and what it needs to run again."""

import json
import os
from typing import Any

from regretless.formats.text import read_text
from regretless.poker.postflop.flops import Flop, flop_text, weighted_flops
from regretless.support.backups import stamp_of
from regretless.support.errors import InputError, PathError, unreadable
from regretless.support.files import PathLike, as_path
from regretless.support.output import replacing, write_text

_INDEX, _VERSION = "batch.json", 1
_PARTS: dict[str, Any] = {"settings": str, "spot": dict, "limits": dict, "flops": (str, dict)}


def is_kept(spot: object) -> bool:
    return isinstance(spot, str | os.PathLike) and bool(str(spot).strip()) and as_path(spot).is_dir()


class KeptFlops:
    def __init__(self, folder: PathLike) -> None:
        self._folder = as_path(folder)
        self._index = self._folder / _INDEX

    def described(self) -> dict[str, Any]:
        """The batch's `spot`, `limits` and `flops`, as `rl.batch` takes them, and its `settings`."""
        if not self._index.is_file():
            raise InputError(f"{self._folder} has no {_INDEX}, so no batch was kept there.")
        try:
            index = json.loads(read_text(self._index))
        except (ValueError, RecursionError) as error:
            raise unreadable(self._index, error) from None
        if not isinstance(index, dict) or not all(isinstance(index.get(name), kind) for name, kind in _PARTS.items()):
            raise unreadable(self._index, f"it lacks one of {', '.join(_PARTS)}")
        if index.get("version") != _VERSION:
            raise unreadable(self._index, "it is from a later release")
        return index

    def claim(self, settings: str, spot: dict[str, Any], limits: dict[str, Any], flops: str | dict[str, float]) -> None:
        """For a batch with these settings, unless the folder holds other work.

        It goes on standing for its first flops, unless these take them all in.
        """
        if self._index.exists():
            if (found := self.described())["settings"] != settings:
                raise InputError(
                    f"{self._folder} keeps the flops of another spot, or of other limits. Choose another folder."
                )
            if not weighted_flops(found["flops"]).keys() < weighted_flops(flops).keys():
                return
        elif strays := sorted(self._folder.glob("*.rgl")):
            raise InputError(f"{self._folder} has {strays[0].name}, which no batch kept there. Choose another folder.")
        try:
            self._folder.mkdir(exist_ok=True)
        except OSError as error:
            raise PathError(f"Cannot make the folder {self._folder}: {error.strerror}.") from None
        index = {"version": _VERSION, "settings": settings, "spot": spot, "limits": limits, "flops": flops}
        write_text(self._index, json.dumps(index, indent=1), {stamp_of(self._index)})

    def path(self, flop: Flop) -> PathLike:
        return self._folder / f"{flop_text(flop)}.rgl"

    def first_file(self) -> PathLike | None:
        return min(self._folder.glob("*.rgl"), default=None) if self._index.is_file() else None

    def has(self, flop: Flop) -> bool:
        return os.path.isfile(self.path(flop))

    def add(self, flop: Flop, saved: bytes) -> None:
        with replacing(self.path(flop)) as file:
            file.write(saved)
