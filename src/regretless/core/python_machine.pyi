from regretless.core.game import Game
from regretless.core.machine import Machine
from regretless.core.names import LabelBook

class PythonMachine(Machine):
    game: Game
    book: LabelBook
    def __init__(self, game: Game, book: LabelBook) -> None: ...

class OwnViewMachine(PythonMachine): ...

def machine_for(game: Game, book: LabelBook) -> PythonMachine: ...
