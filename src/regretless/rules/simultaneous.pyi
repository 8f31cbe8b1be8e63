from regretless.core.game import Game
from regretless.rules.wrappers import Wrapper

def in_turns(game: Game) -> Game: ...

class Choosing:
    def identity(self) -> object: ...

class InTurns(Wrapper):
    def __init__(self, game: Game) -> None: ...
