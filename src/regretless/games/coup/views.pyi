from regretless.games.coup.rules import CoupRules

class Coup(CoupRules):
    view_name: str
    def __init__(self, players: int, view: str, turns: int) -> None: ...
