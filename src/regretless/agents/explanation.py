"""Why a strategy moves as it does at one view."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regretless.agents.agent import Agent
from regretless.agents.arena import Probe
from regretless.agents.balance import UNFINISHED, always_ends
from regretless.agents.intervals import student
from regretless.core.game import Game
from regretless.core.labels import Label, canonical, literal, text
from regretless.core.policy import Layout, Policy
from regretless.core.strategy import Mix
from regretless.engines.graph.form import state_values
from regretless.engines.graph.induction import visits
from regretless.rules.action_names import action_names
from regretless.rules.played import PlayedGame
from regretless.rules.state_graph import StateGraph
from regretless.rules.state_table import frozen_or_unique
from regretless.rules.wrappers import own_state, unwrapped
from regretless.support.arrays import Floats, normalised
from regretless.support.errors import InputError, UnknownViewError, nearest
from regretless.support.grids import Grid, Gridded
from regretless.support.payoff_text import fixed_text
from regretless.support.run_loop import Limits, NumberedSteps, Observer, Status, run

_TREMBLE = 1e-9  # the weight that every action is given, to come to a view that the strategy never does
_RARE = 1e-6  # as a share of the reach under uniform play
_ENOUGH_MEETINGS = 20_000
_BELIEFS_SHOWN = 12
_HINTS = 5000  # views among which to look for one like a mistyped one


@dataclass(frozen=True)
class Explanation(Gridded):
    """The result of `rl.explain`.

    Attributes
    ----------
    player, view
        Whose decision it is, and what they see.
    mix
        The probability with which the strategy plays each action.
    action_values
        What the player can expect from each action, if all follow the strategy after it.
    reach
        How often the view comes up in a game. Where a game can meet it more than once, that may be over 1.
    beliefs
        Pairs of a state and the probability that it is the true one, likeliest first.
    exact
        Whether every line of play was counted. Otherwise the figures are from sampled games.
    notes
        What limits their meaning, in sentences.
    """

    player: int
    view: Label
    mix: dict[Label, float]
    action_values: dict[Label, float]
    reach: float
    beliefs: list[tuple[Any, float]] = field(repr=False)
    exact: bool
    notes: tuple[str, ...]
    _game: Game = field(repr=False, compare=False)
    _names: dict[Label, str] = field(repr=False, compare=False)  # of the actions

    def _grids(self) -> list[Grid]:
        best = max(self.action_values.values())
        whole = [["Player", str(self.player)], ["View", text(self.view)], ["Times in a game", f"{self.reach:.3g}"]]
        size = max(map(abs, self.action_values.values()))
        actions = [["Action", "Played", "Worth", "Less than the best"]] + [
            [
                self._names[action],
                f"{self.mix[action]:.1%}",
                fixed_text(worth, size),
                fixed_text(best - worth, size)[1:],
            ]
            for action, worth in self.action_values.items()
        ]
        described = list(described_beliefs(self).items())
        beliefs = [["Belief", "State"], *([f"{odds:.1%}", words] for words, odds in described[:_BELIEFS_SHOWN])]
        if rest := described[_BELIEFS_SHOWN:]:
            beliefs.append([f"{sum(odds for _, odds in rest):.1%}", f"{len(rest):,} others"])
        return [Grid(whole, "<<", has_header=False), Grid(actions, "<>>>"), Grid(beliefs, "><")]


def described_beliefs(explanation: Explanation) -> dict[str, float]:
    """In words, likeliest first. A compiled game's states are told apart by what the other players see."""
    game, totals = explanation._game, dict[str, float]()
    others = [player for player in range(game.players) if player != explanation.player]
    for state, odds in explanation.beliefs:
        if game._rl_traits.machine and others:
            words = "; ".join(f"player {other} sees {text(canonical(game.view(state, other)))}" for other in others)
        else:
            words = game._rl_traits.describe(state)
        totals[words] = totals.get(words, 0) + odds
    return dict(sorted(totals.items(), key=lambda pair: -pair[1]))


def exact_explanation(
    played: PlayedGame, graph: StateGraph, policy: Policy, seat: int | None, spellings: Sequence[Label]
) -> Explanation:
    """The view is the first of the `spellings` that the player has.

    By Bayes' rule, the belief in a state is in proportion to how often play comes to it.
    """
    layout = policy.layout
    row, notes = _row_with(layout, seat, spellings), []
    player, view = layout.views.seats.item(row), layout.view_label(row)
    states = np.flatnonzero((graph.array["turn"] == player) & (graph.array["data"] == row))
    by_state = visits(graph, policy.probabilities, UNFINISHED)
    if not always_ends(graph, by_state):
        raise InputError("Under this strategy some games never end, so a view has no reach. Try another strategy.")
    weights = by_state[states]
    reach = float(weights.sum())
    if 0 < reach < _RARE and reach < _RARE * visits(graph, _uniform(layout), UNFINISHED)[states].sum():
        notes.append("The strategy all but never comes here, so the beliefs may rest on what training has left over.")
    if not reach:
        weights = visits(graph, normalised(policy.probabilities + _TREMBLE, layout.views.firsts), 1e-300)[states]
        weights[weights < 1000 * _TREMBLE * weights.max()] = 0
        notes.append("The strategy never comes here. The beliefs suppose the fewest slips, with any slip as likely.")
    if not weights.sum():
        raise InputError(f"The view {literal(view)} is too far from any play of this strategy to explain.")
    weights /= weights.sum()
    worth = weights @ state_values(graph, policy)[graph.after(states), player]
    if policy.seen is not None and not policy.seen[row]:
        notes.append("The strategy does not know this view, so it plays uniformly here.")
    possible = zip(states[weights > 0].tolist(), weights[weights > 0].tolist(), strict=True)
    beliefs = _merged((own_state(played.game, played.replay.state(state)), odds) for state, odds in possible)
    values = Mix(zip(layout.action_labels(row), worth.tolist(), strict=True))
    mix = Mix(policy.mix(row))
    return Explanation(player, view, mix, values, reach, beliefs, True, tuple(notes), *_words(played, mix))


def sampled_explanation(
    played: PlayedGame, agent: Agent, seat: int | None, spellings: Sequence[Label], limits: Limits
) -> Explanation:
    """From the games in which the view comes up by itself."""
    if agent.has_memory:
        raise InputError(
            f"The bot {agent.name} has a new_game(), so it cannot be asked about moves that are taken back."
        )
    states: list[Any] = []
    tries: list[tuple[dict[Label, float], dict[Label, float]]] = []

    def report(memory: bytes, shares: dict[Label, float], payoffs: dict[Label, float]) -> None:
        states.append(own_state(*played.state_at(memory)))
        tries.append((shares, payoffs))

    probe = Probe(played.machine, agent.bot(), seat, set(spellings), report)
    job = NumberedSteps(probe.play)
    run(job, limits, [] if limits.iterations else [_Enough(probe)])
    if len(tries) < 2:
        raise InputError(
            f"The view {literal(spellings[-1])} {'came up once' if tries else 'never came up'} in {job.done:,} games"
            f"{'' if seat is None else f' for player {seat}'}. "
            "In a game this large, only a view that comes up in play can be explained. In one state, the action_values "
            "of rl.search need no such luck."
        )
    actions = list(tries[0][0])
    shares, payoffs = np.array([[[part[action] for action in actions] for part in one] for one in tries]).swapaxes(0, 1)
    margin = student(len(tries) - 1) * payoffs.std(axis=0, ddof=1).max() / math.sqrt(len(tries))
    note = (
        f"The figures are from {len(tries):,} times that the view came up in {job.done:,} games. Each action's worth "
        f"is within about {margin:.2g} at 95%."
    )
    mix, values = (Mix(zip(actions, table.mean(axis=0).tolist(), strict=True)) for table in (shares, payoffs))
    beliefs = _merged((state, 1 / len(states)) for state in states)
    reach = len(tries) / job.done
    return Explanation(probe.player, probe.view, mix, values, reach, beliefs, False, (note,), *_words(played, mix))


def _uniform(layout: Layout) -> Floats:
    return normalised(np.zeros(layout.views.slots), layout.views.firsts)


def _words(played: PlayedGame, mix: dict[Label, float]) -> tuple[Game, dict[Label, str]]:
    """What an explanation is printed with."""
    return unwrapped(played.game), action_names(played.game, list(mix))


class _Enough(Observer):
    def __init__(self, probe: Probe) -> None:
        self._probe = probe

    def look(self, status: Status) -> str | None:
        return "enough" if self._probe.meetings >= _ENOUGH_MEETINGS else None


def _merged(beliefs: Iterable[tuple[Any, float]]) -> list[tuple[Any, float]]:
    """Equal states as one, likeliest first."""
    totals: dict[Any, tuple[Any, float]] = {}
    for state, odds in beliefs:
        key = type(state), frozen_or_unique(state)
        totals[key] = state, totals.get(key, (None, 0))[1] + odds
    return sorted(totals.values(), key=lambda pair: -pair[1])


def _row_with(layout: Layout, seat: int | None, spellings: Sequence[Label]) -> int:
    """That of the first spelling that the player has, or without one, that any has."""
    seated = layout.seated_views()
    rows = [row for row, (_, view) in enumerate(seated) if view in spellings]
    if own := [row for row in rows if seat in (None, seated[row][0])]:
        return min(own, key=lambda row: (spellings.index(seated[row][1]), seated[row][0]))
    some = [text(view) for player, view in seated[:_HINTS] if seat in (None, player)]
    hint = nearest(text(spellings[-1]), some) or "".join(f" One is {view}." for view in some[:1])
    if layout.names._remembers:
        memories = (view for player, view in seated if seat in (None, player) and isinstance(view, tuple))
        if shortest := min((memory for memory in memories if memory[-1] in spellings), key=len, default=None):
            hint = f" In a remembering game a view is the whole memory. One that ends so is {literal(shortest)}."
    who = "No player has the" if seat is None else f"Player {seat} has no"
    raise UnknownViewError(
        f"{who} view {literal(spellings[-1])}.{f' Player {seated[rows[0]][0]} has.' if rows else hint}"
    )
