from typing import Any

from regretless.core.game import Game
from regretless.core.policy import Layout
from regretless.core.searchable import Searchable
from regretless.games.tournament.setup import Setup

class TournamentMachine(Searchable):
    setup: Setup
    def __init__(self, **options: Any) -> None: ...
    def layout(self) -> Layout: ...

def setup_of(game: Game) -> Setup: ...
