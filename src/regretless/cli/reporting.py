"""How every command reports: results on stdout, and notices, warnings and one error on stderr."""

import errno
import io
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from types import TracebackType
from typing import Any, NoReturn, TextIO

from regretless.games.user import MODULE_PREFIX
from regretless.support.errors import Error
from regretless.support.printing import READABLE, PlainStream, unfiltered
from regretless.support.warning import notices

_FAILED = 2
_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


@contextmanager
def plain_streams() -> Iterator[None]:
    """Whatever is printed meanwhile cannot steer the terminal, and fits its stream's encoding."""
    if (stream := sys.__stdout__) and sys.stdout is stream and isinstance(stream.buffer, io.RawIOBase):
        # Under python -u, whatever a short write leaves over is dropped in silence.
        sys.stdout = open(stream.fileno(), "w", 1, stream.encoding, closefd=False)  # noqa: SIM115
    with redirect_stdout(_plain(sys.stdout)), redirect_stderr(_plain(sys.stderr)):
        yield


@contextmanager
def reporting() -> Iterator[None]:
    notices.addHandler(handler := _Notices())
    results = sys.stdout  # at a broken pipe, typer swaps in a stream that hides the failure
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: tell(f"Warning: {message}")
            try:
                yield
            except (SystemExit, KeyboardInterrupt):
                if results:
                    results.flush()  # while a failure can still be reported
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


def print_traceback(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    """An error in a user's own file is shown from there on, without the dozens of frames that called it."""
    own = traceback
    while own and not own.tb_frame.f_globals.get("__name__", "").startswith(MODULE_PREFIX):
        own = own.tb_next
    sys.__excepthook__(kind, error.with_traceback(own or traceback), own or traceback)
    if not hasattr(error, "add_note"):  # Python 3.10 prints no notes
        for note in getattr(error, "__notes__", ()):
            tell(note)


def tell(message: str) -> None:
    """On stderr, though there may be no terminal left to take it."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def print_csv(table: str) -> None:
    """A terminal gets it as text. A file or a pipe gets every label whole, in UTF-8 if its encoding lacks one."""
    stream = sys.stdout if sys.stdout and sys.stdout.isatty() else unfiltered(sys.stdout)
    if isinstance(stream, io.TextIOWrapper) and not table.isascii():
        try:
            table.encode(stream.encoding)
        except UnicodeEncodeError:
            tell(f"Some labels cannot be written in {stream.encoding}, so the CSV is in UTF-8.")
            stream.reconfigure(encoding="utf-8", errors=READABLE)
    print(table, end="", file=stream)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def _plain(stream: TextIO | None) -> Any:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors=READABLE)
    return stream and PlainStream(stream)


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
