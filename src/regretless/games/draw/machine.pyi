from regretless.core.bot import Bot
from regretless.core.searchable import Searchable
from regretless.games.draw.words import Situation

class DrawRules(Searchable):
    action_labels: tuple[str, ...]
    def situation(self, state: bytes, player: int) -> Situation: ...

class FiveCardDraw(DrawRules):
    view_name: str
    def __init__(self, players: int, view: str) -> None: ...

class TightBot(Bot): ...
