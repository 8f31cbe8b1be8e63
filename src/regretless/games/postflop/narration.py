"""A postflop spot in a player's words."""

from typing import Any

from regretless.cards.categories import category_text
from regretless.cards.deck import hand_index, parse_cards
from regretless.games.holdem.narration import HoldemNarrator
from regretless.games.postflop.lines import actions_meant
from regretless.support.errors import InputError


class PostflopNarrator(HoldemNarrator):
    def seating(self, player: int) -> str:
        return f"You are {('out of', 'in')[player]} position."

    def jargon(self, state: Any, typed: str) -> list[str]:
        """As in a line: x, jam, bet 75%."""
        try:
            return actions_meant(self.machine.node_of(state), typed, "", self.machine.game.chip)
        except InputError:
            return []

    def _kind(self, hand: str, board: str) -> str:
        return category_text(parse_cards(board), int(hand_index(*parse_cards(hand))))
