"""The keys of a remembering game: all that a player has seen and done, packed into one long number."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from regretless.core.labels import Label, literal
from regretless.core.names import LabelIndex, Names
from regretless.support.arrays import Ints

if TYPE_CHECKING:
    from regretless.core.policy import Layout

_WORD = 64  # bits
MOST_WORDS = 64


class Memories(Names):
    """Turns the tuple (view, action, ..., view) into a key and back, given the labels of the plain game.

    The key's digits are those labels' numbers, the present view last. A view counts from 1, so that the earliest one
    shows where the number begins. Word 0 is the least significant. Saved files hold these keys: never change them.
    """

    _has_own_keys = False
    _remembers = True
    plain_layout: "Layout | None" = None  # all the plain game's views, where the game is at hand

    def __init__(self, plain: LabelIndex, words: int) -> None:
        self.plain, self.words = plain, words
        self.view_bits = max(len(plain.views.labels).bit_length(), 1)
        self.action_bits = max((len(plain.actions.labels) - 1).bit_length(), 1)

    @classmethod
    def for_turns(cls, plain: LabelIndex, turns: int) -> "Memories":
        """With room for that many of one player's turns."""
        memories = cls(plain, 1)
        bits = turns * (memories.view_bits + memories.action_bits) - memories.action_bits
        memories.words = max(-(-bits // _WORD), 1)
        return memories

    @property
    def _memories(self) -> "Memories":
        return self

    @property
    def _numbering(self) -> object:
        return self.plain, self.words

    def view_label(self, key: tuple[int, ...]) -> Label:
        number, backwards = sum(word << _WORD * place for place, word in enumerate(key)), []
        while True:
            number, view = divmod(number, 1 << self.view_bits)
            if not view:
                raise LookupError(key)
            backwards.append(self.plain.views.labels[view - 1])
            if not number:
                return tuple(backwards[::-1])
            number, action = divmod(number, 1 << self.action_bits)
            backwards.append(self.plain.actions.labels[action])

    def action_label(self, action: int) -> Label:
        return self.plain.action_label(action)

    def key_of(self, label: Any) -> tuple[int, ...] | None:
        """None if the label is no memory, or is too long."""
        if (number := self.number_of(label)) is None or number >> _WORD * self.words:
            return None
        return tuple(number >> _WORD * place & (1 << _WORD) - 1 for place in range(self.words))

    def number_of(self, label: Any) -> int | None:
        """None if the label is not made of the plain game's views and actions."""
        if not (isinstance(label, tuple) and len(label) % 2):
            return None
        number = 0
        for place, part in enumerate(label):
            is_view = place % 2 == 0
            if (digit := (self.plain.views if is_view else self.plain.actions).get(part)) is None:
                return None
            number = number << (self.view_bits if is_view else self.action_bits) | digit + is_view
        return number

    def read(self, text: str) -> tuple[Label, ...]:
        """The tuple of the plain game's labels whose literal this is, or nothing. It is far quicker than parsing.

        The text is cut at every comma, and pieces are joined until they spell a label. No literal begins another so.
        """
        if not (text.startswith("(") and text.endswith(")")):
            return ()
        parts, part = [], ""
        for piece in text[1:-1].removesuffix(",").split(", "):
            part = f"{part}, {piece}" if part else piece
            if part in self._by_literal:
                parts.append(self._by_literal[part])
                part = ""
        return () if part or (len(parts) == 1) != text.endswith(",)") else (tuple(parts),)

    @cached_property
    def _by_literal(self) -> dict[str, Label]:
        return {literal(label): label for label in (*self.plain.views.labels, *self.plain.actions.labels)}

    def last_views(self, keys: Ints) -> Ints:
        """The plain game's key for the present view in each of these."""
        views: Ints = (keys[:, 0] % (1 << self.view_bits)).astype(int) - 1
        return views
