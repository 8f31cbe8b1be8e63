"""Three advertisers learn their bids in a repeated sealed-bid auction for two slots, by regret matching.

The highest bidder gets the top slot. Each winner pays the next bid down for every click, and ties are drawn by lot.
"""

from itertools import permutations, product

import numpy as np

import regretless as rl

VALUES = (10, 7, 4)  # what a click is worth to each advertiser
CLICKS = (100, 60, 0)  # for each place in the ranking
BIDS = range(11)


def profits(bids):
    rankings = [order for order in permutations(range(3)) if bids[order[0]] >= bids[order[1]] >= bids[order[2]]]
    total = np.zeros(3)
    for order in rankings:
        for bidder, below, clicks in zip(order, order[1:], CLICKS, strict=False):
            total[bidder] += clicks * (VALUES[bidder] - bids[below])
    return total / len(rankings)


if __name__ == "__main__":
    payoffs = np.array([profits(bids) for bids in product(BIDS, repeat=3)]).T.reshape(3, *[len(BIDS)] * 3)
    solution = rl.solve(rl.matrix_game(payoffs, BIDS), "regret-matching", iterations=10**6, seed=1)
    print(solution.strategy)
    for value, profit, regret in zip(VALUES, solution.value, solution.details["regret"], strict=True):
        print(f"a click is worth {value:2}: profit {profit:6.1f} a round, regret {regret:.4f} a round")
    print(*solution.notes)
