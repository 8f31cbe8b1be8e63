"""The container of a saved run: an .npz archive of little-endian arrays, with a JSON header."""

import json
import math
import os
import struct
import tokenize
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regretless.support import memory
from regretless.support.arrays import Arrays, SavedArrays, aligned_zeros
from regretless.support.errors import Error, FormatError, TooLargeError, UncheckedFormatError, unreadable
from regretless.support.files import PathLike, opened
from regretless.support.output import EXPORTS, Lineage, replacing

VERSION = 2
_HEADER = "header.json"
_CHUNK = 1 << 22
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    tokenize.TokenError,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def is_archive(path: PathLike) -> bool:
    with opened(path) as file:
        return file.read(2) == b"PK"


def write_archive(path: PathLike, header: dict[str, Any], arrays: Arrays, lineage: Lineage = EXPORTS) -> None:
    header = {"format": "regretless", "version": VERSION, "arrays": list(arrays), **header}
    with replacing(path, lineage) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_HEADER, json.dumps(header, allow_nan=False))
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.ascontiguousarray(array, array.dtype.newbyteorder("<")), (1, 0))


def read_archive(path: PathLike, only: list[str] | None = None) -> tuple[dict[str, Any], Arrays]:
    """The header, and all the arrays or `only` those named."""
    with _checked_archive(path, only) as (archive, header):
        names, members = only or entry(header, "arrays", list), set(archive.namelist())
        for name in names:
            if not isinstance(name, str) or f"{name}.npy" not in members:
                raise FormatError(f"it is damaged: it lacks the array {name!r}")
        return header, SavedArrays({name: _read_array(archive, f"{name}.npy") for name in names})


def read_header(path: PathLike) -> dict[str, Any]:
    with _checked_archive(path, []) as (_, header):
        return header


def entry(fields: dict[str, Any], name: str, kind: type) -> Any:
    """One field of a header, which must be there, and of this type."""
    if name not in fields or not isinstance(fields[name], kind):
        raise FormatError(f"it is damaged: its header's {name!r} is missing, or of the wrong type")
    return fields[name]


@contextmanager
def _checked_archive(path: PathLike, only: list[str] | None) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """The header and the arrays that will be read, all or `only` those named, must fit in memory."""
    with opened(path) as file, reading(path):
        if file.read(2) != b"PK":
            raise FormatError("it is not a file that regretless saved")
        if not zipfile.is_zipfile(file):
            raise FormatError("it is cut short or damaged")
        with zipfile.ZipFile(file) as archive:
            _check_sizes(archive, os.fstat(file.fileno()).st_size, only)
            header = json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else {}
            if not isinstance(header, dict) or header.get("format") != "regretless":
                raise FormatError("it is damaged, or is not a file that regretless saved")
            if entry(header, "version", int) > VERSION:
                raise FormatError(
                    f"it has format version {header['version']}, and this regretless reads up to version "
                    f"{VERSION}. Install a newer regretless"
                )
            yield archive, header


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Turns whatever goes wrong in making sense of a file into one error that names it."""
    try:
        yield
    except (TooLargeError, UncheckedFormatError):
        raise
    except Error as error:
        raise unreadable(path, error) from None
    except _DAMAGE as error:
        raise UncheckedFormatError(f"Cannot read {path}: it is damaged ({type(error).__name__}: {error}).") from error


def _check_sizes(archive: zipfile.ZipFile, file_size: int, only: list[str] | None) -> None:
    members = archive.infolist()
    stored = sum(member.file_size for member in members if member.compress_type == zipfile.ZIP_STORED)
    if stored > file_size:
        raise FormatError("it is damaged: it claims to hold more than its own size")
    wanted = set(archive.namelist()) if only is None else {_HEADER, *(f"{name}.npy" for name in only)}
    if (total := sum(member.file_size for member in members if member.filename in wanted)) > memory.budget():
        raise TooLargeError(
            f"The file holds {memory.format_size(total)}, more than the memory allowed. See {memory.VARIABLE}."
        )


def _read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(member)
        size = archive.getinfo(name).file_size - member.tell()
        if by_column or dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize != size:
            raise FormatError(f"it is damaged: {name} is not the array that it claims to be")
        array = aligned_zeros(shape, dtype)
        data = array.reshape(-1).view(np.uint8)
        for start in range(0, size, _CHUNK):  # reading to the end is what verifies the checksum
            data[start : start + _CHUNK] = np.frombuffer(member.read(_CHUNK), np.uint8)
    return array.astype(dtype.newbyteorder("="), copy=False)
