"""How a game goes when one strategy has every seat."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from regretless.agents.agent import Agent, machine_for
from regretless.agents.arena import Census
from regretless.agents.intervals import doubt_notes, estimate, mean_interval, share_interval
from regretless.agents.matches import Seating, known_payoffs, play_games
from regretless.core.labels import Label, literal
from regretless.core.policy import Policy
from regretless.engines.graph.induction import at_terminals, visits
from regretless.rules.action_names import action_names
from regretless.rules.played import PlayedGame
from regretless.rules.state_graph import StateGraph
from regretless.support.arrays import Floats, spread
from regretless.support.grids import Grid, Gridded
from regretless.support.payoff_text import fixed_text, margin_text
from regretless.support.run_loop import Limits

Interval = tuple[float, float]

UNFINISHED = 1e-12  # the share of games that may be left going round a cycle
_ACTIONS_SHOWN = 30


@dataclass(frozen=True)
class Balance(Gridded):
    """The result of `rl.balance`. `value`, `interval`, `wins` and `actions` have an entry for each seat.

    Attributes
    ----------
    game
        Its name.
    value, interval
        The mean payoff, and its 95% interval.
    wins
        The share of games in which the seat gets the most. Seats that tie for that share the win.
    draws
        The share in which all get the same. With the wins it adds up to 1.
    length
        The mean number of moves that players make in a game.
    actions
        For each action, by its label, how often the seat uses it in a game.
    exact
        Whether every line of play was counted. The intervals then have no width.
    games
        How many were played otherwise, or None.
    wins_interval, draws_interval, length_interval, actions_interval
        Their 95% intervals.
    notes
        What the figures cover, in sentences.
    """

    game: str
    value: tuple[float, ...]
    interval: tuple[Interval, ...]
    wins: tuple[float, ...]
    draws: float
    length: float
    actions: tuple[dict[Label, float], ...]
    exact: bool
    games: int | None
    wins_interval: tuple[Interval, ...]
    draws_interval: Interval
    length_interval: Interval
    actions_interval: tuple[dict[Label, Interval], ...]
    notes: tuple[str, ...]
    _stake: float = field(repr=False, compare=False)  # a usual payoff's size, which says how many decimals matter
    _names: dict[Label, str] = field(repr=False, compare=False)  # of the actions

    def _grids(self) -> list[Grid]:
        seats = [f"Seat {seat}" for seat in range(len(self.value))]
        whole = [["Game", self.game], ["Draws", draws_text(self)], ["Moves in a game", length_text(self)]]
        by_seat = [["", *seats], ["Value", *value_texts(self)], ["Wins", *win_texts(self)]]
        actions = most_used([self])
        uses = [["Uses in a game", *seats]] + [
            [self._names[action], *(f"{own[action]:.3f}" if action in own else "" for own in self.actions)]
            for action in actions[:_ACTIONS_SHOWN]
        ]
        if len(actions) > _ACTIONS_SHOWN:
            uses.append([f"… and {len(actions) - _ACTIONS_SHOWN:,} rarer ones", *[""] * len(seats)])
        align = "<" + ">" * len(seats)
        return [Grid(whole, "<<", has_header=False), Grid(by_seat, align), Grid(uses, align)]


def value_texts(balance: Balance) -> list[str]:
    if balance.exact:
        return [fixed_text(value, balance._stake) for value in balance.value]
    return list(map(margin_text, balance.value, balance.interval))


def win_texts(balance: Balance) -> list[str]:
    return list(map(_share_text, balance.wins, balance.wins_interval))


def draws_text(balance: Balance) -> str:
    return _share_text(balance.draws, balance.draws_interval)


def length_text(balance: Balance) -> str:
    return f"{balance.length:.4g}" + f" ± {balance.length_interval[1] - balance.length:.2g}" * (not balance.exact)


def name_of_action(balances: Sequence[Balance], action: Label) -> str:
    return next(balance._names[action] for balance in balances if action in balance._names)


def most_used(balances: Sequence[Balance]) -> list[Label]:
    """All their actions, in that order."""
    totals: dict[Label, float] = {}
    for own in (own for balance in balances for own in balance.actions):
        for action, uses in own.items():
            totals[action] = totals.get(action, 0) + uses
    return sorted(totals, key=lambda action: (-totals[action], literal(action)))


def _share_text(share: float, interval: Interval) -> str:
    margin = max(interval[1] - share, share - interval[0])
    return f"{share:.1%}" + f" ± {margin:.1%}" * (margin > 0)


def always_ends(graph: StateGraph, by_state: Floats) -> bool:
    """By the visits to each state."""
    return not graph.cyclic or at_terminals(graph, by_state).sum() > 1 - 1000 * UNFINISHED


def exact_balance(played: PlayedGame, graph: StateGraph, policy: Policy) -> Balance | None:
    """None if play can go round a cycle for so long that some of it is never seen to end."""
    views, payoffs = graph.nodes.views, graph.nodes.payoffs
    by_state = visits(graph, policy.probabilities, UNFINISHED)
    ends = at_terminals(graph, by_state)
    if not always_ends(graph, by_state):
        return None
    is_best = payoffs == payoffs.max(axis=1, keepdims=True)
    is_draw = is_best.all(axis=1)
    value = (ends @ payoffs).tolist()
    wins = ((ends * ~is_draw / is_best.sum(axis=1)) @ is_best).tolist()

    decisions = graph.array["turn"] >= 0
    by_row = np.bincount(graph.array["data"][decisions], by_state[decisions], views.rows)
    by_slot, seats = spread(by_row, views.firsts) * policy.probabilities, spread(views.seats, views.firsts)
    numbers, actions = policy.layout.action_numbers(), []
    for seat in range(graph.players):
        distinct, places = np.unique(numbers[seats == seat], return_inverse=True)
        uses = np.bincount(places, by_slot[seats == seat]).tolist()
        actions.append(dict(zip(map(policy.layout.names.action_label, distinct.tolist()), uses, strict=True)))

    draws, length = float(ends @ is_draw), float(by_row.sum())
    notes = ["The figures are exact for this strategy. Other players may find another balance."]
    if policy.seen is not None and (unseen := by_row[~policy.seen].sum()):
        notes.insert(0, _unseen_note(unseen / length))
    return Balance(
        game=played.name,
        value=tuple(value),
        interval=tuple((one, one) for one in value),
        wins=tuple(wins),
        draws=draws,
        length=length,
        actions=tuple(actions),
        exact=True,
        games=None,
        wins_interval=tuple((one, one) for one in wins),
        draws_interval=(draws, draws),
        length_interval=(length, length),
        actions_interval=tuple({action: (uses, uses) for action, uses in own.items()} for own in actions),
        notes=(*notes, *_ties_note(bool(is_draw.all()))),
        _stake=float(np.abs(value).max() + ends @ np.abs(payoffs).max(axis=1)),
        _names=_names_in(played, actions),
    )


def sampled_balance(played: PlayedGame, agent: Agent, limits: Limits, seed: int) -> Balance:
    players, machine, census = played.players, machine_for(played, [agent]), Census(played.players)
    tally = play_games(machine, Seating.everywhere(agent, players), seed, limits, census=census)
    games, payoffs = int(tally.games[0]), known_payoffs(played)
    values = [estimate(tally.of_seat(seat, players, [0]), 0, 1, players, payoffs) for seat in range(players)]
    sums = census.sums.tolist()
    *wins, draws, length = (total / games for total, _ in sums[: players + 2])
    actions: list[dict[Label, float]] = [{} for _ in range(players)]
    actions_interval: list[dict[Label, Interval]] = [{} for _ in range(players)]
    for (seat, number), (total, squares) in sorted(zip(census.uses(), sums[players + 2 :], strict=True)):
        label = machine.action_label(number)
        actions[seat][label], actions_interval[seat][label] = total / games, mean_interval(total, squares, games)
    notes = [
        f"The figures are from {games:,} games. Each 95% interval covers the luck of those games alone, and not how "
        "far this strategy is from the best play. Other players may find another balance.",
        *doubt_notes(values),
    ]
    if tally.unseen[0]:
        notes.insert(0, _unseen_note(tally.unseen[0] / tally.decisions[0]))
    return Balance(
        game=played.name,
        value=tuple(one.mean for one in values),
        interval=tuple(one.interval for one in values),
        wins=tuple(wins),
        draws=draws,
        length=length,
        actions=tuple(actions),
        exact=False,
        games=games,
        wins_interval=tuple(share_interval(share, games) for share in wins),
        draws_interval=share_interval(draws, games),
        length_interval=mean_interval(sums[players + 1][0], sums[players + 1][1], games),
        actions_interval=tuple(actions_interval),
        notes=(*notes, *_ties_note(draws == 1 and tally.extremes[0] < tally.extremes[1])),
        _stake=float(np.abs(tally.extremes).max()),
        _names=_names_in(played, actions),
    )


def _names_in(played: PlayedGame, actions: list[dict[Label, float]]) -> dict[Label, str]:
    return action_names(played.game, list(dict.fromkeys(action for own in actions for action in own)))


def _unseen_note(share: float) -> str:
    advice = " So this is mostly random play: train for longer, or use a search." * bool(share > 0.5)
    return f"{share:.2%} of the moves are at views that the strategy does not know, and are made uniformly.{advice}"


def _ties_note(all_are_draws: bool) -> list[str]:
    note = "No seat ever gets more than another, so every game counts as a draw: go by the value."
    return [note] if all_are_draws else []
