"""An agent's choices at every view, as a strategy that can be measured exactly."""

import gc
import pickle
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from regretless.agents.agent import Agent
from regretless.agents.matches import Seating, play_games
from regretless.core.labels import Label, literal
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import MOST_LISTED, Strategy
from regretless.rules.played import PlayedGame
from regretless.support.errors import InputError, TooLargeError
from regretless.support.run_loop import Limits
from regretless.support.waiting import counting

# An agent is asked again at each view, over and over until any limit, and then in self-play.
_REPEATS = 100_000
_REPEATS_OF_A_VIEW = 2000
_REPEAT_SECONDS = 0.2
_WATCHED_GAMES = 500
_INSTEAD = "A match, a balance report or the exploiter (eval --exploit) can play it as it is."
_NEEDED = f"An exact figure needs {{action: probability}}, or always the same action at one view. {_INSTEAD}"


class Unmeasurable(InputError):
    """An agent's play cannot be written down as a table."""


def require_measurable(agent: Agent) -> None:
    """As far as can be told without asking it anything."""
    if agent.why_unmeasurable:
        raise Unmeasurable(f"{agent.why_unmeasurable} {_INSTEAD}")


def tabulated(played: PlayedGame, agent: Agent, layout: Layout) -> Strategy:
    """Unmeasurable unless the agent gives probabilities, or always the same action.

    One answer from a bot that draws its moves would freeze it into a pure strategy, which plays far worse.
    """
    rows = layout.views.rows
    if rows > MOST_LISTED:
        raise TooLargeError(f"The game has {rows:,} views, and a bot is asked about at most {MOST_LISTED:,}.")
    table = _Table(agent, layout)
    with _drawing_nothing(agent, table), counting(f"Asking {agent.name} at every view") as report:
        for row in range(rows):
            table.probabilities[layout.slots(row)] = table.ask(row)
            table.ask_again(row)
            report(row, rows)
    deadline = time.monotonic() + _REPEAT_SECONDS
    for repeat in range(min(_REPEATS, _REPEATS_OF_A_VIEW * rows)):
        table.ask_again(rows - 1 - repeat % rows)
        if time.monotonic() > deadline:
            break
    play_games(played.quickest_machine, Seating.everywhere(_Watched(agent), played.players), 0, Limits(_WATCHED_GAMES))
    return Strategy._of_policy(Policy(layout, table.probabilities))


@contextmanager
def _drawing_nothing(agent: Agent, table: "_Table") -> Iterator[None]:
    """The state of every generator in the program shows that a bot draws, however seldom that changes its move.

    Each look follows the same question, so a bot may seed its generator from the view.
    """
    if not len(table.probabilities):
        yield
        return
    table.ask(0)
    kinds = {*_subclasses(random.Random), *_subclasses(np.random.BitGenerator)} - _subclasses(random.SystemRandom)
    gc.unfreeze()  # frozen objects are not listed, and the command freezes its imports
    generators = [one for one in gc.get_objects() if type(one) in kinds]

    def states() -> list[object]:
        return [one.getstate() if isinstance(one, random.Random) else pickle.dumps(one.state) for one in generators]

    before = states()
    yield
    table.ask(0)
    if states() != before:
        raise Unmeasurable(f"The bot {agent.name} draws random numbers. {_NEEDED}")


def _subclasses(kind: type) -> set[type]:
    return {kind}.union(*map(_subclasses, kind.__subclasses__()))


class _Table:
    def __init__(self, agent: Agent, layout: Layout) -> None:
        self.probabilities = np.zeros(layout.views.slots)
        self._agent, self._layout = agent, layout
        self._row = -1

    def ask(self, row: int) -> Sequence[float]:
        layout = self._layout
        if row != self._row:
            self._question = layout.views.seats.item(row), layout.view_label(row), layout.action_labels(row)
            self._row = row
        return self._agent.mix(*self._question) or [1 / len(self._question[2])] * len(self._question[2])

    def ask_again(self, row: int) -> None:
        if self.ask(row) != self.probabilities[self._layout.slots(row)].tolist():
            raise _unrepeatable(self._agent, self._question[1])


class _Watched(Agent):
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._answers: dict[tuple[int, Label], Sequence[float] | None] = {}

    def mix(self, player: int, view: Label, actions: Sequence[Label]) -> Sequence[float] | None:
        shares = self._agent.mix(player, view, actions)
        if self._answers.setdefault((player, (view, *actions)), shares) != shares:
            raise _unrepeatable(self._agent, view)
        return shares


def _unrepeatable(agent: Agent, view: Label) -> Unmeasurable:
    return Unmeasurable(f"The bot {agent.name} does not always give the same answer at view {literal(view)}. {_NEEDED}")
