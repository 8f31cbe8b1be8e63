"""Trains a bot inside game software that knows nothing of regretless."""

import random

import regretless as rl


def play_showdown(ask, deck):
    """The existing software: it deals, asks each player what to do, and returns their winnings."""
    cards = deck.sample(range(1, 6), 2)
    if ask(0, f"I hold {cards[0]}", ["check", "bet"]) == "check":
        stake = 1
    elif ask(1, f"I hold {cards[1]} and face a bet", ["fold", "call"]) == "call":
        stake = 2
    else:
        return 1, -1
    return (stake, -stake) if cards[0] > cards[1] else (-stake, stake)


def train(games):
    learner, deck = rl.Learner("outcome", players=2, seed=1), random.Random(1)
    for _ in range(games):
        episode = learner.episode()
        episode.finish(play_showdown(episode.choose, deck))
    return learner


if __name__ == "__main__":
    print(train(100_000).strategy())
