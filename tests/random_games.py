"""Random games of hidden information, for property tests."""

import hashlib
import random
from functools import lru_cache

from hypothesis import strategies as st

import regretless as rl


@lru_cache(maxsize=1 << 14)  # every check of a game asks the same again, and hashing is slow
def _drawn(key):
    return int.from_bytes(hashlib.sha256(repr(key).encode()).digest()[:6], "big") / 2**48


class RandomGame(rl.Game):
    """Players get a private signal, then move in turn. Some moves are public and some hidden.

    Everything about a position is drawn from the seed and from what may influence it.
    """

    def __init__(self, seed, players=2, depth=4, zero_sum=True, forgetful=False):
        self.seed, self.players, self.depth = seed, players, depth
        self.zero_sum, self.forgetful = zero_sum, forgetful

    def draw(self, *about):
        """A number in [0, 1) that depends on nothing else."""
        return _drawn((self.seed, *about))

    def start(self):
        return ()

    def public(self, state):
        return tuple(move if shown else None for _, move, shown in state)

    def turn(self, state):
        if len(state) < self.players:
            return rl.CHANCE
        draw = self.draw("turn", self.public(state))
        if len(state) == self.players + self.depth or (len(state) > self.players + 1 and draw < 0.2):
            return rl.END
        return rl.CHANCE if draw > 0.85 else int(draw * 1000) % self.players

    def actions(self, state):
        about = len(state) if self.forgetful else self.public(state)
        return "abcd"[: (1, 2, 2, 3, 4)[int(5 * self.draw("actions", about))]]

    def chances(self, state):
        odds = 0.1 + 0.8 * self.draw("chances", state)
        return {"x": odds, "y": 1 - odds}

    def play(self, state, action):
        if len(state) < self.players:
            return (*state, (len(state), action, False))
        return (*state, (self.turn(state), action, self.draw("shown", self.public(state)) < 0.7))

    def view(self, state, player):
        if self.forgetful:
            return len(state), state[player][1]
        return tuple(move if shown or owner == player else None for owner, move, shown in state)

    def payoffs(self, state):
        amounts = [6 * self.draw("payoffs", state, player) - 3 for player in range(self.players)]
        return [*amounts[:-1], -sum(amounts[:-1])] if self.zero_sum and self.players > 1 else amounts


seeds = st.integers(0, 10**6)
duels = st.builds(RandomGame, seeds)
any_games = st.builds(RandomGame, seeds, players=st.integers(1, 3), depth=st.just(3), zero_sum=st.booleans())


def random_tables(game, seed):
    """A random strategy, with a table for each player."""
    draw, tables, states = random.Random(seed), [{} for _ in range(game.players)], [game.start()]
    while states:
        state = states.pop()
        if (turn := game.turn(state)) == rl.END:
            continue
        moves = list(game.chances(state) if turn == rl.CHANCE else game.actions(state))
        if turn != rl.CHANCE:
            weights = [draw.random() ** 3 + 1e-9 for _ in moves]
            tables[turn][game.view(state, turn)] = {m: w / sum(weights) for m, w in zip(moves, weights, strict=True)}
        states += [game.play(state, move) for move in moves]
    return tables


class SharedStates(rl.Game):
    """A random graph of states. Moves may skip layers, and a view shows little, so views forget and chance is hidden.

    With `back`, some moves return to an earlier layer. With `hidden=False` a view is the whole state.
    """

    def __init__(self, seed, players=2, layers=6, width=3, zero_sum=True, hidden=True, back=0.0):
        self.seed, self.players, self.layers, self.width = seed, players, layers, width
        self.zero_sum, self.hidden, self.back = zero_sum, hidden, back

    draw = RandomGame.draw

    def start(self):
        return 0, 0

    def turn(self, state):
        draw = self.draw("turn", state)
        if state[0] >= self.layers or (state[0] > 2 and draw < 0.1):
            return rl.END
        return rl.CHANCE if draw > 0.7 else int(draw * 1000) % self.players

    def view(self, state, player):
        return int(3 * self.draw("view", state, player)) if self.hidden else state

    def actions(self, state):
        about = self.view(state, self.turn(state)), self.turn(state)
        return "abc"[: (1, 2, 2, 3)[int(4 * self.draw("actions", about))]]

    def chances(self, state):
        odds = (0.5, 0.5, 0.25, 0.1 + 0.8 * self.draw("odds", state))[int(4 * self.draw("chances", state))]
        return {"a": odds, "b": 1 - odds}

    def play(self, state, action):
        """The move "a" always goes on, so an end can always be reached."""
        layer = state[0] + 1 + (self.draw("skip", state, action) < 0.25)
        if action != "a" and self.draw("back", state, action) < self.back:
            layer = int((state[0] + 1) * self.draw("to", state, action))
        return layer, int(self.width * self.draw("next", state, action))

    def payoffs(self, state):
        amounts = [int(7 * self.draw("payoffs", state, player)) - 3 for player in range(self.players)]
        amounts = [amount * (1 if self.seed % 2 else 0.37) for amount in amounts]
        return [*amounts[:-1], -sum(amounts[:-1])] if self.zero_sum and self.players > 1 else amounts


class Recalled(rl.Game):
    """The slow way to perfect recall: the state is the whole history, and nothing is shared."""

    def __init__(self, game):
        self.game, self.players = game, game.players

    def start(self):
        return self.game.start(), ()

    def turn(self, state):
        return self.game.turn(state[0])

    def actions(self, state):
        return self.game.actions(state[0])

    def chances(self, state):
        return self.game.chances(state[0])

    def play(self, state, action):
        return self.game.play(state[0], action), (*state[1], (state[0], action))

    def view(self, state, player):
        own = [(self.game.view(then, player), move) for then, move in state[1] if self.game.turn(then) == player]
        return (*(part for pair in own for part in pair), self.game.view(state[0], player))

    def payoffs(self, state):
        return self.game.payoffs(state[0])


shared_duels = st.builds(SharedStates, seeds, zero_sum=st.booleans())
shared_games = st.builds(SharedStates, seeds, players=st.integers(1, 3), zero_sum=st.booleans())
