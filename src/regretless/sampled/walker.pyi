from regretless.core.arrays import Ints
from regretless.core.machine import Machine
from regretless.core.nodes import Nodes
from regretless.core.referee import Referee
from regretless.sampled.counters import Counters

class Walker:
    counters: Counters
    referee: Referee
    def __init__(
        self, machine: Machine, counters: Counters, with_stacks: bool, tree: Nodes | None, slots: Ints | None
    ) -> None: ...
