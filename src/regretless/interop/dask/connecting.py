"""From whatever names a cluster to its workers."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from dask.system import CPU_COUNT
from distributed import Client, Security, rpc
from distributed.comm.registry import get_backend

from regretless.interop.dask.local import local_cluster
from regretless.interop.dask.workers import Workers
from regretless.support.checks import MOST_THREADS, whole_number
from regretless.support.errors import ClusterError, InputError, KindError

ANSWER_SECONDS = 5.0
_SCHEDULER_PORT = 8786


@contextmanager
def connected(cluster: Any, threads: int) -> Iterator[Workers]:
    """Only what is opened here is closed here."""
    with ExitStack() as stack:
        if (where := destination(cluster, threads)) is not None:
            address = full_address(stack.enter_context(local_cluster(where))) if isinstance(where, int) else where
            cluster = _client(address, getattr(cluster, "security", None))
            stack.callback(_close, cluster)
        yield Workers(cluster)


def destination(cluster: Any, threads: int) -> str | int | None:
    """A scheduler's address, the number of local workers to start, or None for a client that is connected already."""
    if isinstance(cluster, Client):
        return None
    if isinstance(cluster, str):
        return _local_count(cluster, threads) or full_address(cluster)
    address = getattr(cluster, "scheduler_address", None)
    if not isinstance(address, str):
        raise KindError(f"cluster is a scheduler's address, 'local', or a Dask client, not {cluster!r}.")
    if "://" not in address and not address[-1:].isdecimal():
        raise ClusterError(f"The cluster has not started: its address is {address!r}.")
    return address  # as Dask wrote it, in whichever protocol


def _local_count(address: str, threads: int) -> int | None:
    name, colon, count = address.strip().lower().partition(":")
    if name != "local":
        return None
    if not colon:
        return max(int(CPU_COUNT) // threads, 1)
    return whole_number("The N of local:N", int(count) if count.strip().isdecimal() else count, 1, MOST_THREADS)


def full_address(address: str) -> str:
    written = address.strip().rstrip("/")
    with suppress(ValueError):
        parts = urlsplit(written if "://" in written else f"tcp://{written}")
        if parts.scheme == "inproc":
            return written
        get_backend(parts.scheme)  # ValueError, unless Dask or one of its plug-ins speaks it
        if parts.hostname and not parts.path and len(written.split()) == 1:
            return f"{parts.scheme}://{parts.netloc.rstrip(':')}" + (f":{_SCHEDULER_PORT}" * (parts.port is None))
    raise InputError(
        f"{address!r} is not a scheduler's address, such as tcp://HOST:8786, or 'local'. `dask scheduler` prints "
        "it after 'Scheduler at'; the dashboard's is another."
    )


def _client(address: str, security: Any) -> Any:
    try:
        with ThreadPoolExecutor(1) as pool:  # this thread may have a loop of its own, as in Jupyter
            pool.submit(asyncio.run, asyncio.wait_for(_greet(address, security), ANSWER_SECONDS)).result()
        return Client(address, timeout=ANSWER_SECONDS, security=security, set_as_default=False)
    except (OSError, asyncio.TimeoutError) as error:
        raise ClusterError(f"No Dask scheduler answered at {address} within {ANSWER_SECONDS:g} s.") from error
    except (RuntimeError, TypeError, ValueError, AssertionError) as error:  # such as TLS without its certificates
        raise ClusterError(f"Cannot use {address} as a Dask scheduler: {error}") from error


async def _greet(address: str, security: Any) -> None:
    """A client would wait for ever on a port that is open but silent."""
    arguments = (security or Security()).get_connection_args("client")
    async with rpc(address, connection_args=arguments, timeout=ANSWER_SECONDS) as other:
        if (kind := (await other.identity())["type"]) != "Scheduler":
            raise ValueError(f"it is a {kind}.")


def _close(client: Any) -> None:
    with suppress(OSError, asyncio.TimeoutError):
        client.close(timeout=1)
