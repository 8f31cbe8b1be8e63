from regretless.core.machine import Machine

class Sticks(Machine):
    def __init__(self, sticks: int, take: int) -> None: ...
