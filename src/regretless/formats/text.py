"""Bytes to text."""

import codecs
import json
import logging
import os

from regretless.formats.file_layout import stated_layout
from regretless.support.errors import TooLargeError, unreadable
from regretless.support.files import PathLike, opened
from regretless.support.warning import warn_caller

LARGEST_TEXT = 500 * 10**6  # bytes; reading a game file takes some 20 times its size in memory
_WESTERN = "cp1252"
_NAME_IT = "with --encoding (encoding=), such as cp1250, cp1251, cp932 or gbk"

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # its complaints would repeat ours


def read_text(path: PathLike) -> str:
    """A text file with any line ends: in Unicode, or else in the stated encoding, or else in Windows-1252."""
    from bs4.dammit import UnicodeDammit  # slow to import

    with opened(path) as file:
        if os.fstat(file.fileno()).st_size > LARGEST_TEXT or len(data := file.read(LARGEST_TEXT + 1)) > LARGEST_TEXT:
            raise TooLargeError(f"Cannot read {path}: a text file may be at most {LARGEST_TEXT // 10**6} MB.")
    stated = stated_layout().encoding
    # Unicode comes first, since one command may read a user's old file beside one that this package wrote.
    other = codecs.lookup(stated or _WESTERN).name
    from_ascii = data[max(data.find(0), 0) & ~1 :]  # UTF-16 shows its byte order only at an ASCII character
    encodings = [other] if other.startswith("utf") else [json.detect_encoding(from_ascii[:4]), other]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    if not decoded.markup or data in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    text, used = decoded.unicode_markup or "", decoded.original_encoding
    if "\0" in text:
        raise unreadable(path, f"it is not a text file, or its encoding must be named {_NAME_IT}")
    if decoded.contains_replacement_characters or used not in (*encodings, decoded.detector.sniffed_encoding):
        problem = f"it is not in {stated}" if stated else "it is not Unicode"
        raise unreadable(path, f"{problem}. Name its encoding {_NAME_IT}")
    if used == _WESTERN and not stated:
        warn_caller(f"{path} is not Unicode, and was read as Windows-1252 (cp1252). Name its encoding {_NAME_IT}.")
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
