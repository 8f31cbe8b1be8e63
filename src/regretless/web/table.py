"""A person against a bot, one request for each move. Games and drills are both played here."""

import threading
from collections.abc import Callable, Generator
from typing import Any

from regretless.agents.agent import Agent
from regretless.agents.person import Sitting
from regretless.core.game import CHANCE
from regretless.games.narration import seat_names
from regretless.support.checks import whole_number
from regretless.support.errors import InputError
from regretless.web.fields import Fields
from regretless.web.tasks import failure_text
from regretless.web.workspace import Call, Part

Why = Callable[[Sitting, Any, Any], dict[str, Any]]  # given a state, and the bot's move in it


class _Game:
    """One game of a sitting, which waits between the person's moves."""

    def __init__(self, sitting: Sitting, opponent: Agent, number: int) -> None:
        self.log: list[tuple[str, str]] = []  # each with its kind
        self.menu: dict[str, Any] = {}  # empty once the game is over
        self.situation = ""
        self._sitting = sitting
        sitting.say, sitting.advise = self._logger("news"), self._logger("advice")
        self.heading = sitting.take_seat(number)
        self._turns: Generator[Any, Any, Any] = sitting.turns(opponent)
        self._go_on(None)

    def _logger(self, kind: str) -> Callable[[str | None], None]:
        return lambda words: self.log.append((kind, words)) if words else None

    def move(self, entry: int) -> None:
        name = list(self.menu)[whole_number("The move", entry, 0, len(self.menu) - 1)]
        self.log.append(("own", name))
        self._go_on(self.menu[name])

    def _go_on(self, move: Any) -> None:
        """A fault in the rules or the bot ends this game, and not the sitting."""
        sitting, self.menu, self.situation = self._sitting, {}, ""
        try:
            try:
                state = self._turns.send(move)
            except StopIteration as end:
                sitting.settle(end.value)
            else:
                self.situation = sitting.narrator.situation(state, sitting.person)
                self.menu = sitting.narrator.menu(state)
        except Exception as error:
            self.log.append(("fault", failure_text(error)))


class Table(Part):
    """`_stamp` changes with every move, so that a second click, or one in a stale tab, plays nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stamp = 0
        self._shown: dict[str, Any] | None = None

    def calls(self) -> dict[str, Call]:
        return {"move": self._step(self._move), "new-game": self._step(self._next_game), "why": self._asked_why}

    def shown(self) -> dict[str, Any] | None:
        return self._shown

    def open(self, title: str, sitting: Sitting, opponent: Agent, why: Why | None = None) -> None:
        """In place of any earlier sitting. Without `why`, the bot cannot be questioned."""
        with self._lock:
            self._title, self._sitting, self._opponent, self._why = title, sitting, opponent, why
            self._number = 0
            self._game = _Game(sitting, opponent, 0)
            self._show()

    def _step(self, step: Callable[[Fields], None]) -> Call:
        def call(fields: Fields) -> dict[str, Any] | None:
            with self._lock:
                if self._shown and fields.index("stamp") == self._stamp:
                    step(fields)
                    self._show()
                return self._shown

        return call

    def _move(self, fields: Fields) -> None:
        if not self._game.menu:
            raise InputError("The game is over.")
        self._game.move(fields.index("entry"))

    def _next_game(self, fields: Fields) -> None:
        if self._why:  # a drill has chosen its seats
            last = self._sitting.game.players - 1
            self._sitting.seat = whole_number("seat", fields.index("seat"), 0, last) if fields.text("seat") else None
        self._number += 1
        self._game = _Game(self._sitting, self._opponent, self._number)

    def _bots_moves(self) -> list[tuple[Any, Any]]:
        sitting = self._sitting
        return [
            (state, move) for state, move in sitting.line if sitting.game.turn(state) not in (CHANCE, sitting.person)
        ]

    def _asked_why(self, fields: Fields) -> dict[str, Any]:
        with self._lock:
            if not (self._shown and self._why and fields.index("stamp") == self._stamp and self._bots_moves()):
                raise InputError("The game has moved on. Load the page again.")
            moves = self._bots_moves()
            return self._why(self._sitting, *moves[whole_number("The move", fields.index("move"), 0, len(moves) - 1)])

    def _show(self) -> None:
        """The bot's moves may be secret, so they are named only once the game is over."""
        sitting, game = self._sitting, self._game
        names = seat_names(sitting.game.players, sitting.person)
        moves = [
            [names[sitting.game.turn(state)], "" if game.menu else sitting.narrator.action(state, move)]
            for state, move in (self._bots_moves() if self._why else [])
        ]
        self._stamp += 1
        self._shown = {
            "stamp": self._stamp,
            "title": self._title,
            "isDrill": not self._why,
            "players": sitting.game.players,
            "seat": sitting.seat,
            "introduction": sitting.narrator.introduction(),
            "heading": game.heading,
            "log": list(game.log),
            "situation": game.situation,
            "menu": list(game.menu),
            "botsMoves": moves,
            "score": sitting.coach.score(),
            "summary": (sitting.coach.summary() or "").strip(),
        }
