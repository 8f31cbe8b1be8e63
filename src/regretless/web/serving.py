"""`rl.serve`: the web app, on a port of this computer."""

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from regretless.agents.strategies import AgentLike
from regretless.support.checks import checked_threads, whole_number
from regretless.support.errors import InputError, import_extra
from regretless.support.files import PathLike
from regretless.support.stopping import listening, stoppable
from regretless.web.folder import Folder
from regretless.web.opening import Source, opened
from regretless.web.tasks import Tasks
from regretless.web.workspace import Workspace

LOOPBACK = "127.0.0.1"
_USUAL_THREADS = 8  # or as many as there are cores
_POLL_SECONDS = 0.02


def serve(
    source: Source = None,
    strategy: AgentLike | None = None,
    *,
    port: int = 0,
    out: PathLike | None = None,
    threads: int | None = None,
) -> None:
    """Print the address of a web app, and serve it on this computer until Ctrl-C. It needs the extra `web`.

    Parameters
    ----------
    source
        A postflop spot to solve, a result of `rl.postflop` or `rl.tournament` to browse, any other game to play, or a
        saved run. Without one, the app starts at an example of a spot.
    strategy
        The bot for that game: anything that `rl.match` takes. By default one is trained.
    port
        By default, any that is free.
    out
        A folder in which to save whatever is solved, as it goes. No file there is replaced.
    threads
        For poker's solves. By default one for each core, up to 8.
    """
    for module in ("starlette", "uvicorn"):
        import_extra(module, "web")
    threads = min(os.cpu_count() or 1, _USUAL_THREADS) if threads is None else checked_threads(threads)
    with listening_socket(whole_number("port", port, 0, 65535)) as listener:
        workspace = opened(source, strategy, Tasks(threads, Folder(out)))
        with listening(), stoppable() as cancel, running(workspace, listener) as address:
            print(f"Open {address}")
            kept = "Nothing is saved but what you download" if out is None else f"What it solves is saved in {out}"
            print(f"Ctrl-C stops the app. {kept}.", flush=True)
            while not cancel.is_set():
                time.sleep(_POLL_SECONDS)


def listening_socket(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise InputError(f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a short answer waits 40 ms behind its headers
    return listener


@contextmanager
def running(workspace: Workspace, listener: socket.socket) -> Iterator[str]:
    """Gives the address. On leaving, any task is stopped, and waited for so that it can save.

    The server has a thread of its own, which leaves signals to support/stopping.py, and Jupyter its event loop.
    """
    import uvicorn

    from regretless.web.routes import application

    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    config = uvicorn.Config(
        application(workspace, token, port),
        lifespan="off",
        ws="none",
        proxy_headers=False,
        log_config=None,
        log_level="critical",
        timeout_graceful_shutdown=1,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    try:
        yield f"http://{LOOPBACK}:{port}/?token={token}"
    finally:
        server.should_exit = True
        workspace.tasks.close()
        thread.join()
