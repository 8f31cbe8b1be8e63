from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Ints

def components(graph: StateGraph) -> tuple[Ints, Ints]: ...
