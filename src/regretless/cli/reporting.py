"""How every command reports: results on stdout, and notices, warnings and one error on stderr."""

import errno
import io
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TextIO

from regretless.display.text import printable
from regretless.support.errors import Error
from regretless.support.output import notices

_FAILED = 2
_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


@contextmanager
def reporting() -> Iterator[None]:
    _prepare_stdout()
    notices.addHandler(handler := _Notices())
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: tell(f"Warning: {message}")
            try:
                yield
            except (SystemExit, KeyboardInterrupt):
                if sys.stdout:
                    sys.stdout.flush()  # while a failure can still be reported
                raise
    except Error as error:
        _fail(error)
    except MemoryError:
        _fail("The machine ran out of memory.")
    except BrokenPipeError:  # the reader, such as head, has had enough
        _discard(sys.stdout)
    except OSError as error:
        if error.filename or error.errno not in _UNWRITABLE:  # then it is from a user's own code
            raise
        _fail(f"Cannot write the output: {error.strerror}.")
    finally:
        notices.removeHandler(handler)


def tell(message: str) -> None:
    """On stderr. It may quote a user's text, and there may be no terminal left to take it."""
    try:
        print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def _prepare_stdout() -> None:
    if isinstance(stream := sys.stdout, io.TextIOWrapper):
        if stream is sys.__stdout__ and isinstance(stream.buffer, io.RawIOBase):
            # Under python -u, whatever a short write leaves over is dropped in silence.
            sys.stdout = stream = open(stream.fileno(), "w", 1, stream.encoding, closefd=False)  # noqa: SIM115
        stream.reconfigure(errors="backslashreplace")  # labels may not fit the terminal's encoding


def _fail(error: object) -> NoReturn:
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
    tell(f"Error: {error}")
    sys.exit(_FAILED)


def _discard(stream: TextIO) -> None:
    """Otherwise Python would try to write what is left on exit, and complain."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
