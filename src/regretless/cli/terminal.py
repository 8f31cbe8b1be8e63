"""One game between a person at the terminal and bots."""

import random
import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from regretless.agents.agent import Agent
from regretless.core.game import CHANCE, END, Game
from regretless.core.labels import canonical, text
from regretless.games.narration import Narrator, seat_names
from regretless.support.errors import nearest


class Quit(Exception):
    """The person has had enough."""


class Person(Agent):
    def __init__(self, narrator: Narrator) -> None:
        self._narrator = narrator

    def act(self, game: Game, state: Any, rng: random.Random) -> Hashable:
        print(self._narrator.situation(state, game.turn(state)))
        return ask(self._narrator.menu(state))


def play_game(game: Game, narrator: Narrator, person: int, rng: random.Random, opponent: Agent) -> Any:
    """Play until the end, with the opponent in every other seat, and return the last state."""
    names = seat_names(game.players, person)
    agents = [Person(narrator) if seat == person else opponent for seat in range(game.players)]
    state, line = game.start(), []
    while (turn := game.turn(state)) != END:
        if turn == CHANCE:
            chances = game.chances(state)
            (move,) = rng.choices(list(chances), list(chances.values()))
        else:
            move = agents[turn].act(game, state, rng)
        if news := narrator.announcement(state, move, person, names):
            print(news)
        line.append((state, move))
        state = game.play(state, move)
    if news := narrator.closing(line, state, person, names):
        print(news)
    return state


def ask(menu: dict[str, Hashable]) -> Hashable:
    """Prompt until the answer names one entry."""
    while True:
        try:
            answer = input(f"Your move ({', '.join(menu)}): ")
        except (EOFError, KeyboardInterrupt):
            print()
            raise Quit from None
        if not answer.strip() and "pass" in menu:
            return menu["pass"]
        found = _matches(answer, menu)
        if len(found) == 1 and (answer.strip().lower() != "q" or found[0].lower() == "q"):
            return menu[found[0]]
        if answer.strip().lower() in ("q", "quit", "exit"):
            raise Quit
        if found:
            print(f"That could be {' or '.join(found)}.")
        else:
            print(f"{answer.strip()!r} is not one of the moves.{nearest(answer, menu)} Type quit to stop.")


def _matches(answer: str, menu: dict[str, Hashable]) -> Sequence[str]:
    """The entries that an answer fits best: exactly, by label, by any word, by their beginning, or by the
    beginnings of some words. A longer label is left out, since Coup's `steal 2` is not `steal from Bot 2`."""
    typed = _squeezed(answer)
    tests: list[Callable[[str], bool]] = [
        lambda entry: answer.strip() == entry,
        lambda entry: typed in (_squeezed(entry), text(menu[entry]).lower().replace("×", "x")),
        lambda entry: typed in entry.lower().split(),
        lambda entry: _squeezed(entry).startswith(typed),
        lambda entry: _abbreviates(answer, entry),
        lambda entry: _ends_with_words(answer, menu[entry]),
    ]
    return next((found for test in tests if typed and (found := list(filter(test, menu)))), [])


def _abbreviates(answer: str, entry: str) -> bool:
    """Whether each typed word begins a different word of the entry, in any order."""
    words = entry.lower().split()
    for typed in re.findall(r"[^\W\d]+|\d+", answer.lower().replace(" and ", " ")):
        if (word := next((word for word in words if word.startswith(typed)), None)) is None:
            return False
        words.remove(word)
    return len(words) < len(entry.split())


def _ends_with_words(answer: str, action: Hashable) -> bool:
    """Brackets, commas and the names of classes need not be typed: `3 red` finds Play(Card(3, Suit.RED))."""
    typed, words = (re.findall(r"-?\w+", said.lower()) for said in (answer, text(canonical(action))))
    return bool(typed) and not isinstance(action, str) and words[-len(typed) :] == typed


def _squeezed(words: str) -> str:
    return "".join(words.lower().replace("×", "x").split())
