from typing import Any

from numpy.typing import NDArray

from regretless.core.bot import Bot
from regretless.core.policy import Policy
from regretless.core.searchable import Searchable
from regretless.engines.vector.betting import PublicNode
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.tables import VectorTable
from regretless.rules.referee import State

class VectorMachine(Searchable):
    game: VectorGame
    def __init__(self, game: VectorGame) -> None: ...
    def node_of(self, state: State) -> PublicNode: ...
    def dealt(self, state: State) -> list[str]: ...
    def copy_policy(self, policy: Policy, cells: NDArray[Any]) -> None: ...

class VectorBot(Bot):
    def __init__(self, table: VectorTable) -> None: ...
