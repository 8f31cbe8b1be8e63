from regretless.core.arrays import Floats, Ints
from regretless.games.holdem.scores import Scores
from regretless.vector.dealer import Dealer
from regretless.vector.plan import Plan

SCORE_LEVELS: list[int]

class Buckets:
    tables: list[Ints]
    def __init__(self, scores: Scores, count: int) -> None: ...

class BucketDealer(Dealer):
    def __init__(self, plan: Plan, buckets: Buckets, weights: Floats) -> None: ...
