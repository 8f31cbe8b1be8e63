from regretless.sampled.walker import Walker

class Sampler:
    walker: Walker
    upcoming: int
    def run_until(self, stop: int) -> None: ...

class EpisodeRule:
    players: int
    uses_stacks: bool
    def sampler(self, walker: Walker, seed: int, first: int, stride: int) -> Sampler: ...
