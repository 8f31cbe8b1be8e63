from typing import Any

from numpy.typing import NDArray

from regretless.core.bot import Bot
from regretless.core.machine import Machine
from regretless.core.policy import Policy
from regretless.core.state import State
from regretless.vector.betting import Node
from regretless.vector.game import VectorGame
from regretless.vector.tables import VectorTable

class VectorMachine(Machine):
    game: VectorGame
    def __init__(self, game: VectorGame) -> None: ...
    def node_of(self, state: State) -> Node: ...
    def dealt(self, state: State) -> list[str]: ...
    def pour(self, policy: Policy, cells: NDArray[Any]) -> None: ...

class VectorBot(Bot):
    def __init__(self, table: VectorTable) -> None: ...
