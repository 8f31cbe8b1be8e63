"""Saving a run as it goes, and at its end."""

import time

from regretless.support.output import Output, Save
from regretless.support.run_loop import Observer, Status
from regretless.support.stopping import is_terminating


class Checkpoints(Observer):
    """Saves every so many seconds, and leaves a last save with the output. Without an output it does nothing."""

    def __init__(self, output: Output | None, save: Save, seconds: float) -> None:
        self._output = output
        self._save = save
        self._seconds = seconds
        self._saved_at = time.monotonic()
        if output:
            output.last_save = save

    def look(self, status: Status) -> None:
        if self._output and is_terminating():  # the last save waits for the result, which may take long to measure
            self._output.checkpoint(self._save)

    def before_slice(self) -> None:
        if self._output and time.monotonic() - self._saved_at >= self._seconds:
            self._output.checkpoint(self._save)
            self._saved_at = time.monotonic()
