from regretless.core.searchable import Searchable

class PushFoldMachine(Searchable):
    chips: float
    ante: float
    def __init__(self, stack: float, ante: float, draws: bool = False, always_asks: bool = False) -> None: ...
    @staticmethod
    def features(player: int, view: str, action: str) -> dict[str, float]: ...
