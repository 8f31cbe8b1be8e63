"""Lines whose cards may be wildcards: `check, bet 66, call, ?, check`."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from regretless.cards.deck import RANKS, SUITS
from regretless.engines.vector.betting import Kind, PublicNode
from regretless.engines.vector.labels import Line
from regretless.games.holdem.real_cards import CARD_NAMES
from regretless.games.postflop.lines import LineLike, Path, RuledOutError, action_named, card_named, steps_of

ANY_CARD = "?"
_WILDCARD = re.compile(rf"([?*]|(?:10|[{RANKS}])(?=.))([?*x{SUITS}]?)", re.IGNORECASE)


class Pattern(NamedTuple):
    """A betting line, with a choice of cards for each of its deals."""

    line: Line
    choices: tuple[tuple[int, ...], ...] = ()  # highest first, and none from the first board
    names: tuple[str, ...] = ()  # each choice as text

    @property
    def is_open(self) -> bool:
        """Whether it has a wildcard."""
        return any(name not in CARD_NAMES for name in self.names)

    @property
    def names_suits(self) -> bool:
        """For one that was read with no board."""
        return any(len({card // 4 for card in choice}) * 4 != len(choice) for choice in self.choices)

    def paths(self) -> Iterator[Path]:
        return (Path(self.line, cards) for cards in product(*self.choices) if len(set(cards)) == len(cards))

    def passes_through(self, path: Path) -> bool:
        has_cards = all(card in choice for card, choice in zip(path.cards, self.choices, strict=False))
        return has_cards and self.line.moves[: len(path.line.moves)] == path.line.moves

    def steps(self) -> list[str]:
        names = iter(self.names)
        return [move or next(names) for move in self.line.moves]

    def __str__(self) -> str:
        return ", ".join(self.steps())

    def then(self, step: str, board: Sequence[int], chip: float) -> "Pattern":
        node, where = self.line.node, f"After '{self}'" if self.line.moves else "At the start"
        if node.kind is Kind.DECISION:
            return self._replace(line=self.line.after(action_named(node, step, where, chip)))
        shown = [*board, *(choice[0] for choice in self.choices if len(choice) == 1)]
        if not (node.kind is Kind.DEAL and (cards := _cards_meant(step))):
            cards = [card_named(node, step, where, shown)]
            step = CARD_NAMES[cards[0]]
        if not (left := tuple(card for card in cards if card not in shown)):
            raise RuledOutError(f"{where}, every card that {step!r} stands for is on the board already.")
        return Pattern(self.line.after(""), (*self.choices, left), (*self.names, step))


def is_wildcard(step: str) -> bool:
    return bool(_cards_meant(step))


def read_pattern(root: PublicNode, board: Sequence[int], line: LineLike, chip: float) -> Pattern:
    pattern = Pattern(Line(root))
    for step in steps_of(line):
        pattern = pattern.then(step, board, chip)
    return pattern


def _cards_meant(step: str) -> list[int]:
    """Those of `?`, `K?`, `?h` or several, such as `A? Kh`. Empty for one plain card, or for other text."""
    words = [_WILDCARD.fullmatch(word) for word in step.split()]
    cards: set[int] = set()
    for word in words:
        if not word:
            return []
        rank, suit = word[1].upper().replace("10", "T"), word[2].lower()
        ranks = [RANKS.index(rank)] if rank in RANKS else range(13)
        suits = [SUITS.index(suit)] if suit and suit in SUITS else range(4)
        cards |= {4 * one + other for one in ranks for other in suits}
    return sorted(cards, reverse=True) if len(cards) > 1 else []
