from regretless.games.draw.rules import DrawRules

class FiveCardDraw(DrawRules):
    view_name: str
    def __init__(self, players: int, view: str) -> None: ...
