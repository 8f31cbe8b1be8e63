from regretless.core.machine import Machine
from regretless.games.coup.words import Situation

class CoupRules(Machine):
    action_labels: tuple[str, ...]
    def situation(self, state: bytes, player: int) -> Situation: ...
