"""Agents against each other, over many games."""

import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from regretless.agents.agent import Agent
from regretless.agents.arena import Arena, Census
from regretless.agents.intervals import Estimate, doubt_notes, estimate
from regretless.agents.tally import Tally
from regretless.core.labels import canonical
from regretless.core.machine import Machine
from regretless.interop.pettingzoo import Environment
from regretless.rules.played import PlayedGame
from regretless.support.arrays import Floats
from regretless.support.grids import Grid, Gridded
from regretless.support.payoff_text import estimate_texts, margin_text
from regretless.support.run_loop import Limits, NumberedSteps, run
from regretless.support.waiting import counting

USUAL_GAMES = 100_000
THINKING_SECONDS = 30.0  # the most that those take, where an agent thinks


@dataclass(frozen=True)
class Match(Gridded):
    """The result of `rl.match`. Each field but `games` and `notes` has an entry for every strategy, in the order given.

    Attributes
    ----------
    games
        How many were played.
    mean
        Payoff per game and seat.
    interval
        The 95% confidence interval of the mean.
    unseen
        The share of its decisions that were at views which it does not know, and so played uniformly.
    notes
        Why the intervals cannot be trusted, if there is a sign of that, in sentences.
    by_seat, by_seat_interval
        Its mean payoff in each seat, and the 95% interval of that.
    names
        Such as a function's, for the table that a match prints as.
    """

    games: int
    mean: tuple[float, ...]
    interval: tuple[tuple[float, float], ...]
    unseen: tuple[float, ...]
    notes: tuple[str, ...] = ()
    by_seat: tuple[tuple[float, ...], ...] = ()
    by_seat_interval: tuple[tuple[tuple[float, float], ...], ...] = ()
    names: tuple[str, ...] = field(default=(), compare=False)
    _counts_unseen: tuple[bool, ...] = field(default=(), compare=False, repr=False)  # a user's bot does not

    def _grids(self) -> list[Grid]:
        names = self.names or list(map(str, range(len(self.mean))))
        counted = self._counts_unseen or [True] * len(names)
        shares = [f"{share:.1%}" if is_counted else "-" for share, is_counted in zip(self.unseen, counted, strict=True)]
        rows = [
            [name, *estimate_texts(mean, interval), unseen]
            for name, mean, interval, unseen in zip(names, self.mean, self.interval, shares, strict=True)
        ]
        overall = Grid([["Strategy", "Mean", "95% interval", "Unseen views"], *rows], "<>>>")
        if not self.by_seat:
            return [overall]
        seats = list(map(str, range(len(self.by_seat[0]))))
        rows = [
            [name, *map(margin_text, means, intervals)]
            for name, means, intervals in zip(names, self.by_seat, self.by_seat_interval, strict=True)
        ]
        return [overall, Grid([["In seat", *seats], *rows], "<" + ">" * len(seats))]

    def _sentences(self) -> Sequence[str]:
        return f"{self.games:,} games", *self.notes


@dataclass(frozen=True)
class Seating:
    """`entrants` says which agent has each place at the table. With `rotates`, all move on a seat after each game."""

    agents: Sequence[Agent]
    entrants: list[int]
    rotates: bool = True

    @classmethod
    def everywhere(cls, agent: Agent, players: int) -> "Seating":
        """One entrant in every seat."""
        return cls([agent], [0] * players, rotates=False)


def play_games(
    machine: Machine, seating: Seating, seed: int, limits: Limits, first: int = 0, census: Census | None = None
) -> Tally:
    """Each game has random numbers of its own, so games from `first` on may be played anywhere."""
    arena = Arena(machine, [agent.bot() for agent in seating.agents], seating.entrants, seating.rotates, seed, census)
    with counting("Playing", "games") as report:

        def play(start: int, stop: int) -> None:
            arena.play(start, stop)
            report(stop - first, None if limits.seconds else limits.iterations)

        run(NumberedSteps(play, first, fewest=2 * len(arena.games)), limits)  # a variance takes two in each rotation
    return Tally.of(arena)


def play_in_environment(environment: Environment, seating: Seating, seed: int, games: int) -> Tally:
    players, rng = environment.players, random.Random(seed)
    by_rotation: list[list[Floats]] = [[] for _ in range(players)]  # each game's columns, as in Arena
    decisions, unseen = np.zeros((2, len(seating.agents)), int)
    extremes = np.array([np.inf, -np.inf])

    def play(game: int) -> None:
        seated = np.roll(seating.entrants, game % players)
        for agent in seating.agents:
            agent.begin(game)

        def choose(seat: int, view: Hashable, actions: list[int]) -> int:
            shares = seating.agents[seated[seat]].mix(seat, canonical(view), actions)
            decisions[seated[seat]] += 1
            unseen[seated[seat]] += shares is None
            return rng.choices(actions, shares)[0]

        payoffs = environment.play(choose, rng.getrandbits(32))
        by_rotation[game % players].append(np.append(np.bincount(seated, payoffs), payoffs))
        extremes[:] = min(extremes[0], *payoffs), max(extremes[1], *payoffs)

    run(NumberedSteps.one_by_one(play), Limits(games))
    counts = np.array([len(rows) for rows in by_rotation])
    means, variances, lowest, highest = (
        np.array([figure(rows, axis=0) for rows in by_rotation]) for figure in (np.mean, np.var, np.min, np.max)
    )
    return Tally(counts, means, variances * counts[:, None], lowest, highest, extremes, decisions, unseen)


def self_play(played: PlayedGame, agent: Agent, seconds: float) -> Match:
    """Each seat's payoff when the agent has them all, from as many games as the time allows."""
    seats = list(range(played.players))
    seating = Seating([agent] * played.players, seats, rotates=False)
    machine = played.machine if agent.reads_states else played.sampled_machine
    return summarise(seats, play_games(machine, seating, 0, Limits(seconds=seconds)))


def estimate_note(result: Match) -> str:
    margin = max(max(high - mean, mean - low) for mean, (low, high) in zip(result.mean, result.interval, strict=True))
    note = f"The value is an estimate from {result.games:,} games, within {margin:.2g} at 95%."
    return " ".join([note, *result.notes])


def known_payoffs(played: PlayedGame) -> Floats | None:
    """All the game's payoffs, by [terminal][player], where a match has them at hand."""
    if matrix := played.traits.matrix:
        return matrix.payoffs.reshape(played.players, -1).T
    if states := (played.plain or played).findings.graph_machine:
        return states.graph.nodes.payoffs
    nodes = None if played.traits.compiled else vars(played).get("walked")
    return nodes and nodes.payoffs


def summarise(entrants: list[int], tally: Tally, payoffs: Floats | None = None) -> Match:
    """`payoffs` is as `known_payoffs` gives it."""
    seats = np.bincount(entrants).tolist()
    found = [estimate(tally, entrant, held, len(entrants), payoffs) for entrant, held in enumerate(seats)]
    means, intervals = tuple(one.mean for one in found), tuple(one.interval for one in found)
    shares = tally.unseen / np.maximum(tally.decisions, 1)
    result = Match(int(tally.games.sum()), means, intervals, tuple(shares.tolist()), doubt_notes(found))
    if len(tally.games) < len(entrants):  # they did not rotate
        return result
    by_seat = [_in_each_seat(entrants, entrant, tally, payoffs) for entrant in range(len(seats))]
    return replace(
        result,
        by_seat=tuple(tuple(one.mean for one in row) for row in by_seat),
        by_seat_interval=tuple(tuple(one.interval for one in row) for row in by_seat),
    )


def _in_each_seat(entrants: list[int], entrant: int, tally: Tally, payoffs: Floats | None) -> list[Estimate]:
    players, found = len(entrants), []
    for seat in range(players):
        rotations = [turn for turn in range(players) if entrants[(seat - turn) % players] == entrant]
        found.append(estimate(tally.of_seat(seat, players, rotations), 0, 1, players, payoffs))
    return found
