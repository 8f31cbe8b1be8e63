from regretless.core.arrays import Floats
from regretless.sampled.counters import Counters
from regretless.sampled.walker import Walker

class Sampler:
    walker: Walker
    upcoming: int
    choices: int
    def run_until(self, stop: int) -> None: ...

class Rule:
    players: int
    width: int
    uses_stacks: bool
    keeps_counts: bool
    def sampler(self, walker: Walker, seed: int, first: int, stride: int) -> Sampler: ...
    def can_reach(self, cells: Floats) -> bool: ...
    def probabilities(self, counters: Counters) -> Floats: ...

class EpisodeRule(Rule): ...
