"""Checks that a Python game's methods depend on their arguments alone, and change nothing."""

import random
from typing import Any

from regretless.core.game import CHANCE, END, Game
from regretless.core.labels import canonical
from regretless.support.errors import RulesError

NOT_REPEATABLE = (
    "The same moves led to different states. Rules may not draw random numbers or keep a state of their own: make each "
    "random event a turn of rl.CHANCE"
)
_MOVES = 300
_MOVES_SHOWN = 24
_USUAL_WIDTH = 200  # a position with more options than this counts as several moves
_FEWEST_MOVES = 10


def check_purity(game: Game, moves: int = _MOVES) -> None:
    """Plays the same random moves twice, side by side. Both lines must look alike, and stay as they were."""
    draw = random.Random(0)
    line: list[str] = []
    state, twin = game.start(), game.start()
    work = 0
    for made in range(moves):
        if work >= moves and made >= _FEWEST_MOVES:
            return
        seen = turn, options, _ = _observe(game, state)
        work += max(1, len(options) // _USUAL_WIDTH)
        if seen != _observe(game, twin):
            raise _mistake(NOT_REPEATABLE, line)
        if not options:
            state, twin, line = game.start(), game.start(), []
            continue
        index = draw.randrange(len(options))
        move, twin_move = moves_at(game, state, turn)[index], moves_at(game, twin, turn)[index]
        line.append(f"{'chance' if turn == CHANCE else f'player {turn}'} {move!r}")
        before, state = state, game.play(state, move)
        if _observe(game, before) != seen:
            raise _mistake("play() changed the state that it was given. It must return a new one", line)
        twin = game.play(twin, twin_move)


def moves_at(game: Game, state: Any, turn: int) -> list[Any]:
    if turn == CHANCE:
        return [outcome for outcome, odds in game.chances(state).items() if odds]
    return list(game.actions(state))


def _observe(game: Game, state: Any) -> tuple[int, list[Any], Any]:
    """Whose turn it is, what they may do, and what they know or have won."""
    turn = game.turn(state)
    if turn == END:
        payoffs = game.payoffs(state)
        return turn, [], repr(payoffs if isinstance(payoffs, dict) else list(payoffs))
    if turn == CHANCE:
        return turn, [repr(odds) for odds in game.chances(state).values() if odds], None
    return turn, [canonical(action) for action in game.actions(state)], canonical(game.view(state, turn))


def _mistake(problem: str, line: list[str]) -> RulesError:
    shown = ["…", *line[-_MOVES_SHOWN:]] if len(line) > _MOVES_SHOWN else line
    return RulesError(f"{problem}. Moves that lead there: {', '.join(shown) or 'none, this is the start'}.")
