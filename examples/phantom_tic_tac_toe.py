"""Phantom tic-tac-toe: you see your own marks, and only those of the rival's that you found by trying their square.

After a failed try you try again, or with `abrupt=True` lose the turn. A full line wins 1, and a full board is a draw.
Squares count from 0, row by row.
"""

from math import isqrt

import regretless as rl


def lines(size):
    rows = [range(row * size, (row + 1) * size) for row in range(size)]
    columns = zip(*rows, strict=True)
    diagonals = [row[i] for i, row in enumerate(rows)], [row[-1 - i] for i, row in enumerate(rows)]
    return [frozenset(line) for line in (*rows, *columns, *diagonals)]


def add(pair, player, square):
    return (pair[0] | {square}, pair[1]) if player == 0 else (pair[0], pair[1] | {square})


class PhantomTicTacToe(rl.Game):
    def __init__(self, abrupt=False, size=3):
        self.abrupt, self.squares, self.lines = abrupt, range(size * size), lines(size)

    def start(self):
        nothing = frozenset(), frozenset()
        return nothing, nothing, 0  # each player's marks, the squares that each has found taken, and whose turn it is

    def turn(self, state):
        return state[2]

    def actions(self, state):
        own, found = self.view(state, self.turn(state))
        return [square for square in self.squares if square not in own and square not in found]

    def play(self, state, square):
        marks, found, mover = state
        if square in marks[1 - mover]:
            return marks, add(found, mover, square), 1 - mover if self.abrupt else mover
        marks = add(marks, mover, square)
        over = self.has_line(marks[mover]) or len(marks[0]) + len(marks[1]) == len(self.squares)
        return marks, found, rl.END if over else 1 - mover

    def view(self, state, player):
        marks, found, _ = state
        return marks[player], found[player]

    def payoffs(self, state):
        crosses, noughts = state[0]
        won = self.has_line(crosses) - self.has_line(noughts)
        return won, -won

    def has_line(self, marks):
        return any(map(marks.issuperset, self.lines))


def heuristic(player, view, actions):
    """Tries the square that adds most to the lines not known to be blocked."""
    own, found = view
    size = isqrt(len(own) + len(found) + len(actions))
    open_lines = [line for line in lines(size) if not line & found]
    return max(actions, key=lambda square: sum(4 ** len(line & own) for line in open_lines if square in line))


def remembering_heuristic(player, memory, actions):
    return heuristic(player, memory[-1], actions)


if __name__ == "__main__":
    game = rl.remembering(PhantomTicTacToe())
    solution = rl.solve(game, threads=2, progress=True)
    print(rl.match(game, [solution.strategy, remembering_heuristic]))
