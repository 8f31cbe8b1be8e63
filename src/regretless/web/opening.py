"""From what the app is started with to its workspace. This is the only time that a file is read, or code loaded."""

import os
from typing import Any, TypeAlias, cast

from regretless.agents.strategies import AgentLike, is_table
from regretless.api.games import GameLike, played_game
from regretless.api.solving import load_strategy
from regretless.engines.vector.strategy import average_of
from regretless.formats.game_files import is_spot_file
from regretless.games.postflop.game import spot_of
from regretless.games.registry import BuiltInGame
from regretless.poker.postflop.earlier import is_saved, is_solution_of
from regretless.poker.postflop.solution import PostflopSolution
from regretless.poker.postflop.solving import load_postflop, postflop, spot_options
from regretless.poker.tournament.result import Tournament
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError
from regretless.support.files import PathLike
from regretless.training.saved_run import SavedRun, saved_game
from regretless.web import spot_form, tournaments
from regretless.web.opponent import Opponent
from regretless.web.sittings import Sittings
from regretless.web.solutions import Solutions
from regretless.web.tasks import Tasks
from regretless.web.workspace import Workspace

Source: TypeAlias = GameLike | PostflopSolution | Tournament | None


def opened(source: Source, strategy: AgentLike | None, tasks: Tasks) -> Workspace:
    """Whatever is wrong with them is raised here, before anything is served."""
    is_file = isinstance(source, str | os.PathLike)
    is_result = isinstance(source, PostflopSolution | Tournament) or (is_file and is_saved(source))
    if strategy is not None and (source is None or is_result):
        raise InputError("A strategy goes with the game that it is for, and not with a solution or by itself.")
    if source is None:
        return _Poker(tasks).workspace
    if isinstance(source, PostflopSolution):
        return _Poker.browsing(tasks, source)
    if isinstance(source, Tournament):
        poker = _Poker(tasks, table=source.game.options)
        poker.tournaments.keep(source)
        return poker.workspace
    if isinstance(source, str | os.PathLike):
        if is_result:
            return _of_run(source, tasks)
        if strategy is None and is_spot_file(source):  # which may leave some options to the form
            return _Poker(tasks, spot=spot_options(source, {})).workspace
    return _of_game(played_game(source), strategy, tasks)


def _of_run(path: PathLike, tasks: Tasks) -> Workspace:
    game = saved_game(path)
    if game.family == "postflop" and is_solution_of(path, game):
        return _Poker.browsing(tasks, load_postflop(path))
    return _of_game(played_game(game), load_strategy(path), tasks, SavedRun(path, with_tables=False).exploitability)


def _of_game(played: PlayedGame, bot: Any, tasks: Tasks, exploitability: float | None = None) -> Workspace:
    """Poker has pages of its own, for any bot that can be measured."""
    game, family = cast(BuiltInGame, played.game), None if played.traits.remembers else played.traits.family
    if family == "postflop" and bot is None:
        return _Poker(tasks, spot=game.options).workspace
    if family == "postflop" and average_of(bot):
        return _Poker.browsing(tasks, postflop(game, strategy=bot))
    if family == "tournament" and (bot is None or is_table(bot)):
        poker = _Poker(tasks, table=game.options)
        poker.tournaments.solve(game, strategy=bot)
        return poker.workspace
    opponent = Opponent(tasks, sittings := Sittings(), played)
    if bot is None:
        opponent.train()
    else:
        opponent.take(bot, exploitability)
    return Workspace(played.name, tasks, {"opponent": opponent, "sitting": sittings}, {"tab": "play", "seenTask": 0})


class _Poker:
    """`spot` and `table` are the options with which the two forms start."""

    def __init__(self, tasks: Tasks, spot: dict[str, Any] | None = None, table: dict[str, Any] | None = None) -> None:
        form, drills = spot_form.SpotForm(spot_form.EXAMPLE if spot is None else spot, tasks.threads), Sittings()
        self.solutions, self.tournaments = Solutions(tasks, form, drills), tournaments.Tournaments(tasks, drills)
        parts = {"form": form, "solutions": self.solutions, "tournament": self.tournaments, "sitting": drills}
        draft = {
            "tab": "tournament" if table else "setup",
            "seenTask": 0,
            "spot": form.first_draft,
            "browsing": {"solution": 0, "lines": {}, "view": 0},
            "tournament": tournaments.first_draft(table or tournaments.EXAMPLE),
            "chart": {"seat": 0, "rivals": []},
        }
        self.workspace = Workspace("regretless", tasks, parts, draft)

    @classmethod
    def browsing(cls, tasks: Tasks, solution: PostflopSolution) -> Workspace:
        poker = cls(tasks, spot=cast(BuiltInGame, solution.game).options)
        poker.solutions.open(spot_of(solution.game).board_name(0, 0), solution)
        return poker.workspace
