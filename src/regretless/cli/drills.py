"""The games in which `play` judges each decision by a solution."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from regretless.agents.strategies import AgentLike, is_table
from regretless.cli.arguments import is_saved_run
from regretless.engines.vector.strategy import average_of
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.scopes import PLAYERS
from regretless.games.registry import BuiltInGame
from regretless.games.tournament.machine import setup_of
from regretless.poker.postflop import drill as postflop_drill
from regretless.poker.postflop.earlier import is_solution_of
from regretless.poker.postflop.solving import load_postflop, postflop
from regretless.poker.tournament import drill as tournament_drill
from regretless.poker.tournament import text
from regretless.poker.tournament.selection import seat_named
from regretless.poker.tournament.solving import solved
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError
from regretless.support.run_loop import Limits
from regretless.support.stopping import forget_ctrl_c


class DrillSource(Protocol):
    """One is made before anything is solved, which checks `line` and `hands`."""

    columns: Sequence[str]  # of the log
    run: Callable[..., None]  # takes a solution, a list for the decisions, and the keywords of its method `drill`

    def ready_solution(self, file: str | None, may_solve: bool, seconds: float | None) -> Any:
        """One that needs no bot, if there is any: from the `file`, or from the game's own solver."""

    def solution_of(self, bot: AgentLike) -> Any:
        """None if that bot cannot be measured."""


class _Postflop(DrillSource):
    def __init__(self, game: BuiltInGame, seat: object = None, **choices: Any) -> None:
        self._game, self.columns, self.run = game, postflop_drill.LOG_COLUMNS, postflop_drill.drilled
        postflop_drill.check_drill(spot_of(game), **choices)

    def ready_solution(self, file: str | None, may_solve: bool, seconds: float | None) -> Any:
        """It may lack the later streets, and so have no strategy."""
        return load_postflop(file) if file and is_saved_run(file) and is_solution_of(file, self._game) else None

    def solution_of(self, bot: Any) -> Any:
        return postflop(self._game, strategy=bot) if average_of(bot) else None


class _Tournament(DrillSource):
    def __init__(self, game: BuiltInGame, **choices: Any) -> None:
        self._game, self.columns, self.run = game, tournament_drill.LOG_COLUMNS, tournament_drill.drilled
        tournament_drill.check_drill(setup_of(game), **choices)

    def ready_solution(self, file: str | None, may_solve: bool, seconds: float | None) -> Any:
        return self._solved("Solving", limits=Limits.checked(None, seconds, None)) if may_solve else None

    def solution_of(self, bot: AgentLike) -> Any:
        return self._solved("Measuring", strategy=bot) if is_table(bot) else None

    def _solved(self, doing: str, **how: Any) -> Any:
        print(f"{doing} the ranges. Ctrl-C cuts it short.")
        result = solved(self._game, progress=True, **how)
        print(text.error_text(result))
        forget_ctrl_c()
        return result


def seat_number(played: PlayedGame, seat: float | str | None) -> float | None:
    """These games' seats have names too."""
    if not isinstance(seat, str):
        return seat
    if played.traits.family == "tournament":
        return seat_named(played.players, seat)
    if played.players == 2 and seat in PLAYERS:
        return PLAYERS.index(seat)
    raise InputError(f"--seat must be a number from 0 to {played.players - 1}, not {seat!r}.")


DRILL_SOURCES: dict[str | None, Callable[..., DrillSource]] = {"postflop": _Postflop, "tournament": _Tournament}
