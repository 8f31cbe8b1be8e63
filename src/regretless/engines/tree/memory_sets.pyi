import numpy as np
from numpy.typing import NDArray

from regretless.core.memories import Memories
from regretless.core.views import Views
from regretless.support.arrays import Ints

class MemorySets:
    infoset_count: int
    sequence_count: int
    found: NDArray[np.void]
    def depths(self, views: Views) -> Ints: ...
    def keys(self, views: Views, memories: Memories) -> Ints: ...
