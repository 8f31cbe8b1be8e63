"""Several algorithms on several games, with several seeds."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from regretless.api.exploiting import exploit_in
from regretless.api.games import GameLike, played_game
from regretless.rules.played import PlayedGame
from regretless.support.checks import checked_seed, checked_threads, flag, whole_number
from regretless.support.errors import InputError
from regretless.support.run_loop import Limits
from regretless.support.stopping import is_stopping, listening
from regretless.training.comparison import Comparison, Run, attributed
from regretless.training.entrants import entrants_of, one_or_many, told_apart
from regretless.training.facts import Facts
from regretless.training.forms import TREE, VECTOR, Forms
from regretless.training.implementation import FORM_OPTIONS
from regretless.training.limits import planned_iterations
from regretless.training.plan import Choices, Request, make_plan, plan_run_measuring
from regretless.training.solution import Solution
from regretless.training.trainer import Trainer, has_drawn, settings_of

MOST_SEEDS = 10_000
_QUICK_TO_MEASURE = 2_000_000  # nodes. Up to here, a sampled run is measured from its first iteration


def compare(
    games: GameLike | Iterable[GameLike] | Mapping[Any, GameLike],
    algorithms: Any,
    *,
    iterations: float | None = None,
    seconds: float | None = None,
    seeds: int | Iterable[int] = 1,
    iterate: str | None = None,
    threads: int = 1,
    exact: bool = False,
    progress: bool = False,
) -> Comparison:
    """Run each algorithm on each game, and measure exploitability along the way.

    Every name and option is checked before any training, and each game's tree is built once. Ctrl-C gives the runs so
    far. An error that comes after some runs has those as its `comparison`.

    Parameters
    ----------
    games
        One game, a list, or a mapping that names them. Each is an `rl.Game`, or any name that `rl.game` takes.
    algorithms
        A list, or a mapping that names the curves. Each is an `rl.Rule`, or text such as "dcfr(gamma=3)" or
        "rules.py:Mine(eta=0.1)".
    iterations, seconds
        Of training, for each run. Give either or both: the first limit reached ends it.
    seeds
        How many, counting from 0, or a list of them. An algorithm that samples nothing is run once.
    iterate
        "last" or "average": the strategy to measure, for each algorithm that does not say, as "cfr+(iterate=last)"
        does. By default it is the algorithm's own answer, which for most is the average.
    threads
        The most to train on. Runs take turns.
    exact
        Measure even where that is a long wait, and refuse a game where it cannot be done. Otherwise such a game has no
        curves, and after each run an exploiter gets the same limits.
    progress
        Show a bar, on a terminal or in Jupyter.

    Returns
    -------
    Comparison
        How each run ended, and its curve.
    """
    experiment = Experiment(
        algorithms, Limits.checked(iterations, seconds, None), seeds, iterate, threads, exact, progress
    )
    try:
        with listening([signal.SIGINT]):  # so that Ctrl-C in one run is remembered after it
            experiment.enter(games)
            deque(experiment.run(), 0)
    except BaseException as error:
        if not experiment.has_results:
            raise
        if not isinstance(error, KeyboardInterrupt):
            with suppress(AttributeError):  # a user's own exception may be frozen
                error.comparison = experiment.comparison()  # type: ignore[attr-defined]
            raise
    return experiment.comparison()


class _Pairing(NamedTuple):
    """One algorithm on one game."""

    name: str
    request: Request
    seeds: list[int]
    measured_size: int | None  # of the form that measures it; None if there is none, so that it is exploited


class Experiment:
    """A comparison under way. What has been run can be had at any time, whatever stops the rest."""

    def __init__(
        self,
        algorithms: object,
        limits: Limits,
        seeds: object,
        iterate: object,
        threads: object,
        exact: object,
        progress: object,
    ) -> None:
        if not (limits.iterations or limits.seconds):
            raise InputError("A comparison needs a limit for each run: give iterations, seconds or both.")
        self._limits, self._seeds = limits, _checked_seeds(seeds)
        self._threads = checked_threads(threads)
        self._exact, self._progress = flag("exact", exact), flag("progress", progress)
        self._entrants = entrants_of(algorithms, iterate)
        self._waiting: deque[tuple[str, PlayedGame, list[_Pairing]]] = deque()
        self._games: list[str] = []
        self._planned = 0  # runs
        self._runs: list[Run] = []
        self._notes: dict[tuple[str, str], list[str]] = {}  # by game and algorithm, of the first seed

    def enter(self, games: Any) -> None:
        """Plan every run, which builds the forms and refuses whatever a run would."""
        named = isinstance(games, Mapping)
        played = [played_game(game) for game in (games.values() if named else one_or_many(games))]
        if not played:
            raise InputError("A comparison needs at least one game.")
        self._games = told_apart(map(str, games) if named else (game.name for game in played))
        for name, game in zip(self._games, played, strict=True):
            pairings = self._pairings(game)
            self._waiting.append((name, game, pairings))
            self._planned += sum(len(pairing.seeds) for pairing in pairings)

    def run(self) -> Iterator[tuple[Run, Solution]]:
        """Algorithms take turns with each seed, so that a slow spell of the machine, or Ctrl-C, falls on all alike.

        A run that is then exploited is given twice: before, and with the gain.
        """
        while self._waiting:
            name, played, pairings = self._waiting.popleft()  # so that its forms can be freed afterwards
            for seed, pairing in product(self._seeds, pairings):
                if seed in pairing.seeds:
                    yield from self._run(name, played, pairing, seed)
                    if is_stopping():
                        return

    @property
    def has_results(self) -> bool:
        return bool(self._runs)

    def comparison(self) -> Comparison:
        names, notes = list(self._entrants), attributed(self._notes)
        runs = sorted(self._runs, key=lambda run: (self._games.index(run.game), names.index(run.algorithm)))
        if (finished := sum(run.stopped_by != "interrupt" for run in runs)) < self._planned:
            notes.append(f"The comparison was stopped with {finished:,} of its {self._planned:,} runs finished.")
        by_last = frozenset(name for name, one in self._entrants.items() if one.settings.iterate == "last")
        return Comparison(tuple(runs), tuple(notes), self._limits.iterations is not None, by_last)

    def _pairings(self, played: PlayedGame) -> list[_Pairing]:
        """A tree that learners walk also serves for the sequence form, but not the other way, so they come first.

        How to measure is settled last, when all that any algorithm needs has been built.
        """
        forms, plans = Forms(played), {}
        for name, entrant in sorted(self._entrants.items(), key=lambda pair: not pair[1].entry.sampled):
            request = Request(entrant.algorithm, entrant.options, self._seeds[0], self._threads, runs_later=True)
            request = replace(request, iterations=planned_iterations(self._limits))  # some rules plan for that many
            plan = make_plan(Facts(forms), request)
            if plan.implementation is entrant.entry.sampled:
                _ = played.walked
            plans[name] = request, plan
        if any(plan.implementation.form == TREE and self._may_move(name) for name, (_, plan) in plans.items()):
            for name in filter(self._may_move, plans):
                request, plan = plans[name]
                if plan.implementation.form == VECTOR:
                    request = replace(request, options={**request.options, "form": TREE})
                    plans[name] = request, make_plan(Facts(forms), request)
        return [self._pairing(forms, name, *plans[name]) for name in self._entrants]

    def _may_move(self, name: str) -> bool:
        """Whether it is an update rule whose form is left open. The vector engine's shortcuts change a rule's curve, so
        where one such needs the tree, all take it."""
        entrant = self._entrants[name]
        return (
            bool(entrant.entry.on(TREE))
            and "form" in entrant.entry.options
            and not entrant.options.keys() & FORM_OPTIONS
        )

    def _pairing(self, forms: Forms, name: str, request: Request, plan: Choices) -> _Pairing:
        measured_on = plan_run_measuring(Facts(forms), plan.settings, None, self._exact).form
        form = forms.to_measure(measured_on) if measured_on else None
        seeds = self._seeds[:] if plan.implementation.uses_seed or plan.settings.own_rule else self._seeds[:1]
        return _Pairing(name, request, seeds, form.size if form and not form.forgetfulness else None)

    def _run(self, game: str, played: PlayedGame, pairing: _Pairing, seed: int) -> Iterator[tuple[Run, Solution]]:
        algorithm = deepcopy(pairing.request.algorithm)  # so that a rule carries nothing from one run to the next
        trainer = Trainer(played, replace(pairing.request, algorithm=algorithm, seed=seed))
        solution = self._train(trainer, pairing.measured_size)
        ending = solution.iterations, solution.seconds, solution.exploitability, solution.stopped_by
        self._runs.append(
            run := Run(game, pairing.name, seed, *ending, solution.history, cce_gap=solution.details.get("cce_gap"))
        )
        notes = self._notes.setdefault((game, pairing.name), [])
        if pairing.seeds[1:] and settings_of(trainer).own_rule and not has_drawn(trainer):  # only a run shows that
            notes.append(f"{pairing.name} does not read step.rng, so it was run with one seed.")
            self._planned -= len(pairing.seeds[1:])
            del pairing.seeds[1:]
        if is_first := seed == self._seeds[0]:
            notes += solution.notes
            if self._entrants[pairing.name].settings.iterate == "last":  # a run says so only if that is not its default
                notes.append("These figures are of the last iterate.")
        yield run, solution
        if pairing.measured_size is None and not is_stopping():
            found = exploit_in(played, solution.strategy, self._limits, None, 0, self._progress, ())
            self._runs[-1] = run = run._replace(exploit=found)
            if is_first:
                notes += found.notes
            yield run, solution

    def _train(self, trainer: Trainer, measured_size: int | None) -> Solution:
        """A sampled run's own measurements begin once training has cost as much as one of them.

        Where they are quick, it is first run to iterations 1, 2, 4 and so on, until it is measured more often than
        that. A run in several goes gives the tables of a run in one.
        """
        iterations, seconds = self._limits.iterations, self._limits.seconds
        is_measured, points, spent = measured_size is not None, 0, 0.0
        is_doubling = measured_size is not None and measured_size <= _QUICK_TO_MEASURE
        while True:
            most = iterations and iterations - trainer.iterations
            if is_doubling:
                most = min(max(trainer.iterations, 1), most or 2**62)
            solution = trainer.run(
                most, seconds=seconds and seconds - spent, history=is_measured, progress=self._progress
            )
            spent = solution.seconds
            if solution.stopped_by != "iterations" or solution.iterations == iterations:
                return solution
            if seconds and spent >= seconds:
                return replace(solution, stopped_by="seconds")
            is_doubling, points = len(solution.history) == points + 1, len(solution.history)


def _checked_seeds(seeds: object) -> list[int]:
    if not isinstance(seeds, Iterable) or isinstance(seeds, str) or getattr(seeds, "ndim", 1) == 0:
        return list(range(whole_number("seeds", seeds, 1, MOST_SEEDS)))
    listed = [checked_seed(seed) for seed, _ in zip(seeds, range(MOST_SEEDS + 1), strict=False)]
    if not 0 < len(set(listed)) == len(listed) <= MOST_SEEDS:
        raise InputError(f"A list of seeds must have from 1 to {MOST_SEEDS:,} of them, each once.")
    return listed
