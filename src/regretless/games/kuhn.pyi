from regretless.core.searchable import Searchable

class Kuhn(Searchable):
    def __init__(self, players: int) -> None: ...
