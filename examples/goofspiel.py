"""Goofspiel: each player holds the cards 1 to `cards`, and prizes of the same values turn up in random order.

Both bid a card for each prize at once, and the bids are shown and spent. The higher bid takes the prize, and a tie
discards it. The payoff is the difference in points, so the score cannot matter to the best bid and is not in the view.
"""

from typing import NamedTuple

import regretless as rl


class State(NamedTuple):
    hands: tuple
    prizes: frozenset  # still face down
    showing: int | None = None
    lead: int = 0  # the first player's points less the second's


class Goofspiel(rl.Game):
    def __init__(self, cards=6):
        self.suit = frozenset(range(1, cards + 1))

    def start(self):
        return State((self.suit, self.suit), self.suit)

    def turn(self, state):
        if state.showing is not None:
            return rl.ALL
        return rl.CHANCE if state.prizes else rl.END

    def chances(self, state):
        return dict.fromkeys(sorted(state.prizes), 1 / len(state.prizes))

    def choices(self, state, player):
        return sorted(state.hands[player])

    def play(self, state, action):
        if state.showing is None:
            return state._replace(prizes=state.prizes - {action}, showing=action)
        first, second = action
        hands = state.hands[0] - {first}, state.hands[1] - {second}
        return State(hands, state.prizes, lead=state.lead + state.showing * ((first > second) - (first < second)))

    def view(self, state, player):
        return state.hands[player], state.hands[1 - player], state.prizes, state.showing

    def payoffs(self, state):
        return state.lead, -state.lead


def heuristic(player, view, actions):
    """Bids the card that is nearest to the prize."""
    _, _, _, showing = view
    return min(actions, key=lambda card: abs(card - showing))


if __name__ == "__main__":
    game = Goofspiel()
    solution = rl.solve(game, progress=True)
    print(rl.match(game, [solution.strategy, heuristic]))
