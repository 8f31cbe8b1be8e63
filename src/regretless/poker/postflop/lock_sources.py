"""Locked spots remember the solution that they were made from, so that solving them can begin there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from regretless.core.game import Game
from regretless.games.postflop.game import spot_of
from regretless.games.postflop.locks import Lock, Tendency, split_locks
from regretless.games.registry import BuiltInGame, built_in
from regretless.poker.postflop.node import PostflopNode
from regretless.poker.postflop.tendencies import Tendencies, replaced_by
from regretless.support.warning import warn_caller

if TYPE_CHECKING:
    from regretless.poker.postflop.solution import PostflopSolution


class LockSource(NamedTuple):
    solution: "PostflopSolution"  # to begin from, and to measure the locks' effect against
    tendencies: Tendencies | None = None
    others: tuple[Lock, ...] = ()  # the spot's locks, but for those that are fitted to the tendencies

    def spot(self, root: PostflopNode) -> BuiltInGame:
        """With the tendencies met by the ranges that arrive in the solution that has this root."""
        fitted = self.tendencies.fitted(root) if self.tendencies else ()
        spot = built_in("postflop", **{**self.solution.game._rl_traits.options, "locks": self.others + fitted})
        LOCK_SOURCES[spot] = self
        return spot


# An entry lives as long as its spot does, and is not pickled with it.
LOCK_SOURCES: "WeakKeyDictionary[Game, LockSource]" = WeakKeyDictionary()


def _to_hold(solution: "PostflopSolution") -> "PostflopSolution":
    return replace(solution._strategy_alone(), _refinement=None)


def with_tendencies(
    baseline: "PostflopSolution", tendencies: Sequence[Tendency], before: "PostflopSolution"
) -> BuiltInGame:
    """The baseline's spot with these too. `before` is the baseline, or a solution that lacks some of its locks."""
    root = _to_hold(baseline).node()
    fit = Tendencies(root, tendencies)
    others = (*baseline.game._rl_traits.options["locks"], *fit.earlier_play())
    return LockSource(_to_hold(before), fit, others).spot(root)


def locked_from(solution: "PostflopSolution", locks: Any) -> BuiltInGame:
    """`PostflopSolution.locked`."""
    plain, tendencies = split_locks(locks)
    options = solution.game._rl_traits.options
    spot = built_in("postflop", **{**options, "locks": options["locks"] + plain})
    if tendencies:
        if any(replaced_by(tendencies, spot_of(spot))):
            warn_caller(
                "The total moves on from the total or array at its decision. rl.postflop(locks=) replaces that."
            )
        strategy = solution.strategy  # which must be whole
        return with_tendencies(
            replace(solution, game=spot)._with(strategy) if plain else solution, tendencies, solution
        )
    if not solution._kept:
        LOCK_SOURCES[spot] = LockSource(_to_hold(solution))
    return spot
