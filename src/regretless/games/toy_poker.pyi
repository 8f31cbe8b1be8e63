from regretless.core.machine import Machine

class ToyPoker(Machine):
    def __init__(self, ranks: str, raises: int) -> None: ...
