"""A person against a bot, one request for each move. Games and drills are both played here."""

import threading
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

from regretless.agents.agent import Agent
from regretless.agents.person import Sitting
from regretless.core.game import CHANCE
from regretless.games.narration import seat_names
from regretless.support.checks import whole_number
from regretless.support.errors import InputError
from regretless.web.fields import Fields
from regretless.web.tasks import FAULTS, failure_text
from regretless.web.workspace import Call, Part


class Terms(NamedTuple):
    """What stays the same from game to game."""

    title: str
    sitting: Sitting
    opponent: Agent
    why: Callable[[int], dict[str, Any]] | None = None  # given the place of a bot's move in the sitting's line

    @property
    def is_drill(self) -> bool:
        """Its coach chooses the seats, and comments in place of the bot."""
        return self.why is None


class _Game:
    """One game of a sitting, which waits between the person's moves."""

    def __init__(self, terms: Terms, number: int) -> None:
        self.terms, self.number, sitting = terms, number, terms.sitting
        self._log: list[tuple[str, str]] = []  # each with its kind
        self._menu: dict[str, Any] = {}  # empty once the game is over
        self._situation = ""
        sitting.say, sitting.advise = self._logger("news"), self._logger("advice")
        self._heading = sitting.take_seat(number)
        self._turns: Generator[Any, Any, Any] = sitting.turns(terms.opponent)
        self._go_on(None)

    def _logger(self, kind: str) -> Callable[[str | None], None]:
        return lambda words: self._log.append((kind, words)) if words else None

    def move(self, entry: int) -> None:
        if not self._menu:
            raise InputError("The game is over.")
        name = list(self._menu)[whole_number("The move", entry, 0, len(self._menu) - 1)]
        self._log += [("seen", self._situation), ("own", name)]
        self._go_on(self._menu[name])

    def _go_on(self, move: Any) -> None:
        """A fault in the rules or the bot ends this game, and not the sitting."""
        sitting, self._menu, self._situation = self.terms.sitting, {}, ""
        try:
            try:
                state = self._turns.send(move)
            except StopIteration as end:
                sitting.settle(end.value)
            else:
                self._situation = sitting.narrator.situation(state, sitting.person)
                self._menu = sitting.narrator.menu(state)
        except FAULTS as error:
            self._log.append(("fault", failure_text(error)))

    def _bots_moves(self) -> list[int]:
        """Their places in the line."""
        sitting = self.terms.sitting
        line = [] if self.terms.is_drill else sitting.line
        return [
            place for place, (state, _) in enumerate(line) if sitting.game.turn(state) not in (CHANCE, sitting.person)
        ]

    def why(self, number: int) -> dict[str, Any]:
        """Of the bot's moves, from 0."""
        if not (self.terms.why and number < len(moves := self._bots_moves())):
            raise InputError("The bot has made no such move.")
        return self.terms.why(moves[number])

    def shown(self) -> dict[str, Any]:
        """The bot's moves may be secret, so they are named only once the game is over."""
        sitting = self.terms.sitting
        names = seat_names(sitting.game.players, sitting.person)
        moves = [
            [names[sitting.game.turn(state)], "" if self._menu else sitting.narrator.action(state, move)]
            for state, move in (sitting.line[place] for place in self._bots_moves())
        ]
        return {
            "title": self.terms.title,
            "isDrill": self.terms.is_drill,
            "players": sitting.game.players,
            "seat": sitting.seat,
            "introduction": sitting.narrator.introduction(),
            "heading": self._heading,
            "log": list(self._log),
            "situation": self._situation,
            "menu": list(self._menu),
            "botsMoves": moves,
            "score": sitting.coach.score(),
            "summary": (sitting.coach.summary() or "").strip(),
        }


class Sittings(Part):
    """The latest one. Its stamp changes with every move, so a second click, or one in a stale tab, plays nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._stamp = 0
        self._game: _Game | None = None
        self._shown: dict[str, Any] | None = None

    def calls(self) -> dict[str, Call]:
        return {"move": self._move, "new-game": self._new_game, "why": self._why}

    def shown(self) -> dict[str, Any] | None:
        return self._shown

    def open(self, terms: Terms) -> None:
        with self._lock:
            self._show(_Game(terms, 0))

    def _show(self, game: _Game) -> None:
        self._game, self._stamp = game, self._stamp + 1
        self._shown = game.shown() | {"stamp": self._stamp}

    def _game_seen_by(self, fields: Fields) -> _Game | None:
        return self._game if fields.index("stamp") == self._stamp else None

    def _move(self, fields: Fields) -> dict[str, Any] | None:
        with self._lock:
            if game := self._game_seen_by(fields):
                game.move(fields.index("entry"))
                self._show(game)
            return self._shown

    def _new_game(self, fields: Fields) -> dict[str, Any] | None:
        with self._lock:
            if game := self._game_seen_by(fields):
                if not game.terms.is_drill:
                    sitting, seat = game.terms.sitting, fields.index("seat") if fields.text("seat") else None
                    sitting.seat = None if seat is None else whole_number("seat", seat, 0, sitting.game.players - 1)
                self._show(_Game(game.terms, game.number + 1))
            return self._shown

    def _why(self, fields: Fields) -> dict[str, Any]:
        with self._lock:
            if not (game := self._game_seen_by(fields)):
                raise InputError("The game has moved on. Load the page again.")
            return game.why(fields.index("move"))
