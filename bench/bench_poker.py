"""Hand evaluation, equity, push/fold and linear-q beside their peers."""

import os
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from bench_matrix import quickest_highs
from harness import Row, best_times, cold_times, duration, faster, seconds

import regretless as rl
from regretless import cards
from regretless.cards.deck import CLASS_OF_HAND
from regretless.cards.heads_up import class_matchups
from regretless.games.push_fold import PushFoldMachine


def _eval7_deck() -> list[object]:
    import eval7

    return [eval7.Card(cards.format_cards([card])) for card in range(52)]


def evaluator(_: Namespace) -> Iterator[Row]:
    import eval7
    from phevaluator import evaluate_cards

    hands = np.argsort(np.random.default_rng(0).random((10**6, 52), np.float32))[:, :7].astype(np.uint8)
    deck, few = _eval7_deck(), hands[:100_000].tolist()
    as_objects = [[deck[card] for card in hand] for hand in few]
    ours, *theirs = best_times(
        lambda: cards.evaluate(hands),
        lambda: [evaluate_cards(*hand) for hand in few],
        lambda: [eval7.evaluate(hand) for hand in as_objects],
    )
    quickest, peer = min(zip(theirs, ("phevaluator", "eval7"), strict=True))
    what = f"Random seven-card hand ({1 / ours:.0f} million a second), warm"
    yield faster(what, ours / 1e6, peer, quickest / 1e5, 50)
    ours, *theirs = cold_times(
        partial(cards.evaluate, hands[:100_000]),
        partial(_by_phevaluator, few),
        partial(_by_eval7, few),
        imports=["phevaluator", "eval7"],
    )
    quickest, peer = min(zip(theirs, ("phevaluator", "eval7"), strict=True))
    yield faster("100,000 random seven-card hands, cold", ours, peer, quickest)


def _by_phevaluator(hands: list[list[int]]) -> list[int]:
    from phevaluator import evaluate_cards

    return [evaluate_cards(*hand) for hand in hands]


def _by_eval7(hands: list[list[int]]) -> list[int]:
    import eval7

    deck = _eval7_deck()
    return [eval7.evaluate([deck[card] for card in hand]) for hand in hands]


def flop_equity(_: Namespace) -> Iterator[Row]:
    import eval7

    first, second, flop = "66+,A8s+,AJo+,K9s+,KQo,QTs+", "QQ-22,AQs-A2s,ATo+,K5s+,KJo+,Q8s+,J8s+", "Td9d6h"
    deck, board = _eval7_deck(), cards.parse_cards(flop)
    heroes, villain = cards.HANDS[cards.Range(first).without(flop).weights > 0].tolist(), eval7.HandRange(second)

    def by_eval7() -> None:
        """It is exact only on a full board, so it is asked about each hand and run-out."""
        for hero in heroes:
            hand = [deck[card] for card in hero]
            for more in combinations(set(range(52)) - {*hero, *board}, 2):
                eval7.py_hand_vs_range_exact(hand, villain, [deck[card] for card in (*board, *more)])

    (ours,) = best_times(lambda: cards.equity(first, second, flop))
    theirs = seconds(by_eval7)  # it keeps nothing between calls, so one time serves both rows
    yield faster("Range against range on a flop, warm", ours, "eval7", theirs, 20)
    (ours,) = cold_times(partial(cards.equity, first, second, flop))
    yield faster("Range against range on a flop, cold", ours, "eval7", theirs)


def _push_fold_program() -> dict[str, object]:
    odds, equities = class_matchups()
    called, classes = odds * (10 * (2 * equities - 1) - 1), len(odds)
    return {  # the unknowns are each class's shove, then what each class of the big blind takes back by calling
        "c": np.concatenate([-1.5 * odds.sum(axis=1), np.ones(classes)]),
        "A_ub": np.hstack([-called.T, -np.eye(classes)]),
        "b_ub": np.zeros(classes),
        "bounds": [(0, 1)] * classes + [(0, None)] * classes,
    }


def _push_fold_by_highs(method: str) -> None:
    from scipy.optimize import linprog

    linprog(**_push_fold_program(), method=method)


def _push_fold_from_the_shell() -> None:
    with tempfile.TemporaryDirectory() as cache:
        command = [sys.executable, "-m", "regretless", "pushfold", "--stack", "10"]
        subprocess.run(command, capture_output=True, check=True, env=os.environ | {"REGRETLESS_CACHE": cache})


def push_fold(_: Namespace) -> Iterator[Row]:
    """Both sides use our table of equities. Warm, it has been read; cold, each reads it and makes its payoffs."""
    solve, program = partial(rl.solve, "push_fold", target=1e-6), _push_fold_program()
    (ours,) = best_times(solve, rounds=20)
    theirs, name = min(quickest_highs(program) for _ in range(20))
    yield faster("Push/fold to 1e-6, warm", ours, name, theirs, 3)
    by_highs = (partial(_push_fold_by_highs, method) for method in ("highs-ds", "highs-ipm"))
    ours, *times = cold_times(solve, *by_highs, imports=["scipy.optimize"])
    theirs, name = min(zip(times, ("HiGHS simplex", "HiGHS interior point"), strict=True))
    yield faster("Push/fold to 1e-6, cold", ours, name, theirs)
    (whole,) = best_times(_push_fold_from_the_shell)
    what = "`regretless pushfold --stack 10` from the shell, cold, imports included"
    yield Row(what, duration(whole), "", whole, at_most=1, unit=" s")


def _numpy_linear_q(hands: int) -> None:
    rng, equities = np.random.default_rng(0), class_matchups()[1]
    features = np.array(
        [
            [
                [list(PushFoldMachine.features(seat, f"SB:{name}", move).values()) for move in ("fold", "in")]
                for name in cards.CLASSES
            ]
            for seat in (0, 1)
        ]
    )
    weights, conflicts = rng.random(7), cards.preflop_conflicts()
    for number in range(hands):
        while conflicts[(first := rng.integers(1326)), (second := rng.integers(1326))]:
            pass
        kinds, chosen, moves = (CLASS_OF_HAND[first], CLASS_OF_HAND[second]), [], []
        for seat in (0, 1):
            options = features[seat, kinds[seat]]
            moves.append(rng.integers(2) if rng.random() > number / hands else (options @ weights).argmax())
            chosen.append(options[moves[-1]])
        stack = 9.5 if not moves[0] else 11 if not moves[1] else 20 * (rng.random() < equities[kinds])
        for used, reward in zip(chosen, (stack, 20 - stack), strict=True):
            weights += 1e-4 * (reward - used @ weights) * used


def linear_q(_: Namespace) -> Iterator[Row]:
    ours, plain = best_times(lambda: rl.solve("push_fold", "linear-q"), lambda: _numpy_linear_q(30_000), rounds=3)
    yield faster("`linear-q` hand, push_fold, warm", ours / 1e7, "NumPy loop", plain / 30_000, 100)


PEERS = ["eval7", "phevaluator", "scipy"]
BENCHMARKS = [evaluator, flop_equity, push_fold, linear_q]
