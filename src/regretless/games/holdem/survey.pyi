from regretless.core.arrays import Ints
from regretless.games.holdem.buckets import Buckets

class Survey:
    totals: Ints
    def __init__(self, buckets: Buckets, street: int) -> None: ...
    def add_flop(self, kind: int) -> None: ...
