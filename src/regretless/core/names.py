"""The link between users' labels and the numbers that engines work with."""

from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from regretless.core.labels import Label, canonical, decode, encode
from regretless.support.errors import FormatError

if TYPE_CHECKING:
    from regretless.core.memories import Memories

Listed: TypeAlias = tuple[list[Label], list[Label]]  # views and actions, in the order of their numbers
_NO_LABEL = "The game has no label for a view or action. The file that the table came from is damaged."


class Names(Protocol):
    """Whatever can turn keys and action numbers back into labels: a machine or a `LabelIndex`."""

    _has_own_keys: bool  # it is a machine whose keys come from compiled rules, not from the order of meeting labels
    _remembers: bool = False  # its views are those of a remembering game

    @property
    def _memories(self) -> "Memories | None":
        """How those are packed into keys, unless they are just numbered."""
        return None

    @property
    def _numbering(self) -> object:
        """Where this is equal for two of them, a key means the same to both."""
        return self

    def view_label(self, key: tuple[int, ...]) -> Label: ...
    def action_label(self, action: int) -> Label: ...


class Numbering(dict[Any, int]):
    """Numbers labels in order of first sight. Looking up a new one checks it and adds it."""

    def __init__(self) -> None:
        self.labels: list[Label] = []

    def __missing__(self, value: Any) -> int:
        label = canonical(value)
        if label not in self:
            self[label] = len(self.labels)
            self.labels.append(label)
        number = self[value] = self[label]
        return number

    def number(self, value: Any) -> int:
        try:
            return self[value]
        except TypeError:  # unhashable, which canonical() explains
            return self[canonical(value)]

    def reset(self, labels: list[Label]) -> None:
        self.clear()
        self.labels = list(labels)
        self.update((label, number) for number, label in enumerate(labels))


class LabelIndex(Names):
    """The labels of a game that has no numbers of its own. A view's key is its number."""

    _has_own_keys = False

    def __init__(self) -> None:
        self.views = Numbering()
        self.actions = Numbering()

    def view_label(self, key: tuple[int, ...]) -> Label:
        return self.views.labels[key[0]]

    def action_label(self, action: int) -> Label:
        return self.actions.labels[action]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LabelIndex):
            return NotImplemented
        return self is other or (self.views.labels, self.actions.labels) == (other.views.labels, other.actions.labels)

    def listed(self) -> Listed:
        return list(self.views.labels), list(self.actions.labels)

    def reset(self, views: list[Label], actions: list[Label]) -> None:
        """Take on the numbers of the index that listed these."""
        self.views.reset(views)
        self.actions.reset(actions)


class StoredNames(Names):
    """The labels that a saved file holds for the rows of its tables."""

    _has_own_keys = False

    def __init__(self, views: dict[tuple[int, ...], Label], actions: dict[int, Label]) -> None:
        self.views = views
        self.actions = actions

    @property
    def _numbering(self) -> object:
        """So a saved strategy is laid on its game by key, which is far quicker than by label."""
        with suppress(FormatError):
            return self.to_index()
        return self

    def view_label(self, key: tuple[int, ...]) -> Label:
        if key not in self.views:
            raise FormatError(_NO_LABEL)
        return self.views[key]

    def action_label(self, action: int) -> Label:
        if action not in self.actions:
            raise FormatError(_NO_LABEL)
        return self.actions[action]

    def to_json(self) -> dict[str, Any]:
        return {
            "views": [[list(key), encode(label)] for key, label in self.views.items()],
            "actions": [[action, encode(label)] for action, label in self.actions.items()],
        }

    @classmethod
    def from_json(cls, views: list[Any], actions: list[Any]) -> "StoredNames":
        """The inverse of to_json(). It checks the two lists, since they come from a file."""
        if not (
            all(type(pair) is list and len(pair) == 2 for pair in chain(views, actions))
            and all(type(key) is list for key, _ in views)
            and {type(word) for key, _ in views for word in key} | {type(action) for action, _ in actions} <= {int}
        ):
            raise FormatError("its labels are not pairs of a key and a label")
        return cls(
            {tuple(key): decode(label) for key, label in views}, {action: decode(label) for action, label in actions}
        )

    @classmethod
    def from_index(cls, label_index: LabelIndex) -> "StoredNames":
        views: dict[tuple[int, ...], Label] = {(key,): label for key, label in enumerate(label_index.views.labels)}
        return cls(views, dict(enumerate(label_index.actions.labels)))

    def to_index(self) -> LabelIndex:
        views, actions = range(len(self.views)), range(len(self.actions))
        if not (all((key,) in self.views for key in views) and all(action in self.actions for action in actions)):
            raise FormatError("its labels are not numbered from 0")
        label_index = LabelIndex()
        label_index.reset([self.views[number,] for number in views], [self.actions[number] for number in actions])
        if (len(label_index.views), len(label_index.actions)) != (len(views), len(actions)):
            raise FormatError("a label has two numbers")
        return label_index
