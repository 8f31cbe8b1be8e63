"""Hold'em in words, with the real cards."""

from typing import Any

from regretless.cards.deck import parse_cards
from regretless.cards.strength import category, evaluate
from regretless.core.game import CHANCE, Game
from regretless.games.narration import OpenNarrator

_STREETS = {3: "flop", 4: "turn", 5: "river"}


class HoldemNarrator(OpenNarrator):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.machine: Any = game.machine  # type: ignore[attr-defined]

    def situation(self, state: Any, player: int) -> str:
        put_in = self.machine.node_of(state).put_in
        own, other = put_in[player], put_in[1 - player]
        board = f" The board is {_spaced(self._board(state))}." if self._board(state) else ""
        to_call = f", and it is {other - own:g} to call" if other > own else ""
        return f"You hold {self._holding(state, player)}.{board} The pot is {own + other:g}{to_call}."

    def announcement(self, state: Any, move: Any, player: int, names: list[str]) -> str | None:
        if self.game.turn(state) == CHANCE and all(self.machine.dealt(state)[:2]):
            return f"The {_STREETS[len(self._board(state) + move) // 2]}: {_spaced(move)}"
        return super().announcement(state, move, player, names)

    def closing(self, line: list[tuple[Any, Any]], state: Any, player: int, names: list[str]) -> str | None:
        return "; ".join(f"{name} had {self._holding(state, seat)}" for seat, name in enumerate(names)) + "."

    def _board(self, state: Any) -> str:
        return str(self.machine.game.board_name(0, 0) + "".join(self.machine.dealt(state)[2:]))

    def _holding(self, state: Any, player: int) -> str:
        hand, board = self.machine.dealt(state)[player], self._board(state)
        return _spaced(hand) + (f" ({self._kind(hand, board)})" if board else "")

    def _kind(self, hand: str, board: str) -> str:
        return category(evaluate(parse_cards(hand + board)))


class LimitNarrator(HoldemNarrator):
    def action(self, state: Any, action: Any) -> str:
        facing_bet = "f" in self.game.actions(state)
        raises = facing_bet or not self._board(state)
        return {"f": "fold", "c": "call" if facing_bet else "check", "r": "raise" if raises else "bet"}[action]


def _spaced(cards: str) -> str:
    return " ".join(cards[at : at + 2] for at in range(0, len(cards), 2))
