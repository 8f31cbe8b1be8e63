"""Perudo, or liar's dice: one round for two players, who each roll their dice in secret.

A bid (quantity, face) claims that at least so many of all the dice show that face, where `wild` counts as any face.
Players take turns to bid a higher quantity, or the same quantity of a higher face, until one calls "dudo". The bidder
then wins 1 if the claim is true, and loses 1 if not. Bids on the wild face rank like any other, and players remember
only the last bid. `Perudo(dice=2, sides=5, wild=5)` has the rules of OpenSpiel's liars_dice(numdice=2, dice_sides=5).
"""

from collections import Counter
from itertools import product
from typing import NamedTuple

import regretless as rl


class State(NamedTuple):
    hands: tuple = ()
    bid: tuple | None = None
    mover: int = 0
    called: bool = False


class Perudo(rl.Game):
    def __init__(self, dice=3, sides=6, wild=1):
        faces = range(1, sides + 1)
        rolls = Counter(tuple(sorted(roll)) for roll in product(faces, repeat=dice))
        self.rolls = {roll: ways / sides**dice for roll, ways in rolls.items()}
        self.bids = list(product(range(1, 2 * dice + 1), faces))
        self.wild = wild

    def start(self):
        return State()

    def turn(self, state):
        if len(state.hands) < 2:
            return rl.CHANCE
        return rl.END if state.called else state.mover

    def chances(self, state):
        return self.rolls

    def actions(self, state):
        return self.bids if state.bid is None else [*(bid for bid in self.bids if bid > state.bid), "dudo"]

    def play(self, state, action):
        if len(state.hands) < 2:
            return State((*state.hands, action))
        return state._replace(called=True) if action == "dudo" else State(state.hands, action, 1 - state.mover)

    def view(self, state, player):
        return state.hands[player] if player < len(state.hands) else (), state.bid

    def payoffs(self, state):
        quantity, face = state.bid
        count = sum(die in (face, self.wild) for hand in state.hands for die in hand)
        winner = state.mover if count < quantity else 1 - state.mover
        return (1, -1) if winner == 0 else (-1, 1)


def heuristic(player, view, actions):
    """Makes its safest bid, or calls if that and the last bid need too much of the rival's dice. It ignores wilds."""
    hand, last = view

    def missing(bid):
        quantity, face = bid
        return quantity - hand.count(face)

    safest = min((action for action in actions if action != "dudo"), key=missing, default=None)
    return "dudo" if last and (safest is None or missing(last) + missing(safest) > len(hand)) else safest


if __name__ == "__main__":
    game = Perudo()
    solution = rl.solve(game, progress=True)
    print(rl.match(game, [solution.strategy, heuristic]))
