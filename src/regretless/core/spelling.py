"""How the keys of a strategy, which may be text from a file, find a game's labels.

A group of labels, which is one player's views or one view's actions, is written plainly unless two would read alike.
Then all are written as literals, so that 17 and "17" are `17` and `'17'`. Keys that are read stay text.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from regretless.core.labels import Label, Literal, has_quoted_twin, literal, parsed
from regretless.support.warning import warn_caller

Value = TypeVar("Value")


class Typed(dict[Label, Value]):
    """Its keys have their own types, so a string among them stands for nothing else."""

    is_typed = True


class Written(dict[Any, Value]):
    """Its keys are plain text from a file, where `17` is the number before it is the string."""

    @cached_property
    def key_of(self) -> dict[Label, str]:
        """The keys that are literals, by the label that each spells."""
        return {label: key for key in self for label in parsed(key)}


def as_read(group: Mapping[Any, Value]) -> dict[Label, Value]:
    """A group whose keys have come from a file."""
    if has_quoted_twin(group) and all(map(parsed, group)):
        return Written({Literal(key): value for key, value in group.items()})
    return Written(group)


def like(group: Mapping[Label, Any], items: Iterable[tuple[Label, Value]]) -> dict[Label, Value]:
    """A dict whose keys are read as those of `group` are."""
    return (Written if isinstance(group, Written) else Typed if getattr(group, "is_typed", False) else dict)(items)


def key_for(group: Mapping[Label, Any], label: Label) -> tuple[Label, ...]:
    """The key that stands for a label, if there is one, where the game's other labels are not known."""
    if isinstance(group, Written) and isinstance(label, str) and repr(label) in group and parsed(label):
        return (repr(label),)
    if label in group:
        return (label,)
    if getattr(group, "is_typed", False):
        return ()
    if (spelled := literal(label)) in group:
        return (spelled,)
    if isinstance(group, Written) and not isinstance(label, str) and label in group.key_of:  # as `1` does for True
        return (group.key_of[label],)
    return ()


def positions(group: Mapping[Label, Any], labels: Sequence[Label]) -> dict[Label, int]:
    """For each key that stands for one of `labels`, the position of that. It may hold other keys too."""
    own = {label: position for position, label in enumerate(labels)}
    is_text = isinstance(group, Written) and not all(isinstance(label, str) for label in labels)
    if not is_text and all(map(own.__contains__, group)):
        return own
    spelled = {literal(label): position for position, label in enumerate(labels)}
    choices = {}
    for key in group:
        if isinstance(key, str) and key in spelled:
            others = [spelled[key]]
        elif isinstance(key, str) and key not in own and not getattr(group, "is_typed", False):
            others = [own[label] for label in parsed(key) if label in own]
        else:
            others = []
        choices[key] = ([own[key]] if key in own else []) + others
    if not all(choices.values()) and all(type(key) is Literal for key in group):  # perhaps from a Gambit copy
        keys = {parsed(str(key))[0]: key for key in group}
        return {keys[label]: position for label, position in positions(keys, labels).items() if label in keys}
    return _settled(choices, labels, is_text)


def _settled(choices: dict[Label, list[int]], labels: Sequence[Label], is_text: bool) -> dict[Label, int]:
    """A key with two choices is a string: first itself, then what it spells. It takes one that no other key needs.

    Longer keys choose first, since `"'17'"` settles `'17'`, which settles `17`.
    """
    found = {key: one[0] for key, one in choices.items() if len(one) == 1}
    taken = set(found.values())
    for key in sorted((key for key, two in choices.items() if len(two) == 2), key=lambda key: -len(str(key))):
        itself, spelled = choices[key]
        in_doubt = is_text and not isinstance(labels[spelled], str) and not taken & {itself, spelled}
        if in_doubt:
            warn_caller(
                f"The strategy's file has {key}, and the game has both {key} and the string {key!r}. It is read as "
                f"{key}. For the string, write {key!r}, with the quotes."
            )
        found[key] = spelled if in_doubt or itself in taken else itself
        taken.add(found[key])
    return found
