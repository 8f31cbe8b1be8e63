from regretless.sampled.sampler import Rule

class Traversal(Rule):
    samples_others: bool
    most_decisions: int
    def __init__(self, players: int, linear: bool, samples_others: bool) -> None: ...
