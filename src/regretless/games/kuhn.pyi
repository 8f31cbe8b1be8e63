from regretless.core.machine import Machine

class Kuhn(Machine):
    def __init__(self, players: int) -> None: ...
