from regretless.sampled.sampler import Rule

MOST_NODES: int

class Traversal(Rule):
    samples_others: bool
    def __init__(self, players: int, linear: bool, samples_others: bool) -> None: ...
