from regretless.rules.referee import Referee
from regretless.support.arrays import Arrays

class GraphBuilder:
    size: int
    merges: int
    moves: int
    depth: int
    cyclic: bool
    finished: bool
    def __init__(self, referee: Referee, merges: bool) -> None: ...
    def advance(self, steps: int) -> None: ...
    def arrays(self) -> tuple[Arrays, list[str]]: ...
    def estimate_moves(self, referee: Referee, moves: int) -> float: ...
