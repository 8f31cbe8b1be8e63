from regretless.core.machine import Machine

class LiarsDice(Machine):
    def __init__(self, dice: tuple[int, int] | int, sides: int) -> None: ...
