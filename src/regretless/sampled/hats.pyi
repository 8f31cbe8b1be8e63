from regretless.sampled.sampler import EpisodeRule

class Hats(EpisodeRule):
    def __init__(self, players: int, keep: int) -> None: ...
