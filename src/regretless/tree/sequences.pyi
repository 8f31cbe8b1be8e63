from regretless.core.arrays import Floats, Ints
from regretless.core.nodes import Nodes
from regretless.core.views import Views

class Sequences:
    infosets: Views
    at_endings: Ints
    chance_at_endings: Floats
    forgetful: tuple[int, int] | None
    def __init__(self, tree: Nodes) -> None: ...
    def depths(self) -> Ints: ...
