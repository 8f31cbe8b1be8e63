"""Pig: roll a die as often as you dare, adding up the rolls, then hold to bank those points and pass the die.

A 1 loses the turn's points and the turn, and you cannot hold with nothing. You win 1 as soon as your banked and turn
points together reach `goal`. Nothing is hidden, and the game can return to a state that it has been in.
"""

from typing import NamedTuple

import regretless as rl


class State(NamedTuple):
    scores: tuple = (0, 0)
    mover: int = 0
    points: int = 0  # this turn's, not yet banked
    rolling: bool = False


class Pig(rl.Game):
    def __init__(self, goal=100):
        self.goal = goal

    def start(self):
        return State()

    def turn(self, state):
        if state.scores[state.mover] + state.points >= self.goal:
            return rl.END
        return rl.CHANCE if state.rolling else state.mover

    def chances(self, state):
        return dict.fromkeys(range(1, 7), 1 / 6)

    def actions(self, state):
        return ("roll", "hold") if state.points else ("roll",)

    def play(self, state, action):
        scores, mover, points, _ = state
        if action == "roll":
            return State(scores, mover, points, rolling=True)
        if action == "hold":
            first, second = scores
            return State((first + points, second) if mover == 0 else (first, second + points), 1 - mover)
        return State(scores, 1 - mover) if action == 1 else State(scores, mover, points + action)

    def view(self, state, player):
        return state.scores[player], state.scores[1 - player], state.points

    def payoffs(self, state):
        return (1, -1) if state.mover == 0 else (-1, 1)


def heuristic(player, view, actions):
    """Holds at 20."""
    _, _, points = view
    return "hold" if points >= 20 else "roll"


if __name__ == "__main__":
    game = Pig()
    solution = rl.solve(game, progress=True)
    print(rl.match(game, [solution.strategy, heuristic]))
