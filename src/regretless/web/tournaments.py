"""A tournament's table in the app: solving it, its charts, and its drill."""

import shlex
from functools import partial
from typing import Any

from regretless.agents.strategies import AgentLike
from regretless.api.exporting import save_strategy
from regretless.formats.amounts import TABLE_FIELDS, table_options
from regretless.games.registry import BuiltInGame, built_in
from regretless.poker.tournament import drill, text
from regretless.poker.tournament.result import Tournament
from regretless.poker.tournament.solving import solved
from regretless.support.errors import InputError
from regretless.support.output import reserved_if_any
from regretless.support.run_loop import Limits
from regretless.support.warning import notices
from regretless.web.fields import Fields
from regretless.web.sittings import Sittings, Terms
from regretless.web.tasks import Tasks
from regretless.web.workspace import Call, Download, Part

EXAMPLE = {"stacks": [12, 8, 20], "prizes": [50, 30, 20]}


def first_draft(options: dict[str, Any]) -> dict[str, Any]:
    """The form, for those of the game's options."""

    def typed(value: Any) -> str:
        return " ".join(map(typed, value)) if isinstance(value, list | tuple) else f"{value:.15g}" if value else ""

    fields = {name: typed(options.get(name)) for name in TABLE_FIELDS}
    if fields["blinds"] == "0.5 1":  # the amounts are in big blinds
        fields["blinds"] = ""
    return fields | {"progressive": bool(options.get("progressive"))}


class Tournaments(Part):
    """It holds the latest result. Each has a number, so that a page cannot mix the charts of two."""

    def __init__(self, tasks: Tasks, sittings: Sittings) -> None:
        self._tasks, self._sittings = tasks, sittings
        self._latest: tuple[int, Tournament] | None = None

    def calls(self) -> dict[str, Call]:
        return {
            "solve-tournament": self._solve_typed,
            "tournament": lambda fields: text.page_data(self._named(fields)),
            "chart": lambda fields: text.chart_data(self._named(fields).decision(fields.text("decision"))),
            "drill-tournament": self._drill,
        }

    def downloads(self) -> dict[str, Download]:
        return {
            "charts": lambda fields: ("charts.svg", self._named(fields).save_chart),
            "ranges": lambda fields: ("ranges.csv", partial(save_strategy, self._named(fields).strategy)),
        }

    def shown(self) -> int | None:
        return self._latest[0] if self._latest else None

    def keep(self, result: Tournament) -> dict[str, Any]:
        """It gives a task's result."""
        self._latest = (self.shown() or 0) + 1, result
        return {"tournament": self.shown()}

    def solve(
        self,
        game: BuiltInGame,
        locks: list[str] | None = None,
        strategy: AgentLike | None = None,
        limits: Limits | None = None,
    ) -> None:
        def work() -> dict[str, Any]:
            with reserved_if_any(None if strategy else self._tasks.folder.new_file("tournament", ".json")) as output:
                result = solved(game, locks, strategy, limits, threads=self._tasks.threads, progress=True)
                if output:
                    output.last_save = partial(save_strategy, result.strategy)
            if output:
                command = shlex.join(["regretless", "serve", game.name, "--strategy", str(output)])
                notices.warning("The ranges are saved. To open them again: %s", command)
            return self.keep(result)

        self._tasks.start(f"{'Measuring' if strategy else 'Solving'} a table of {game.players}", work)

    def _solve_typed(self, fields: Fields) -> None:
        if not fields.text("stacks"):
            raise InputError("Give the stacks of 2 to 9 players, as in 12, 8, 20.")
        options = table_options(fields.filled_in(TABLE_FIELDS), lambda name: f"the {name.replace('_', ' ')}")
        locks = [line for line in fields.text("locks").splitlines() if line.strip()]
        limits = Limits.checked(fields.number("iterations"), fields.number("seconds"), None)
        self.solve(built_in("tournament", **options, progressive=fields.flag("progressive")), locks, None, limits)

    def _named(self, fields: Fields) -> Tournament:
        if not (latest := self._latest) or latest[0] != fields.index("tournament"):
            raise InputError("Another table has been solved since. Load the page again.")
        return latest[1]

    def _drill(self, fields: Fields) -> None:
        line, hands = fields.text("line") or "all", fields.text("hands") or "any"
        self._sittings.open(Terms(f"Push/fold: {line}", *drill.set_up(self._named(fields), [], line, hands)))
