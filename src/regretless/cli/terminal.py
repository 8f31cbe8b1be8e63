"""One game between a person at the terminal and bots."""

import random
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from regretless.core.errors import nearest
from regretless.core.game import CHANCE, END, Game
from regretless.core.labels import text
from regretless.display.text import printable
from regretless.games.narration import Narrator

Chooser = Callable[[Any, int], Hashable]  # a bot: from the state and its seat to an action


class Quit(Exception):
    """The person has had enough."""


def play_game(game: Game, narrator: Narrator, person: int, draw: random.Random, bot: Chooser) -> Any:
    """Play until the end, and return the last state."""
    others = "Bot" if game.players == 2 else "Bot {}"
    names = ["You" if seat == person else others.format(seat + 1) for seat in range(game.players)]
    state, line = game.start(), []
    while (turn := game.turn(state)) != END:
        if turn == CHANCE:
            chances = game.chances(state)
            (move,) = draw.choices(list(chances), list(chances.values()))
        elif turn == person:
            print(narrator.situation(state, person))
            move = ask({printable(narrator.action(state, action)): action for action in game.actions(state)})
        else:
            move = bot(state, turn)
        if news := narrator.announcement(state, move, person, names):
            print(news)
        line.append((state, move))
        state = game.play(state, move)
    if news := narrator.ending(line, state, person, names):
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
    """The entries that an answer fits best: exactly, by label, by any word, or by their beginning."""
    typed = _squeezed(answer)
    tests: list[Callable[[str], bool]] = [
        lambda entry: answer.strip() == entry,
        lambda entry: typed in (_squeezed(entry), _squeezed(text(menu[entry]))),
        lambda entry: typed in entry.lower().split(),
        lambda entry: _squeezed(entry).startswith(typed),
    ]
    return next((found for test in tests if typed and (found := list(filter(test, menu)))), [])


def _squeezed(words: str) -> str:
    return "".join(words.lower().replace("×", "x").split())
