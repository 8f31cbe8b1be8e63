"""Skull: one round, in which each player has some roses and one skull.

Everyone places a disc face down. Then each in turn adds a disc, or opens the bidding with how many discs they can turn
over without meeting a skull. Players raise or pass for good, until one is left or has bid every disc on the table. That
challenger turns their own discs first, then the top discs of others, one at a time. Success wins 1 and a skull loses 1,
and the others share the opposite equally. Players remember only the highest bid.
"""

from typing import NamedTuple

import regretless as rl


class State(NamedTuple):
    stacks: tuple  # each player's discs, top first
    turned: tuple  # how many of each stack are face up
    mover: int = 0
    bid: int = 0
    bidder: int | None = None  # becomes the challenger when the turn comes back to them
    passed: frozenset = frozenset()


def put(values, player, value):
    return (*values[:player], value, *values[player + 1 :])


def met_skull(state):
    return any("skull" in stack[:count] for stack, count in zip(state.stacks, state.turned, strict=True))


class Skull(rl.Game):
    def __init__(self, players=3, roses=3):
        self.players, self.discs = players, {"rose": roses, "skull": 1}

    def start(self):
        return State(stacks=((),) * self.players, turned=(0,) * self.players)

    def turn(self, state):
        return rl.END if met_skull(state) or 0 < state.bid == sum(state.turned) else state.mover

    def actions(self, state):
        """A disc to place, a number to bid, "pass", or ("turn", player)."""
        if state.mover == state.bidder:
            return [("turn", player) for player, stack in enumerate(state.stacks) if state.turned[player] < len(stack)]
        bids = range(state.bid + 1, sum(map(len, state.stacks)) + 1)
        if state.bid:
            return ["pass", *bids]
        own = state.stacks[state.mover]
        discs = [disc for disc, count in self.discs.items() if own.count(disc) < count]
        return [*discs, *bids] if own else discs

    def play(self, state, action):
        me = state.mover
        if me == state.bidder:
            _, player = action
            return state._replace(turned=put(state.turned, player, state.turned[player] + 1))
        if action in self.discs:
            state = state._replace(stacks=put(state.stacks, me, (action, *state.stacks[me])))
        elif action == "pass":
            state = state._replace(passed=state.passed | {me})
        else:
            state = state._replace(bid=action, bidder=me)
        if len(state.passed) == self.players - 1 or state.bid == sum(map(len, state.stacks)):
            turned = put(state.turned, state.bidder, min(state.bid, len(state.stacks[state.bidder])))
            return state._replace(turned=turned, mover=state.bidder, passed=frozenset())
        clockwise = [*range(me + 1, self.players), *range(me)]
        return state._replace(mover=next(player for player in clockwise if player not in state.passed))

    def view(self, state, player):
        heights = tuple(map(len, state.stacks))
        return state.stacks[player], heights, state.turned, state.bid, state.bidder, state.passed

    def payoffs(self, state):
        won = -1 if met_skull(state) else 1
        return [won if player == state.bidder else -won / (self.players - 1) for player in range(self.players)]


def heuristic(player, view, actions):
    """Places roses, and bids only what the roses on top of its own stack make certain."""
    own = view[0]
    certain = own.index("skull") if "skull" in own else len(own)
    return next((action for action in ("rose", certain, "pass") if action in actions), actions[0])


if __name__ == "__main__":
    game = Skull()
    solution = rl.solve(game, progress=True)
    print(rl.match(game, [solution.strategy, heuristic]))
