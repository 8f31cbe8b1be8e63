from collections.abc import Hashable, Sequence

from regretless.core.searchable import Searchable
from regretless.support.arrays import Floats

class MatrixMachine(Searchable):
    matrices: Floats
    names: tuple[Hashable, ...]
    labels: tuple[tuple[Hashable, ...], ...]
    def __init__(self, matrices: Floats, names: Sequence[Hashable], labels: Sequence[Sequence[Hashable]]) -> None: ...
