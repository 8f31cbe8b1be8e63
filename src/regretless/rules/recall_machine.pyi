from regretless.core.bot import Bot
from regretless.core.machine import Machine
from regretless.core.memories import Memories
from regretless.rules.state_graph import GraphMachine

class RecallMachine(Machine):
    plain: GraphMachine
    @property
    def _memories(self) -> Memories: ...
    def __init__(self, plain: GraphMachine, memories: Memories) -> None: ...

class LastViewBot(Bot):
    def __init__(self, forgetful: Bot, machine: RecallMachine) -> None: ...
