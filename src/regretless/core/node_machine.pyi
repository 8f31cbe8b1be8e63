from regretless.core.machine import Machine
from regretless.core.nodes import Nodes

class NodeMachine(Machine):
    def __init__(self, tree: Nodes) -> None: ...
