"""Recomputes the table of exact preflop equities that the package ships. It takes a few minutes."""

from pathlib import Path

import numpy as np

from regretless.cards import HANDS, Symmetry, evaluate, preflop_conflicts
from regretless.cards.deck import FIRST_OF_CLASS, HAND_MASKS
from regretless.cards.heads_up import BOARDS, suit_renamings

TARGET = Path(__file__).parent.parent / "src" / "regretless" / "cards" / "preflop.npz"
BLOCK = 240  # boards at a time: their strengths stay in cache, and their wins fit a byte


def wins_on(boards: np.ndarray) -> np.ndarray:
    """1326 × 1326: on how many of these boards the row beats the column."""
    masks = np.bitwise_or.reduce(np.uint64(1) << boards.astype(np.uint64), axis=1)
    live = (masks[:, None] & HAND_MASKS) == 0
    board, hand = np.nonzero(live)
    as_winner = np.zeros(live.shape, np.int16)
    as_winner[live] = evaluate(np.hstack([boards[board], HANDS[hand]]))
    as_loser = np.where(live, as_winner, np.int16(2**15 - 1))
    wins = np.zeros((1326, 1326), np.uint8)
    for winner, loser in zip(as_winner, as_loser, strict=True):
        wins += (winner[:, None] > loser).view(np.uint8)
    return wins


def main() -> None:
    boards, weights = Symmetry(5).deals()
    wins = np.zeros((1326, 1326), np.int64)
    for weight in np.unique(weights):
        alike = boards[weights == weight]
        for start in range(0, len(alike), BLOCK):
            wins += weight * wins_on(alike[start : start + BLOCK]).astype(np.int64)
    # One board stood for all its renamings, so share its results out among the renamed hands.
    wins = sum(wins[np.ix_(renaming, renaming)] for renaming in suit_renamings()) // 24
    half_pots = np.where(preflop_conflicts(), 0, BOARDS + wins - wins.T)
    np.savez_compressed(TARGET, half_pots=half_pots[FIRST_OF_CLASS].astype("<u4"))


if __name__ == "__main__":
    main()
