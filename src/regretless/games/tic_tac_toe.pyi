from regretless.core.machine import Machine

class TicTacToe(Machine):
    def __init__(self) -> None: ...
