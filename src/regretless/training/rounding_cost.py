"""How much worse a strategy plays once it is rounded."""

from contextlib import suppress
from typing import NamedTuple

from regretless.core.strategy import Strategy
from regretless.engines.engine import Evaluation
from regretless.engines.graph.form import GraphForm
from regretless.rules.played import PlayedGame
from regretless.support.errors import TooLargeError
from regretless.training.forms import Forms
from regretless.training.measuring import cheap_form


class Cost(NamedTuple):
    value_change: float | None = None
    exploitability: float | None = None
    rounded_exploitability: float | None = None
    notes: tuple[str, ...] = ()


def cost_in_game(played: PlayedGame, exact: Strategy, rounded: Strategy) -> Cost:
    forms = Forms(played)
    if graph := forms.state_graph():
        return _on_graph(graph, exact, rounded)
    if form := cheap_form(forms):
        return _between(form.evaluate(exact), form.evaluate(rounded))
    return Cost(notes=("The game is too large to measure what the rounding costs in play.",))


def cost_on_own_graph(exact: Strategy, rounded: Strategy) -> Cost:
    """A strategy that was trained on a Python game's graph still has that, though not the game."""
    if graph := getattr(exact._policy and exact._policy.layout.names, "graph", None):
        return _on_graph(GraphForm(graph), exact, rounded)
    return Cost(notes=("Give the game too, to measure what the rounding costs in play.",))


def _on_graph(form: GraphForm, exact: Strategy, rounded: Strategy) -> Cost:
    with suppress(TooLargeError):
        return _between(*(form.evaluate_remembering(one, cheaply=True) for one in (exact, rounded)))
    return _between(form.value(exact), form.value(rounded))


def _between(before: Evaluation, after: Evaluation) -> Cost:
    change = max(abs(then - now) for then, now in zip(before.value, after.value, strict=True))
    notes = ("No best response is quick enough to measure exploitability.",) * (before.exploitability is None)
    return Cost(change, before.exploitability, after.exploitability, notes)
