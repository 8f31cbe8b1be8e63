"""Games between a person and bots."""

import itertools
import random
from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from regretless.agents.agent import Agent
from regretless.agents.menu import Quit, ask
from regretless.core.game import CHANCE, END, Game
from regretless.games.narration import Narrator, seat_names
from regretless.games.registry import narrator_of
from regretless.rules.played import PlayedGame
from regretless.support.checks import checked_seed, whole_number
from regretless.support.printing import printable_lines
from regretless.support.stopping import forget_ctrl_c


class Person(Agent):
    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator

    def act(self, game: Game, state: Any, rng: random.Random) -> Hashable:
        _say(self._narrator.situation(state, game.turn(state)))
        return ask(self._narrator.menu(state), partial(self._narrator.jargon, state))


class Coach:
    """Sets up each game, and comments on it. This one does neither."""

    seats: Sequence[int] = ()  # those that the person takes in turn, if not all

    def opening(self, person: int, rng: random.Random) -> list[Hashable]:
        """The moves with which a game begins, those of chance too."""
        return []

    def remark(self, turn: int, move: Any, is_chosen: bool) -> str | None:
        """On each move in turn. One of the opening is not chosen."""
        return None

    def score(self) -> str | None:
        """After each game."""
        return None

    def summary(self) -> str | None:
        """After the last."""
        return None


class Sitting:
    """Some games in a row. Unless the person has a `seat`, it moves on after each.

    `play` holds them at the terminal. Another front end sets `say` and `advise`, and takes the same steps itself.
    """

    def __init__(self, played: PlayedGame, seat: object, games: object, seed: object, prefix: str = "") -> None:
        """The `prefix` goes before an argument's name in a message."""
        self.game, self.narrator = played.game, narrator_of(played.game)
        if played.label_index:
            self.narrator.known_views = played.label_index.views
        self.seat = None if seat is None else whole_number(f"{prefix}seat", seat, 0, played.players - 1)
        self._numbers = itertools.count() if games is None else range(whole_number(f"{prefix}games", games))
        seed = None if seed is None else checked_seed(seed, f"{prefix}seed")
        self.rng, self._bots_seeds = random.Random(seed), random.Random(None if seed is None else f"bots {seed}")
        self.say: Callable[[str | None], None] = _say
        self.advise: Callable[[str | None], None] = _say  # the coach's remarks
        self.coach = Coach()
        self.person = 0  # their seat in the present game
        self.line: list[tuple[Any, Any]] = []  # each earlier state of that game, with its move
        self._payoffs: list[float] = []

    def play(self, one_game: Callable[[Callable[[Agent], Any]], Any]) -> list[float]:
        """The person's payoffs. `one_game` gets a function that plays an opponent, and like it gives the last state."""
        self.say(self.narrator.introduction())
        with suppress(Quit):
            for number in self._numbers:
                self.say(f"\n{self.take_seat(number)}")
                self.settle(one_game(self._against))
                self.say(self.coach.score())
        self.say(self.coach.summary())
        forget_ctrl_c()  # at the prompt it is a way to quit
        return self._payoffs

    def take_seat(self, number: int) -> str:
        """For that game, from 0. It gives the heading."""
        seats = (self.coach.seats or range(self.game.players)) if self.seat is None else [self.seat]
        self.person = seats[number % len(seats)]
        return f"Game {number + 1}. {self.narrator.seating(self.person)}"

    def turns(self, opponent: Agent) -> Generator[Any, Hashable, Any]:
        """One game, with the opponent in every other seat.

        It yields each state in which the person is to move, is sent their move, and returns the last state.
        """
        game, narrator, person = self.game, self.narrator, self.person
        names = seat_names(game.players, person)
        opponent.begin(self._bots_seeds.getrandbits(64))
        state, self.line = game.start(), []
        opening = self.coach.opening(person, self.rng)
        while (turn := game.turn(state)) != END:
            if is_given := len(self.line) < len(opening):
                move = opening[len(self.line)]
            elif turn == CHANCE:
                chances = game.chances(state)
                (move,) = self.rng.choices(list(chances), list(chances.values()))
            elif turn == person:
                move = yield state
            else:
                move = opponent.act(game, state, self.rng)
            self.say(f"You: {narrator.action(state, move)}" if is_given and turn == person else None)
            self.say(narrator.announcement(state, move, person, names))
            self.advise(self.coach.remark(turn, move, not is_given))
            self.line.append((state, move))
            state = game.play(state, move)
        self.say(narrator.closing(self.line, state, person, names))
        return state

    def settle(self, last: Any) -> None:
        """Count a game that has ended."""
        self._payoffs.append(float(self.game.payoffs(last)[self.person]))
        self.say(self.narrator.winnings(self._payoffs, self.person))

    def _against(self, opponent: Agent) -> Any:
        turns: Generator[Any, Any, Any] = self.turns(opponent)
        person, move = Person(self.narrator), None
        while True:
            try:
                state = turns.send(move)
            except StopIteration as end:
                return end.value
            move = person.act(self.game, state, self.rng)


def _say(words: str | None) -> None:
    if words:
        print(printable_lines(words))
