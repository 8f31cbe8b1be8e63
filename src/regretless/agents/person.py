"""Games between a person at the terminal and bots."""

import itertools
import random
from collections.abc import Callable, Hashable, Sequence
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
    """Some games in a row. Unless the person has a `seat`, it moves on after each."""

    def __init__(self, played: PlayedGame, seat: object, games: object, seed: object, prefix: str = "") -> None:
        """The `prefix` goes before an argument's name in a message."""
        self._game, self._narrator = played.game, narrator_of(played.game)
        if played.label_index:
            self._narrator.known_views = played.label_index.views
        self._seat = None if seat is None else whole_number(f"{prefix}seat", seat, 0, played.players - 1)
        self._numbers = itertools.count() if games is None else range(whole_number(f"{prefix}games", games))
        seed = None if seed is None else checked_seed(seed, f"{prefix}seed")
        self.rng, self._bots_seeds = random.Random(seed), random.Random(None if seed is None else f"bots {seed}")

    def play(self, one_game: Callable[[Callable[[Agent], Any]], Any], coach: Coach | None = None) -> list[float]:
        """The person's payoffs. `one_game` gets a function that plays an opponent, and like it gives the last state."""
        self._coach = coach or Coach()
        _say(self._narrator.introduction())
        players, payoffs = self._game.players, []
        seats = (self._coach.seats or range(players)) if self._seat is None else [self._seat]
        with suppress(Quit):
            for number in self._numbers:
                self._person = seats[number % len(seats)]
                print(f"\nGame {number + 1}. {self._narrator.seating(self._person)}")
                last = one_game(self._against)
                payoffs.append(float(self._game.payoffs(last)[self._person]))
                print(self._narrator.winnings(payoffs, self._person))
                _say(self._coach.score())
        _say(self._coach.summary())
        forget_ctrl_c()  # at the prompt it is a way to quit
        return payoffs

    def _against(self, opponent: Agent) -> Any:
        """Play until the end, with the opponent in every other seat."""
        game, narrator, person = self._game, self._narrator, self._person
        names = seat_names(game.players, person)
        agents = [Person(narrator) if seat == person else opponent for seat in range(game.players)]
        opponent.begin(self._bots_seeds.getrandbits(64))
        state = game.start()
        line: list[tuple[Any, Any]] = []
        opening = self._coach.opening(person, self.rng)
        while (turn := game.turn(state)) != END:
            if is_given := len(line) < len(opening):
                move = opening[len(line)]
            elif turn == CHANCE:
                chances = game.chances(state)
                (move,) = self.rng.choices(list(chances), list(chances.values()))
            else:
                move = agents[turn].act(game, state, self.rng)
            _say(f"You: {narrator.action(state, move)}" if is_given and turn == person else None)
            _say(narrator.announcement(state, move, person, names))
            _say(self._coach.remark(turn, move, not is_given))
            line.append((state, move))
            state = game.play(state, move)
        _say(narrator.closing(line, state, person, names))
        return state


def _say(words: str | None) -> None:
    if words:
        print(printable_lines(words))
