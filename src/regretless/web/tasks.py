"""Long work, one piece at a time on a thread of its own. It goes on whether or not a page is watching."""

import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from regretless.support.bars import drawn_by
from regretless.support.errors import Error, InputError
from regretless.support.stopping import StopButton
from regretless.support.warning import collecting
from regretless.training.solution import Progress
from regretless.web.folder import Folder

FAULTS = (Exception, SystemExit)  # a user's rules may even call sys.exit


class Curve:
    """Exploitability by iteration, for a plot. It is in the `unit`, of which `scale` make one of the game's own."""

    def __init__(self, unit: str = "", scale: float = 1, target: float | None = None) -> None:
        self._unit, self._scale, self._target = unit, scale, target
        self._points: list[tuple[int, float]] = []
        self._iterations = 0

    def add(self, progress: Progress) -> None:
        """As `on_progress`. A run that starts afresh starts the curve afresh too."""
        self._iterations = progress.iterations
        if progress.measured_at and progress.exploitability is not None:
            earlier = [point for point in self._points if point[0] < progress.measured_at]
            self._points = [*earlier, (progress.measured_at, self._scale * progress.exploitability)]

    def shown(self) -> dict[str, Any]:
        return {"unit": self._unit, "target": self._target, "points": self._points, "iterations": self._iterations}


class Task:
    def __init__(self, number: int, title: str, curve: Curve) -> None:
        self.number, self.title, self.curve = number, title, curve
        self.warnings: list[str] = []
        self.button = StopButton()
        self.status, self.error = "running", ""  # and then "done", "stopped" or "failed"
        self.result: dict[str, Any] = {}  # what the page should show once it is done
        self._share: float | None = None
        self._words = ""

    def do(self, work: Callable[[], dict[str, Any]]) -> None:
        try:
            with self.button.watching(), drawn_by(self._draw), collecting(self.warnings):
                self.result = work()
            self.status = "done"
        except KeyboardInterrupt:
            self.status = "stopped"
        except FAULTS as error:
            self.error, self.status = failure_text(error), "failed"

    def _draw(self, title: str, share: float | None, words: str) -> None:
        self._share, self._words = share, f"{title}: {words}"
        self.button.check()

    def shown(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in ("number", "title", "status", "error", "result")}
        progress = {"share": self._share, "words": self._words, "isStopping": self.button.is_pressed}
        return facts | progress | {"curve": self.curve.shown(), "warnings": list(self.warnings)}


class Tasks:
    """With what the app was started with, and every task needs."""

    def __init__(self, threads: int, folder: Folder) -> None:
        self.threads, self.folder = threads, folder
        self.latest: Task | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return self.latest is not None and self.latest.status == "running"

    def start(self, title: str, work: Callable[[], dict[str, Any]], curve: Curve | None = None) -> Task:
        with self._lock:
            if self.is_busy or self._is_closed:
                raise InputError("Other work is under way. Wait for it, or stop it.")
            task = self.latest = Task(self.latest.number + 1 if self.latest else 1, title, curve or Curve())
            threading.Thread(target=task.do, args=(work,), daemon=True).start()
        return task

    def stop(self) -> None:
        if self.latest:
            self.latest.button.press()

    def close(self) -> None:
        """A second Ctrl-C ends the wait."""
        with self._lock:
            self._is_closed = True
        self.stop()
        while self.is_busy:
            time.sleep(0.02)


def failure_text(error: BaseException) -> str:
    """For the page. What the user cannot mend there, such as a fault in their rules, is printed in full too."""
    if isinstance(error, Error):
        return str(error)
    if isinstance(error, MemoryError):
        return "The machine ran out of memory."
    traceback.print_exception(error)
    return f"{type(error).__name__}: {error}. The terminal shows where."
