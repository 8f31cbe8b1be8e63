"""Puts a game into words for a person who is playing it."""

from collections.abc import Container, Sequence
from typing import Any

from regretless.core.game import ALL, CHANCE, Game
from regretless.core.labels import Label, canonical, literal, parsed, readable, text
from regretless.rules.wrappers import offers, own_state, unwrapped
from regretless.support.printing import printable


def seat_names(players: int, person: int) -> list[str]:
    return ["You" if seat == person else "Bot" if players == 2 else f"Bot {seat}" for seat in range(players)]


def does(name: str, deed: str) -> str:
    """`You draw 2`, or `Bot draws 2`."""
    verb, space, rest = deed.partition(" ")
    ending = "" if name == "You" else "es" if verb.endswith("ch") else "s"
    return f"{name} {verb}{ending}{space}{rest}"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def listed(things: Sequence[str]) -> str:
    return f"{', '.join(things[:-1])} and {things[-1]}" if len(things) > 1 else "".join(things)


def _in_words(value: Any) -> str:
    return value if type(value) is str else readable(value)


class Narrator:
    """The plain narrator cannot know which moves are public, so it tells none until the game is over.

    It uses a game's own `render_for` and `action_text`, if it has them.
    """

    known_views: Container[Label] = ()  # those of the game that have been met, so that "17" can be told from 17

    def __init__(self, game: Game) -> None:
        self.game = game
        self._own: Any = unwrapped(game)
        self._renders, self._names_actions = offers(self._own, "render_for", 2), offers(self._own, "action_text", 1)

    def introduction(self) -> str | None:
        """What a newcomer should read before the first game."""
        return None

    def seating(self, player: int) -> str:
        return f"You are in seat {player}, of seats 0 to {self.game.players - 1}."

    def winnings(self, payoffs: Sequence[float], player: int) -> str:
        """After a game. `payoffs` are the person's in each so far."""
        return f"You get {payoffs[-1]:+g}, for {sum(payoffs):+g} in all."

    def situation(self, state: Any, player: int) -> str:
        """What the player knows, when it is their turn."""
        if self._renders:
            return str(self._own.render_for(own_state(self.game, state), player))
        traits = self.game._rl_traits
        plain = traits.wraps if traits.remembers else None  # the person has seen the earlier views already
        view = plain.view(state.inner, player) if plain else self.game.view(state, player)
        has_twin = isinstance(view, str) and any(label in self.known_views for label in parsed(view))
        return f"You see: {literal(view) if has_twin else _in_words(view)}"

    def action(self, state: Any, action: Any) -> str:
        """An action as it appears in the menu."""
        return str(self._own.action_text(action)) if self._names_actions else _in_words(action)

    def menu(self, state: Any) -> dict[str, Any]:
        """The actions, each under a name of its own that is fit to print."""
        actions = list(self.game.actions(state))
        names = [printable(self.action(state, action)) for action in actions]
        if len(set(names)) < len(names):
            names = [literal(canonical(action)) for action in actions]
        return dict(zip(names, actions, strict=True))

    def jargon(self, state: Any, typed: str) -> list[str]:
        """The entries of the menu that the game's own short forms could mean."""
        return []

    def announcement(self, state: Any, move: Any, player: int, names: list[str]) -> str | None:
        """What `player` learns from a move, if anything."""
        return None

    def closing(self, line: list[tuple[Any, Any]], state: Any, player: int, names: list[str]) -> str | None:
        """What is shown once the game is over. `line` has each earlier state, with its move."""
        movers = [self.game.turn(before) for before, _ in line]
        moves = [
            f"chance {_in_words(move)}" if mover == CHANCE else f"{names[mover]} {self._name(before, move)}"
            for mover, (before, move) in zip(movers, line, strict=True)
        ]
        went = f"The game went: {'; '.join(moves)}."
        return f"{self.situation(state, player)}\n{went}" if self._renders else went

    def _name(self, state: Any, move: Any) -> str:
        named = (name for name, action in self.menu(state).items() if action is move or action == move)
        return next(named, text(move))


class RulesNarrator(Narrator):
    """For built-in rules in Python, which also have `introduction()` and `news(state, move, player, names)`."""

    _chosen: tuple[Any, ...] = ()  # so far, in a turn of rl.ALL. No one sits those out

    def introduction(self) -> str | None:
        return str(self._own.introduction())

    def announcement(self, state: Any, move: Any, player: int, names: list[str]) -> str | None:
        """Moves that are made at once are told together, after the last."""
        own = own_state(self.game, state)
        if self._own.turn(own) == ALL:
            self._chosen = (*self._chosen, move) if self.game.turn(state) else (move,)
            if len(move := self._chosen) < self.game.players:
                return None
        news: str | None = self._own.news(own, move, player, names)
        return news


class OpenNarrator(Narrator):
    """For games in which every action is made in the open."""

    def announcement(self, state: Any, move: Any, player: int, names: list[str]) -> str | None:
        mover = self.game.turn(state)
        return None if mover in (CHANCE, player) else f"{names[mover]}: {self.action(state, move)}"

    def closing(self, line: list[tuple[Any, Any]], state: Any, player: int, names: list[str]) -> str | None:
        dealt = [move for before, move in line if self.game.turn(before) == CHANCE]
        return "; ".join(f"{name} had {hand}" for name, hand in zip(names, dealt, strict=False)) or None


class PokerNarrator(OpenNarrator):
    """For one-card games whose actions are f, c and r."""

    def situation(self, state: Any, player: int) -> str:
        own, *rest = str(self.game.view(state, player)).split(" ")
        if len(rest) > 1:
            return f"You hold {own}. The board is {rest[1]}."
        return f"You hold {own.rstrip('fcr') or own[0]}."

    def action(self, state: Any, action: Any) -> str:
        facing_bet = "f" in self.game.actions(state)
        return {"f": "fold", "c": "call" if facing_bet else "check", "r": "raise" if facing_bet else "bet"}[action]


class KuhnNarrator(OpenNarrator):
    def situation(self, state: Any, player: int) -> str:
        return f"You hold {str(self.game.view(state, player))[0]}."

    def action(self, state: Any, action: Any) -> str:
        facing_bet = "b" in str(self.game.view(state, self.game.turn(state)))
        return {"p": "fold" if facing_bet else "check", "b": "call" if facing_bet else "bet"}[action]


class DiceNarrator(OpenNarrator):
    def situation(self, state: Any, player: int) -> str:
        roll, *bids = str(self.game.view(state, player)).split()
        last = f"The bid is {bids[-1]}." if bids else "A bid of 2x3 claims two threes. The highest face is wild."
        return f"You rolled {roll}. {last}"


class PushFoldNarrator(OpenNarrator):
    def situation(self, state: Any, player: int) -> str:
        hand, stack = str(self.game.view(state, player))[3:], self.game.stack(state, player)
        return f"You hold {hand} in the {('small', 'big')[player]} blind, with {stack:g} big blinds behind."


class SticksNarrator(OpenNarrator):
    def situation(self, state: Any, player: int) -> str:
        left = int(str(self.game.view(state, player)))
        return f"{'|' * min(left, 60)} {left} left. Whoever takes the last one loses."

    def action(self, state: Any, action: Any) -> str:
        return f"take {action}"


class BoardNarrator(OpenNarrator):
    def situation(self, state: Any, player: int) -> str:
        return f"{self._board(state, numbered=True)}\nYou are {'XO'[player]}."

    def closing(self, line: list[tuple[Any, Any]], state: Any, player: int, names: list[str]) -> str | None:
        return self._board(state, numbered=False)

    def _board(self, state: Any, numbered: bool) -> str:
        marks = str(self.game.view(state, 0)).replace("/", "")
        squares = [str(at + 1) if mark == "." and numbered else mark for at, mark in enumerate(marks)]
        return "\n".join("  " + " ".join(squares[row : row + 3]) for row in (0, 3, 6))
