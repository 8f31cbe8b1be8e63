"""Leduc hold'em written in Python, as a user would."""

import regretless as rl

DECK = [(rank, suit) for rank in range(3) for suit in "hs"]


def is_over(betting):
    return len(betting) > 1 and betting[-1] in "fc"


class PythonLeduc(rl.Game):
    def start(self):
        return (), ("",)  # the cards dealt, and each round's betting

    def turn(self, state):
        cards, rounds = state
        if len(cards) < 2:
            return rl.CHANCE
        if not is_over(rounds[-1]):
            return len(rounds[-1]) % 2
        return rl.END if len(rounds) == 2 or rounds[-1][-1] == "f" else rl.CHANCE

    def chances(self, state):
        left = [card for card in DECK if card not in state[0]]
        return dict.fromkeys(left, 1 / len(left))

    def actions(self, state):
        return ("cr", "fcr", "fc")[state[1][-1].count("r")]

    def play(self, state, move):
        cards, rounds = state
        if isinstance(move, str):
            return cards, (*rounds[:-1], rounds[-1] + move)
        return (*cards, move), (*rounds, "") if len(cards) == 2 else rounds

    def view(self, state, player):
        cards, rounds = state
        return cards[player], cards[2:], rounds

    def payoffs(self, state):
        cards, rounds = state
        stake = 1 + sum(size * (bets.count("r") - bets.count("f")) for size, bets in zip((2, 4), rounds, strict=False))
        if rounds[-1][-1] == "f":
            sign = -1 if len(rounds[-1]) % 2 else 1
        else:
            first, second = ((rank == cards[2][0], rank) for rank, _ in cards[:2])
            sign = (first > second) - (first < second)
        return sign * stake, -sign * stake
