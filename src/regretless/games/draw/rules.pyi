from regretless.core.machine import Machine
from regretless.games.draw.words import Situation

class DrawRules(Machine):
    action_labels: tuple[str, ...]
    def situation(self, state: bytes, player: int) -> Situation: ...
