"""The one way to stop. Ctrl-C, SIGTERM and SIGHUP all do this:

    in a run          it ends after its slice. A second Ctrl-C raises KeyboardInterrupt
    in a save         it is finished first
    anywhere else     KeyboardInterrupt

A second SIGTERM or SIGHUP adds nothing, since `timeout` and a closing terminal send them in pairs.
Only the main thread hears signals. One that is ignored, or that the program handles itself, is left alone.
Work on another thread may have a `StopButton` instead.
"""

import atexit
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType

from regretless.support.printing import READABLE

INTERRUPTED = 130  # a command's exit code

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_UNWINDING_SECONDS = 1.0  # after one KeyboardInterrupt, in which no other is raised, so that the last save can begin


@dataclass
class _Listener:
    heard: list[int] = field(default_factory=list)
    runs: list[tuple[threading.Event, bool]] = field(default_factory=list)  # what cancels each, and whether to say so
    holds: list[str] = field(default_factory=list)  # of each step that must not be cut short, what to say meanwhile
    said: set[str] = field(default_factory=set)
    is_postponed: bool = False
    raised_at: float = -math.inf

    def hear(self, number: int, frame: FrameType | None) -> None:
        insists = number == signal.SIGINT and number in self.heard
        is_repeated = bool(self.heard) and not insists
        self.heard.append(number)
        for cancel, _ in self.runs:
            cancel.set()
        if self.holds:
            self.say(self.holds[-1])
            self.is_postponed |= not (self.runs or is_repeated)
        elif self.runs and not insists:
            if any(is_announced for _, is_announced in self.runs):
                self.say("Stopping after this iteration.")
        elif not is_repeated:
            self.interrupt()

    def interrupt(self) -> None:
        self.is_postponed = False
        if time.monotonic() - self.raised_at > _UNWINDING_SECONDS:
            self.raised_at = time.monotonic()
            raise KeyboardInterrupt

    def say(self, words: str) -> None:
        if words and words not in self.said:
            self.said.add(words)
            with suppress(OSError):  # after SIGHUP there may be no terminal. And print() is not reentrant
                os.write(2, f"\n{words}\n".encode(getattr(sys.__stderr__, "encoding", "ascii"), READABLE))


def _exit_at_once(number: int, frame: FrameType | None) -> None:
    os._exit(INTERRUPTED)


_UNCLAIMED = (signal.SIG_DFL, signal.default_int_handler, _exit_at_once)
_listener: _Listener | None = None
_of_this_thread: ContextVar[_Listener | None] = ContextVar("listener", default=None)


class StopButton:
    """Ctrl-C for the work that another thread does inside `watching`."""

    def __init__(self) -> None:
        self._listener = _Listener()
        self._has_missed = False  # it was pressed while no run was there to end

    @property
    def is_pressed(self) -> bool:
        return bool(self._listener.heard)

    def press(self) -> None:
        self._listener.heard.append(signal.SIGINT)
        self._has_missed = not (runs := list(self._listener.runs))
        for cancel, _ in runs:
            cancel.set()

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _of_this_thread.set(self._listener)
        try:
            yield
        finally:
            _of_this_thread.reset(token)

    def check(self) -> None:
        """No exception can be raised in another thread, so long work that is neither a run nor a save calls this."""
        if self._has_missed and not (self._listener.runs or self._listener.holds):
            raise KeyboardInterrupt


@contextmanager
def listening(signals: Sequence[signal.Signals] = _SIGNALS, passes_on: bool = True) -> Iterator[_Listener]:
    """A signal that would have ended the program still does, on leaving the context that took it over."""
    global _listener
    if threading.current_thread() is not threading.main_thread():
        yield _of_this_thread.get() or _Listener()
        return
    outer, usual = _listener, {number: signal.getsignal(number) for number in signals}
    taken = [number for number in signals if usual[number] in _UNCLAIMED]
    listener = _listener = outer or _Listener()
    try:
        for number in taken:
            signal.signal(number, listener.hear)
        yield listener
    finally:
        _listener = outer
        for number in taken:
            signal.signal(number, usual[number])
        for number in taken:
            if passes_on and number in listener.heard and usual[number] == signal.SIG_DFL:
                signal.raise_signal(number)


@contextmanager
def stoppable(cancel: threading.Event | None = None, announce: bool = False) -> Iterator[threading.Event]:
    """Around a run: the event that cancels it. A run that begins after a signal is cancelled already."""
    run = cancel or threading.Event(), announce
    with listening([signal.SIGINT]) as listener:  # the others matter only to a command, or with a file to save
        try:
            listener.runs.append(run)
            if listener.heard:
                run[0].set()
            yield run[0]
        finally:
            listener.runs.remove(run)


@contextmanager
def uninterrupted(words: str = "") -> Iterator[None]:
    """Around what must not be cut short. Whoever tries to is told `words`."""
    with listening() as listener:
        listener.holds.append(words)
        try:
            if listener.heard:
                listener.say(words)
            yield
        finally:
            listener.holds.pop()
        if listener.is_postponed and not listener.holds:
            listener.interrupt()


def saving() -> AbstractContextManager[None]:
    return uninterrupted("Saving…")


def is_stopping() -> bool:
    """Whether a signal has come, for work that is made of several runs."""
    listener = _of_this_thread.get() or _listener
    return bool(listener and listener.heard)


def is_terminating() -> bool:
    """Whether SIGTERM or SIGHUP has come. Job schedulers and containers follow those with SIGKILL."""
    return bool(_listener and set(_listener.heard) - {signal.SIGINT})


def forget_ctrl_c() -> None:
    """Where Ctrl-C ends only one stage of a command. Other signals still end it all."""
    if _listener:
        _listener.heard = [number for number in _listener.heard if number != signal.SIGINT]
        _listener.said.clear()
        if _listener.heard:
            raise KeyboardInterrupt


def own_the_process() -> None:
    """Before and after its command there is nothing to save, so a signal only has to exit with the same code."""
    for number in _SIGNALS:
        if signal.getsignal(number) in _UNCLAIMED:
            signal.signal(number, _exit_at_once)
            atexit.register(signal.signal, number, signal.SIG_IGN)  # Python drops handlers as it shuts down


@contextmanager
def as_command() -> Iterator[None]:
    """Around a whole command, which after any signal exits quietly with 130, unless it has failed."""
    with listening(passes_on=False) as listener:
        try:
            yield
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except SystemExit as stop:
            sys.exit(INTERRUPTED if listener.heard and not stop.code else stop.code)
        finally:
            # If KeyboardInterrupt has passed through exec(), as when a dataclass is being made, Python takes it
            # for unhandled, and `python -m` ends by SIGINT whatever the exit code. The next exec() clears that.
            exec("")
