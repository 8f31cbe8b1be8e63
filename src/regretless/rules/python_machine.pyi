from typing import Any

from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.core.names import LabelIndex

class PythonMachine(Machine):
    game: Game
    label_index: LabelIndex
    def __init__(self, game: Game, label_index: LabelIndex) -> None: ...
    def own_state(self, state: bytes) -> Any: ...

class OwnViewMachine(PythonMachine): ...
