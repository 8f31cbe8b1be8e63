"""Locked spots remember the solution that they were made from, so that solving them can begin there."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from regretless.core.game import Game
from regretless.games.postflop.locks import Lock, Tendency, plain_locks
from regretless.games.registry import BuiltInGame, built_in
from regretless.poker.postflop.tendencies import Tendencies

if TYPE_CHECKING:
    from regretless.poker.postflop.solution import PostflopSolution


class LockSource(NamedTuple):
    solution: "PostflopSolution"
    tendencies: Tendencies | None = None
    others: tuple[Lock, ...] = ()  # the spot's locks, but for those that are fitted to the tendencies

    def spot_fitted_to(self, solution: "PostflopSolution") -> BuiltInGame:
        """With the tendencies met by the ranges that arrive in that solution."""
        fitted = self.tendencies.fitted(solution.node()) if self.tendencies else ()
        spot = built_in("postflop", **{**solution.game._rl_traits.options, "locks": self.others + fitted})
        LOCK_SOURCES[spot] = self
        return spot


# An entry lives as long as its spot does, and is not pickled with it.
LOCK_SOURCES: "WeakKeyDictionary[Game, LockSource]" = WeakKeyDictionary()


def locked_from(solution: "PostflopSolution", locks: tuple[Lock, ...], tendencies: Sequence[Tendency]) -> BuiltInGame:
    """The solution's spot with these locks in place of its own."""
    source = solution._strategy_alone()
    if not tendencies:
        return LockSource(source, None, locks).spot_fitted_to(source)
    fit = Tendencies(source.node(), tendencies)
    own = source.game._rl_traits.options["locks"]
    kept, new = (tuple(lock for lock in locks if (lock in own) == is_old) for is_old in (True, False))
    return LockSource(source, fit, (*kept, *fit.earlier_play(), *new)).spot_fitted_to(source)


def with_locks(spot: Game, locks: Any) -> BuiltInGame:
    options = spot._rl_traits.options
    return built_in("postflop", **{**options, "locks": options["locks"] + plain_locks(locks)})
