from regretless.core.views import Views
from regretless.rules.nodes import Nodes
from regretless.support.arrays import Floats, Ints

class Sequences:
    infosets: Views
    at_terminals: Ints
    chance_reach_at_terminals: Floats
    forgetful: tuple[int, int] | None
    def __init__(self, tree: Nodes, is_open: bool = False, simultaneous: bool = False) -> None: ...
    def depths(self) -> Ints: ...
