"""Slow, plain versions of what a tournament's kernels work out."""

from functools import cache
from itertools import permutations

import numpy as np

import regretless as rl
from regretless.cards.deck import CLASS_OF_HAND, hand_index


def harville(stacks, prizes):
    """By every order of finishing."""
    equities = [0] * len(stacks)
    for order in permutations(range(len(stacks))):
        chance = 1
        for place, player in enumerate(order):
            chance *= stacks[player] / sum(stacks[later] for later in order[place:])
        for player, prize in zip(order, prizes, strict=False):
            equities[player] += chance * prize
    return equities


def played(game, cards, folds):
    """The last state, and the move of each seat that was asked. Those that do not fold go all in."""
    state, cards, moves = game.start(), iter(cards), {}
    while (turn := game.turn(state)) != rl.END:
        move = next(cards) if turn == rl.CHANCE else moves.setdefault(turn, game.actions(state)[turn not in folds])
        state = game.play(state, move)
    return state, moves


def shuffled_gains(payouts, strategy, deals, seed):
    """From shuffled decks, each seat trying both actions with the one hand that it holds.

    For [node][class]: the mean over all deals of the gain there, that of its square, and that of being there.
    """
    rng, seats = np.random.default_rng(seed), payouts.seats
    decks = rng.permuted(np.tile(np.arange(52, dtype=np.uint8), (deals, 1)), axis=1)
    hands = decks[:, : 2 * seats].reshape(deals, seats, 2)
    kinds = CLASS_OF_HAND[hand_index(hands[..., 0].astype(int), hands[..., 1].astype(int))]
    strengths = np.column_stack([rl.cards.evaluate(np.hstack([hands[:, s], decks[:, -5:]])) for s in range(seats)])
    places = 1 + (strengths[:, :, None] > strengths[:, None, :]).sum(axis=2)
    luck, digits = rng.random((deals, seats)), (seats + 1) ** np.arange(seats)

    @cache
    def settled(ending):
        return tuple(payouts.settle(ending // digits % (seats + 1))[1])

    def payoffs_if(hero, goes_in):
        all_in = np.zeros(deals, int)
        for seat in range(seats):
            chosen = luck[:, seat] < strategy[2**seat - 1 + all_in, kinds[:, seat]]
            all_in |= (goes_in if seat == hero else chosen) << seat
        all_in[all_in == 0] = 2 ** (seats - 1)  # the big blind cannot fold a walk
        endings, which = np.unique(places * (all_in[:, None] >> np.arange(seats) & 1) @ digits, return_inverse=True)
        paid = np.array([settled(ending)[hero] for ending in endings])
        return paid[which], 2**hero - 1 + all_in % 2**hero

    sums = np.zeros((3, *strategy.shape))
    for hero in range(seats):
        (folding, nodes), (playing, _) = payoffs_if(hero, 0), payoffs_if(hero, 1)
        for total, amount in zip(sums, (playing - folding, (playing - folding) ** 2, 1), strict=True):
            np.add.at(total, (nodes, kinds[:, hero]), amount)
    return sums / deals
