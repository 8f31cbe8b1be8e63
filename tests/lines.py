"""Lines of play, as lists of moves."""

import random

import regretless as rl


def random_line(game, seed, reluctance=0.8):
    """A whole game. Folds and challenges are mostly drawn again, so that games go deep."""
    draw, state, moves = random.Random(seed), game.start(), []
    while (turn := game.turn(state)) != rl.END:
        move = draw.choice(list(game.chances(state) if turn == rl.CHANCE else game.actions(state)))
        if move not in ("fold", "challenge") or draw.random() > reluctance:
            moves.append(move)
            state = game.play(state, move)
    return moves


def replay(game, moves):
    """Every state on the way, the first and last included."""
    states = [game.start()]
    for move in moves:
        states.append(game.play(states[-1], move))
    return states
