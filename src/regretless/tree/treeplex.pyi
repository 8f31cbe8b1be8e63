from regretless.core.arrays import Ints

class Treeplex:
    start: int
    stop: int
    root: int
    def __init__(self, counts: Ints, parents: Ints, start: int, root: int) -> None: ...
