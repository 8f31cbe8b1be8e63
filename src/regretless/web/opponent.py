"""The bot for a game that the app was started with. If none was given, it is trained first."""

from typing import Any

from regretless.agents.person import Sitting
from regretless.agents.strategies import AgentLike, with_recall_if_needed
from regretless.api.searching import search
from regretless.api.solving import trainer
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError
from regretless.training.trainer import Trainer
from regretless.web.fields import Fields
from regretless.web.sittings import Sittings, Terms
from regretless.web.tasks import Curve, Tasks
from regretless.web.why import Answerable
from regretless.web.workspace import Call, Download, Part

_SEARCH_SECONDS = 1


class Opponent(Part):
    def __init__(self, tasks: Tasks, sittings: Sittings, played: PlayedGame) -> None:
        self._tasks, self._sittings, self._played = tasks, sittings, played
        self._trainer: Trainer | None = None
        self._curve = Curve()
        self._file = tasks.folder.new_file("bot", ".rgl")
        self._facts: list[str] = []
        self._is_given = False

    def calls(self) -> dict[str, Call]:
        return {"train": self._train_typed, "search": self._search}

    def downloads(self) -> dict[str, Download]:
        return {"bot": lambda _: ("bot.rgl", self._own_trainer().save)}

    def shown(self) -> dict[str, Any]:
        return {
            "facts": self._facts,
            "isGiven": self._is_given,
            "hasRun": bool(self._trainer),
            "curve": self._curve.shown(),
        }

    def take(self, bot: AgentLike, exploitability: float | None) -> None:
        """One that does not fit the game is refused."""
        self._is_given = True
        self._seat(bot, [_strength(exploitability)] if exploitability is not None else [])

    def train(self, seconds: float | None = None) -> None:
        """The same run goes on each time."""

        def work() -> dict[str, Any]:
            self._trainer = self._trainer or trainer(self._played.game)
            solution = self._trainer.run(seconds=seconds, out=self._file, progress=True, on_progress=self._curve.add)
            length = f"{solution.iterations:,} iteration{'s' * (solution.iterations != 1)}"
            trained = f"The bot was trained by {solution.algorithm} for {length}."
            strength = _strength(solution.details.get("remembering_exploitability", solution.exploitability))
            self._seat(solution.strategy, [f"{trained} {strength}", *solution.notes])
            return {}

        self._tasks.start(f"Training a bot for {self._played.name}", work, self._curve)

    def _train_typed(self, fields: Fields) -> None:
        if self._is_given:
            raise InputError("This bot was given to the app, which does not train it.")
        self.train(fields.number("seconds"))

    def _search(self, fields: Fields) -> None:
        """For a game that is too large to train a table for."""

        def work() -> dict[str, Any]:
            facts = [f"The bot searches for {_SEARCH_SECONDS:g} s at each move. {_strength(None)}"]
            self._seat(search(self._played.game, seconds=_SEARCH_SECONDS), facts)
            return {}

        self._tasks.start(f"Setting up a search for {self._played.name}", work)

    def _own_trainer(self) -> Trainer:
        if not self._trainer:
            raise InputError("No bot has been trained here.")
        return self._trainer

    def _seat(self, bot: AgentLike, facts: list[str]) -> None:
        played, (bot,) = with_recall_if_needed(self._played, [bot])
        agent = Answerable(played, bot, sitting := Sitting(played, None, None, None))
        self._facts = facts
        self._sittings.open(Terms(played.name, sitting, agent, agent.why))


def _strength(exploitability: float | None) -> str:
    if exploitability is None:
        return "How far it is from the best play is unknown."
    return f"Its exploitability is {exploitability:.2g}."
