from regretless.core.machine import Machine

LONGEST_GAME: int

class Referee:
    machine: Machine
    def __init__(self, machine: Machine) -> None: ...
    def history(self) -> str: ...

def narrate(machine: Machine, moves: list[int]) -> str: ...
