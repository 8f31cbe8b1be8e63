"""Threads that are known to have started."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from regretless.support.errors import TooLargeError


def thread_pool(count: int) -> ThreadPoolExecutor:
    """All its threads start now, before any is given work that would wait for the others."""
    pool, all_started = ThreadPoolExecutor(count), threading.Event()
    try:
        with _starting():
            for _ in range(count):
                pool.submit(all_started.wait)
    finally:
        all_started.set()
    return pool


def in_background(work: Callable[[], object]) -> None:
    """On a thread that does not keep the program from ending."""
    with _starting():
        threading.Thread(target=work, daemon=True).start()


@contextmanager
def _starting() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise TooLargeError(
            f"The system would not start another thread ({error}). Use fewer threads, or raise the limit on memory "
            "or processes (ulimit -v, ulimit -u)."
        ) from None
