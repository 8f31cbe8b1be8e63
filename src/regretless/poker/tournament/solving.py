"""`rl.tournament`: from a table's stacks and prizes to its ranges."""

from collections.abc import Iterable
from typing import Any

from regretless.agents.strategies import AgentLike
from regretless.games.registry import BuiltInGame, built_in
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.tree import decision_nodes, position_names
from regretless.poker.tournament.caveats import doubts, notes_on
from regretless.poker.tournament.decision import decision_at
from regretless.poker.tournament.evaluation import evaluating
from regretless.poker.tournament.locks import locked_frequencies
from regretless.poker.tournament.result import Tournament
from regretless.poker.tournament.risk import risk_premiums
from regretless.poker.tournament.runs import Run, trained
from regretless.poker.tournament.strategies import frequencies_of
from regretless.support.checks import checked_seed, checked_threads, flag
from regretless.support.errors import InputError
from regretless.support.run_loop import Limits
from regretless.support.stopping import stoppable
from regretless.support.warning import warn_caller


def tournament(
    stacks: Iterable[float],
    prizes: Iterable[float] | None = None,
    *,
    ante: float = 0,
    big_blind_ante: float = 0,
    field: Iterable[float] = (),
    bounties: float | Iterable[float] | None = None,
    progressive: bool = False,
    blinds: float | tuple[float, float] = (0.5, 1),
    locks: Any = None,
    strategy: AgentLike | None = None,
    target: float | None = None,
    iterations: float | None = None,
    seconds: float | None = None,
    seed: int = 0,
    threads: int = 1,
    progress: bool = False,
) -> Tournament:
    """Solve a hand in which each of two to nine players goes all in or folds, and measure the answer on real deals.

    The first limit reached ends the run, and so does Ctrl-C. With no limit, it does 200 iterations, and then goes on
    for up to two minutes, until no seat can gain more than 0.002 big blinds or 0.005% of the prizes.

    Parameters
    ----------
    stacks
        Before posting, in order of action, so the big blind's is last. In big blinds, unless `blinds` says otherwise.
    prizes
        Those still to be won, from first place down. Without, the hand is played for chips.
    ante, big_blind_ante
        What everyone posts, or else what the big blind posts for the table.
    field
        The stacks at other tables.
    bounties
        What is paid at once for knocking a player out: one amount for all, or one for each seat, and then perhaps for
        each of the field. It is money, or with no prizes its worth in chips.
    progressive
        Whether as much again goes on the head of whoever collects a bounty.
    blinds
        The small and big blind, such as (100, 200), where stacks, antes and the field are given in chips.
    locks
        Ranges to fix: `{"BB": "15%"}`, text such as "BB vs BTN | 77+, AJ+", or a list of these.
    strategy
        Measure this one instead of solving: anything that `rl.value` takes for the game.
    target
        Stop once the interval of every seat's gain is wholly below this, in big blinds or prize money.
    iterations, seconds
        Stop after this many. Only training counts towards the time.
    seed, threads
        The seed names the deals. The answer is the same on any number of threads.
    progress
        Show a bar, on a terminal or in Jupyter.

    Returns
    -------
    Tournament
        Every decision's range, and each seat's value and possible gain.
    """
    forced = {"ante": ante, "big_blind_ante": big_blind_ante, "blinds": blinds}
    game = built_in("tournament", stacks, prizes, field=field, bounties=bounties, progressive=progressive, **forced)
    return solved(game, locks, strategy, Limits.checked(iterations, seconds, target), seed, threads, progress)


def solved(
    game: BuiltInGame,
    locks: object = None,
    strategy: AgentLike | None = None,
    limits: Limits | None = None,
    seed: object = 0,
    threads: object = 1,
    progress: object = False,
) -> Tournament:
    setup, limits = setup_of(game), limits or Limits()
    seed, threads = checked_seed(seed), checked_threads(threads)
    progress, fixed = flag("progress", progress), locked_frequencies(setup, locks)
    given = None if strategy is None else frequencies_of(game, strategy)
    if given is not None and limits != Limits():
        raise InputError("A strategy is only measured, so it takes no target, iterations or seconds.")
    for doubt in doubts(setup):
        warn_caller(doubt)
    with stoppable() as cancel, evaluating(setup, seed, threads) as evaluator:
        run = trained(setup, fixed, given, evaluator, limits, cancel, progress)
    return _result(game, set(fixed), run)


def _result(game: BuiltInGame, locked: set[int], run: Run) -> Tournament:
    setup, figures = setup_of(game), run.figures
    values, margins = figures.values, figures.value_margins
    return Tournament(
        positions=list(position_names(setup.seats)),
        stacks=list(setup.stacks),
        value=values.tolist(),
        value_intervals=list(zip((values - margins).tolist(), (values + margins).tolist(), strict=True)),
        gains=figures.gains.tolist(),
        gain_intervals=[(low, high) for low, high in figures.gain_intervals.tolist()],
        exploitability=float(figures.gains.mean()),
        lock_costs=figures.lock_costs.tolist(),
        decisions=[decision_at(node, setup, figures, node.number in locked) for node in decision_nodes(setup)],
        risk_premiums=risk_premiums(setup),
        exact=run.is_exact,
        deals=figures.deals,
        iterations=run.iterations,
        seconds=run.seconds,
        measuring_seconds=run.measuring_seconds,
        stopped_by=run.stopped_by,
        notes=notes_on(setup, run),
        game=game,
        _frequencies=figures.strategy,
    )
