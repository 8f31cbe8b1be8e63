from regretless.core.searchable import Searchable

class TicTacToe(Searchable):
    def __init__(self) -> None: ...
