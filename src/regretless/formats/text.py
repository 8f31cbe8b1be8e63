"""Bytes to text."""

import codecs
import os
from contextlib import suppress

from regretless.support.errors import FormatError, TooLargeError
from regretless.support.files import PathLike, opened

LARGEST_TEXT = 500 * 10**6  # bytes; reading a game file takes some 20 times its size in memory


def read_text(path: PathLike) -> str:
    """A text file as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252, with any line ends."""
    with opened(path) as file:
        if os.fstat(file.fileno()).st_size > LARGEST_TEXT or len(data := file.read(LARGEST_TEXT + 1)) > LARGEST_TEXT:
            raise TooLargeError(f"Cannot read {path}: a text file may be at most {LARGEST_TEXT // 10**6} MB.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"] if 3 * data.count(0) > len(data) else []
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise FormatError(f"Cannot read {path}: it is not a text file.")
