from regretless.core.bot import Bot
from regretless.core.searchable import Searchable
from regretless.games.coup.words import Situation

class CoupRules(Searchable):
    action_labels: tuple[str, ...]
    def situation(self, state: bytes, player: int) -> Situation: ...

class Coup(CoupRules):
    view_name: str
    def __init__(self, players: int, view: str, turns: int) -> None: ...

class HonestBot(Bot): ...
