from regretless.core.searchable import Searchable

class ToyPoker(Searchable):
    def __init__(self, ranks: str, raises: int) -> None: ...
