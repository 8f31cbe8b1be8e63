from regretless.core.machine import Machine

class Leduc(Machine):
    def __init__(self, players: int) -> None: ...
