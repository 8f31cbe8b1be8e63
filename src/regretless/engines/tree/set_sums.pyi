from regretless.engines.tree.memory_sets import MemorySets
from regretless.support.arrays import Floats, Ints

class Sums:
    terms: Ints
    stages: list[range]
    cells: int
    def run(self, first: int, stop: int, vector: Floats, cells: Floats) -> None: ...

class Flattener:
    def __init__(self, sets: MemorySets, tops: Ints, places: Ints) -> None: ...
    def upwards(self) -> Sums: ...

def transposed(up: Sums, zero: int, start: int, stop: int, root: int) -> Sums: ...
