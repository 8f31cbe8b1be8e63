"""All that one run of the app holds, and what a page may ask of it."""

import json
from collections.abc import Callable
from typing import Any, TypeAlias

from regretless.support.errors import InputError
from regretless.support.output import Save
from regretless.web.fields import Fields
from regretless.web.tasks import Tasks

Call: TypeAlias = Callable[[Fields], Any]  # it gives what JSON can hold
Download: TypeAlias = Callable[[Fields], tuple[str, Save]]  # it gives a file's name, and what writes it


class Part:
    """What lies behind one or two of the page's tabs."""

    def calls(self) -> dict[str, Call]:
        return {}

    def downloads(self) -> dict[str, Download]:
        return {}

    def shown(self) -> Any:
        """Its share of the app's state. That is asked for during tasks, so it waits for nothing."""
        raise NotImplementedError


class Workspace:
    """The `draft` is the page's own: its forms and where it is browsing, kept here so that it outlives the tab.

    A page sends only the parts that it has changed, so one tab does not undo what another has done elsewhere.
    """

    def __init__(self, title: str, tasks: Tasks, parts: dict[str, Part], draft: dict[str, Any]) -> None:
        self.title, self.tasks, self._parts = title, tasks, parts
        self._draft = {name: json.dumps(value) for name, value in draft.items()}
        self.calls: dict[str, Call] = {"state": lambda _: self._state(), "stop": lambda _: tasks.stop()}
        self.calls["draft"] = self._keep_draft
        self.downloads: dict[str, Download] = {}
        for part in parts.values():
            self.calls |= part.calls()
            self.downloads |= part.downloads()

    def page_data(self) -> dict[str, Any]:
        return {"state": self._state(), "draft": self._draft}

    def _state(self) -> dict[str, Any]:
        task = self.tasks.latest and self.tasks.latest.shown()  # first, so that a task that is done has its result here
        return {"task": task} | {name: part.shown() for name, part in self._parts.items()}

    def _keep_draft(self, fields: Fields) -> None:
        if fields.values.keys() - self._draft.keys():
            raise InputError("That is not this page's draft.")
        self._draft = self._draft | {name: json.dumps(value) for name, value in fields.values.items()}
