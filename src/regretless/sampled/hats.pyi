from regretless.sampled.sampler import EpisodeRule

class Hats(EpisodeRule):
    keep: float
    def __init__(self, players: int, keep: int) -> None: ...
