from regretless.core.nodes import Nodes
from regretless.core.referee import Referee

MAX_NODES: int

def enumerate_nodes(referee: Referee, limit: int, with_stacks: bool) -> Nodes | None: ...
