from regretless.sampled.sampler import EpisodeRule

class Results(EpisodeRule):
    def __init__(self, players: int, explore: float) -> None: ...
