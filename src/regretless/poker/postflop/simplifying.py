"""A solution made simple enough to play, and what that costs."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from regretless.engines.vector.form import VectorForm
from regretless.engines.vector.simplifying import simplified
from regretless.engines.vector.strategy import VectorStrategy
from regretless.games.postflop.scopes import PLAYERS
from regretless.poker.postflop.accuracy import SIMPLIFIED
from regretless.poker.postflop.node import player_named
from regretless.support.checks import between
from regretless.support.errors import InputError
from regretless.support.numerals import read_number

if TYPE_CHECKING:
    from regretless.poker.postflop.solution import PostflopSolution

_MOST_PARTS = 100


class Simplification(NamedTuple):
    parts: int | None  # that a mix is made of
    least: float | None  # the share of a range that a size needs
    players: tuple[int, ...]

    @classmethod
    def checked(cls, round_to: object, drop_under: object, player: object) -> "Simplification":
        if round_to is None and drop_under is None:
            raise InputError("Say how to simplify: with --round-to or --drop-under (round_to= or drop_under=).")
        parts = None
        if round_to is not None:
            step = _share("round_to", round_to, 1 / _MOST_PARTS)
            parts = round(1 / step)
            if abs(step - 1 / parts) > (0.004 if parts in (3, 6) else 1e-6):  # so 33% and 17% pass
                raise InputError(f"round_to must go evenly into 100%, as 10%, 25%, 1/3 and 50% do, not {round_to!r}.")
        least = None if drop_under is None else _share("drop_under", drop_under, 0)
        return cls(parts, least, (0, 1) if player is None else (player_named(player),))

    def __str__(self) -> str:
        dropped = [f"has no size that under {100 * self.least:.3g}% of a range made"] if self.least is not None else []
        rounded = [f"mixes in steps of {100 / self.parts:.3g}%"] if self.parts else []
        return " and ".join(dropped + (["never mixes"] if self.parts == 1 else rounded))

    def of(self, solution: "PostflopSolution") -> "PostflopSolution":
        spot, form = solution._spot, VectorForm(solution._spot)
        average = simplified(form.average(solution.strategy), self.players, self.parts, self.least)
        after = form.evaluate(VectorStrategy(average))
        assert after.best_values is not None
        # The two best responses add up to the two EVs and twice the exploitability, which saves a traversal.
        first = form.best_value(solution.strategy, 0) if 1 in self.players else after.best_values[0]
        before = first, sum(solution.ev) + 2 * solution.exploitability_pct * spot.pot / 100 - first
        gains = [now - then for now, then in zip(after.best_values, before, strict=True)]
        cost = tuple(gains[1 - seat] if seat in self.players else 0.0 for seat in (0, 1))
        whose = "Each player" if self.players[1:] else f"The strategy of {PLAYERS[self.players[0]]}"
        costs = [f"{PLAYERS[seat]} {cost[seat]:.3g} ({cost[seat] / spot.pot:.3%} of the pot)" for seat in self.players]
        where = ", outside the locks" * bool(spot.locks)
        note = f"Simplified. {whose} {self}{where}. Against a best response that costs {' and '.join(costs)}."
        if not self.players[1:]:
            change = after.value[self.players[0]] - solution.ev[self.players[0]]
            note += f" Against the rival's strategy as it is, their EV changes by {change:+.3g}."
        return replace(solution._measured(average, after, note), cost=cost, _aim=SIMPLIFIED)


def _share(name: str, value: object, low: float) -> float:
    number = read_number(value) if isinstance(value, str) else value
    try:
        return between(name, number, low, 1)
    except InputError:
        raise InputError(
            f"{name} must be a share from {low:.0%} to 100%, such as 25% or 0.25, not {value!r}."
        ) from None
