from regretless.core.searchable import Searchable

class Leduc(Searchable):
    def __init__(self, players: int) -> None: ...
