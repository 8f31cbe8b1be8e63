"""Random games that a player cannot tell apart. They show whether a game hides anything, and test `sample_state`."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from regretless.core.game import CHANCE, END, Game
from regretless.core.labels import canonical, readable
from regretless.rules.purity import moves_at
from regretless.rules.state_table import frozen_or_unique
from regretless.rules.wrappers import own_state

_LONGEST_LINE = 400  # moves
_USUAL_WIDTH = 50  # a position with more options than this counts as several moves
_MOVES_SHOWN = 12


class Decision(NamedTuple):
    player: int
    state: Any
    line: tuple[tuple[int, Any], ...]  # the turn and the move at each step so far
    widest_chance: int  # the most outcomes at any chance turn so far
    memory: int  # equal where the player has had the same views, and made the same moves

    def history(self) -> str:
        words = [f"{'chance' if turn == CHANCE else f'player {turn}'} {readable(move)}" for turn, move in self.line]
        return ", ".join(words if len(words) <= _MOVES_SHOWN else ["…", *words[-_MOVES_SHOWN:]]) or "none"


def decisions(game: Game, moves: int) -> Iterator[Decision]:
    """Those of about that many moves. Every other game copies the last as far as it can, but for one move.

    In a large game, independent games would hardly ever look alike. These do whenever that move is hidden.
    """
    draw = random.Random(0)
    memories: dict[Any, int] = {}
    copied: list[tuple[int, Any]] = []
    while moves > 0:
        changed = draw.randrange(len(copied)) if copied else 0
        state, known = game.start(), [-1 - player for player in range(game.players)]
        line: list[tuple[int, Any]] = []
        widest = 0
        while len(line) < _LONGEST_LINE and (turn := game.turn(state)) != END:
            options = moves_at(game, state, turn)
            moves -= len(options) // _USUAL_WIDTH
            widest = max(widest, len(options) * (turn == CHANCE))
            before = [copied[len(line)][1]] if changed != len(line) < len(copied) else []
            move = next((option for option in options if option in before), draw.choice(options))
            if turn != CHANCE:
                known[turn] = memories.setdefault((known[turn], canonical(game.view(state, turn))), len(memories))
                yield Decision(turn, state, tuple(line), widest, known[turn])
                known[turn] = memories.setdefault((known[turn], canonical(move)), len(memories))
            line.append((turn, move))
            state = game.play(state, move)
        moves -= len(line) + 1
        copied = [] if copied else line


def look_alikes(game: Game, moves: int) -> Iterator[tuple[Decision, Decision]]:
    """Pairs with one memory, and other states. What others are choosing at the same time is not part of a state."""
    first: dict[int, Decision] = {}
    for decision in decisions(game, moves):
        other = first.setdefault(decision.memory, decision)
        if not are_equal(other.line, decision.line) and not are_equal(
            own_state(game, other.state), own_state(game, decision.state)
        ):
            yield other, decision


def _compares_by_identity(kind: Any) -> bool:
    return kind.__hash__ is object.__hash__


def are_equal(one: Any, other: Any) -> bool:
    """By value, even for instances of a plain class."""
    if one is other or type(one) is not type(other):
        return one is other or bool(frozen_or_unique(one) == frozen_or_unique(other))
    if isinstance(one, tuple | list):
        return len(one) == len(other) and all(map(are_equal, one, other))
    if _compares_by_identity(type(one)) and hasattr(one, "__dict__") and not isinstance(one, type):
        with suppress(RecursionError):
            return are_equal(list(vars(one).items()), list(vars(other).items()))
    return bool(frozen_or_unique(one) == frozen_or_unique(other))
