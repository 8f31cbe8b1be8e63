"""Matrix games beside HiGHS and a NumPy loop."""

from argparse import Namespace
from collections.abc import Iterator

import numpy as np
from harness import Row, best_times, faster, seconds

import regretless as rl


def highs_seconds(matrix: np.ndarray) -> tuple[float, str]:
    """The time of HiGHS's quickest method on a zero-sum game, and its name."""
    from scipy.optimize import linprog

    rows, columns = matrix.shape
    program = {
        "c": -np.eye(rows + 1)[rows],
        "A_ub": np.hstack([-matrix.T, np.ones((columns, 1))]),
        "b_ub": np.zeros(columns),
        "A_eq": [[1] * rows + [0]],
        "b_eq": [1],
        "bounds": [(0, None)] * rows + [(None, None)],
    }
    interior = seconds(lambda: linprog(**program, method="highs-ipm"))
    simplex = seconds(lambda: linprog(**program, method="highs-ds", options={"time_limit": 1.1 * interior}))
    return min((interior, "HiGHS interior point"), (simplex, "HiGHS simplex"))


def large_matrix(_: Namespace) -> Iterator[Row]:
    matrix = np.random.default_rng(0).uniform(-1, 1, (1000, 1000))
    (ours,) = best_times(lambda: rl.solve(rl.matrix_game(matrix), target=1e-4))
    theirs, name = highs_seconds(matrix)
    yield faster("Random 1000 × 1000 matrix to 1e-4, set-up and checks included", ours, name, theirs, 30)


def _numpy_regret_matching(rounds: int) -> None:
    payoffs, rng = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]), np.random.default_rng(0)
    regrets, sums = np.zeros((2, 2, 3))
    for _ in range(rounds):
        moves = []
        for player in (0, 1):
            positive = np.maximum(regrets[player], 0)
            mix = positive / total if (total := positive.sum()) else np.full(3, 1 / 3)
            sums[player] += mix
            moves.append(min(int(np.searchsorted(mix.cumsum(), rng.random())), 2))
        for player in (0, 1):
            regrets[player] += payoffs[:, moves[1 - player]] - payoffs[moves[player], moves[1 - player]]


def regret_matching(_: Namespace) -> Iterator[Row]:
    ours, plain = best_times(
        lambda: rl.solve("rock_paper_scissors", "regret-matching", iterations=10**7),
        lambda: _numpy_regret_matching(10**4),
    )
    yield faster("`regret-matching` round, rock_paper_scissors", ours / 1e7, "NumPy loop", plain / 1e4, 100)


BENCHMARKS = [large_matrix, regret_matching]
