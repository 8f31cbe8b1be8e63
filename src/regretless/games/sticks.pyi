from regretless.core.searchable import Searchable

class Sticks(Searchable):
    def __init__(self, sticks: int, take: int) -> None: ...
