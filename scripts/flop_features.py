"""What makes two flops alike, for scripts/flop_subsets.py. No solved spot goes into it."""

from itertools import combinations, permutations

import numpy as np

from regretless.cards import HANDS, Symmetry, evaluate
from regretless.cards.deck import CLASS_OF_HAND, CLASS_SIZES, HAND_MASKS
from regretless.cards.heads_up import class_matchups, suit_renamings

FLOPS, COUNTS = Symmetry(3).deals()
RIVALS = 1.0, 0.4, 0.12  # equities are against these shares of all hands, from the best down
POWERS = 1, 3, 9  # of a hand's equity. The higher, the more it is only the nuts that count.
RANGE_PAIRS = 600
BLOCK = 256  # boards at a time

# How much each kind of figure counts. `curved` is any smooth function of the rest, as a betting frequency is, and
# `own` is what a flop shares with no other, which keeps the weights even.
SHARES = {"ranges": 1.0, "classes": 0.3, "textures": 0.15, "curved": 0.6, "own": 0.05}


def unblocked_by(boards: np.ndarray) -> np.ndarray:
    """Boards × 1326: whether the hand shares no card with the board."""
    masks = np.bitwise_or.reduce(np.uint64(1) << boards.astype(np.uint64), axis=1)
    return (masks[:, None] & HAND_MASKS) == 0


def best_classes(scores: np.ndarray, share: float) -> np.ndarray:
    """1 for the classes that score highest and hold this share of all hands, and 0 for the others."""
    order = np.argsort(-scores, kind="stable")
    return (np.cumsum(CLASS_SIZES[order]) <= share * 1326)[np.argsort(order)] * 1.0


def preflop_scores() -> np.ndarray:
    """Each class's equity against the best 40% of hands, in standard deviations."""
    odds, equities = class_matchups()
    odds = odds * best_classes(np.average(equities, axis=1, weights=odds), 0.4)
    return standardised(np.average(equities, axis=1, weights=odds), CLASS_SIZES)


def standardised(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """With mean 0, and variances that add up to 1 over the columns."""
    centred = values - np.average(values, axis=0, weights=weights)
    return centred / np.sqrt(np.average(centred**2, axis=0, weights=weights).sum())


def river_equities(boards: np.ndarray, rival: np.ndarray) -> np.ndarray:
    """Boards × 1326, out of 255: how much of the range each hand beats. Hands block the board, but not each other."""
    live = unblocked_by(boards)
    board, hand = np.nonzero(live)
    strengths = np.zeros(live.shape, np.int64)
    strengths[live] = evaluate(np.hstack([boards[board], HANDS[hand]]))
    places = strengths + 7463 * np.arange(len(boards))[:, None]
    equal = np.bincount(places.ravel(), (live * rival).ravel(), 7463 * len(boards)).reshape(len(boards), -1)
    up_to = equal.cumsum(axis=1)
    beaten = up_to.ravel()[places] - equal.ravel()[places] / 2
    return np.rint(255 * beaten / up_to[:, -1:]).astype(np.uint8)


def flop_equities(rival: np.ndarray) -> np.ndarray:
    """1755 × 1326: `river_equities` over all turns and rivers. Boards that differ only in suits are evaluated once."""
    symmetry = Symmetry(5)
    boards = symmetry.deals()[0]
    table = np.vstack([river_equities(boards[at : at + BLOCK], rival) for at in range(0, len(boards), BLOCK)])
    suits, renamed_hands = np.array(list(permutations(range(4)))), suit_renamings()
    equities = np.zeros((len(FLOPS), 1326))
    for flop, total in zip(FLOPS.tolist(), equities, strict=True):
        dealt = np.array([(*flop, *more) for more in combinations(sorted(set(range(52)) - set(flop)), 2)])
        rows = symmetry.index(dealt)
        masks = (1 << dealt // 4 * 4 + suits[:, dealt % 4]).sum(axis=2)
        renaming_of = np.argmax(masks == (1 << boards[rows].astype(np.int64)).sum(axis=1), axis=0)
        for renaming in np.unique(renaming_of):
            total += table[rows[renaming_of == renaming]].sum(axis=0, dtype=np.uint32)[renamed_hands[renaming]]
    return equities / (255 * 47 * 46 / 2)


def random_ranges(count: int, rng: np.random.Generator) -> np.ndarray:
    """169 × count: 4% to 60% of hands. Each has its liking for suited hands, and half lack the best, as calls do."""
    preflop, ranges = preflop_scores(), []
    for _ in range(count):
        scores = preflop + rng.uniform(0, 0.8) * (CLASS_SIZES == 4) + rng.normal(0, 0.2, 169)
        width, cap = np.exp(rng.uniform(np.log(0.04), np.log(0.6))), rng.uniform(0.1, 0.3) * rng.integers(2)
        ranges.append(best_classes(scores, width * (1 + cap)) - best_classes(scores, width * cap))
    return np.transpose(ranges)


def textures() -> np.ndarray:
    """1755 rows of ranks, pairing, suits and connectedness. Each of those has the same variance."""
    ranks = np.sort(FLOPS // 4, axis=1)
    held = np.eye(13)[ranks].max(axis=1)
    distinct = held.sum(axis=1).astype(int)
    suit_count = np.eye(4)[FLOPS % 4].max(axis=1).sum(axis=1).astype(int)
    in_straights = np.column_stack([held[:, np.arange(low, low + 5)].sum(axis=1) for low in range(-1, 9)])
    straights, draws = (in_straights == 3).sum(axis=1), (in_straights == 2).sum(axis=1)
    kinds = [held, ranks * 1.0, np.eye(13)[ranks[:, 2]], np.eye(4)[distinct], np.eye(4)[suit_count]]
    kinds.append(np.column_stack([straights > 0, straights, draws / 2]))
    return np.hstack([standardised(kind, COUNTS) for kind in kinds]) / np.sqrt(len(kinds))


def as_errors(figures: np.ndarray, deals: np.ndarray) -> np.ndarray:
    """What each flop adds to the error of each column's mean, in standard deviations.

    A batch's mean counts a flop by its weight w and its `deals` m, so to first order it is off by
    sum(w m (figure - true mean)) / sum(true w m).
    """
    odds = COUNTS[:, None] * deals / (COUNTS @ deals)
    centred = figures - (odds * figures).sum(axis=0)
    return deals * COUNTS.sum() / (COUNTS @ deals) * centred / np.sqrt((odds * centred**2).sum(axis=0))


def kernel(equities: list[np.ndarray]) -> np.ndarray:
    """1755 × 1755, from `flop_equities` against each of `RIVALS`: weights that are off by d have the error d K d."""
    of_class = np.eye(169)[CLASS_OF_HAND]
    live = unblocked_by(FLOPS) @ of_class
    sums = [against**power @ of_class for against in equities for power in POWERS]
    rng = np.random.default_rng(0)
    first, second = random_ranges(RANGE_PAIRS, rng), random_ranges(RANGE_PAIRS, rng)
    differ = (first != second).any(axis=0)
    first, second = first[:, differ], second[:, differ]
    deals = (live @ first) * (live @ second)
    # A range's advantage over another: in equity, in strong hands and in the nuts.
    advantages = [total @ first / (live @ first) - total @ second / (live @ second) for total in sums]
    by_class = [total / np.maximum(live, 1) for total in sums]
    linear = {
        "ranges": np.hstack([as_errors(advantage, deals) for advantage in advantages]),
        "classes": np.hstack([as_errors(figures, live) for figures in by_class]),
        "textures": textures(),
    }
    parts = {name: columns @ columns.T for name, columns in linear.items()}
    parts = {name: part / np.average(part.diagonal(), weights=COUNTS) for name, part in parts.items()}
    products = sum(parts.values()) / len(parts)
    distances = products.diagonal()[:, None] + products.diagonal() - 2 * products  # squared, and 2 on average
    usual_deals = (deals / deals.mean(axis=0)).mean(axis=1)
    # This does to a kernel what `as_errors` does to figures.
    centring = usual_deals[:, None] * (np.eye(len(FLOPS)) - COUNTS * usual_deals / (COUNTS @ usual_deals))
    parts["curved"] = centring @ np.exp(-np.sqrt(np.maximum(distances, 0))) @ centring.T
    parts["own"] = np.diag(usual_deals**2)
    return sum(SHARES[name] * part for name, part in parts.items())


def rival_equities() -> list[np.ndarray]:
    return [flop_equities(best_classes(preflop_scores(), share)[CLASS_OF_HAND]) for share in RIVALS]
