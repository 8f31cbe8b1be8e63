"""A solved hand of a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from regretless.core.strategy import Strategy
from regretless.display.charts import Chart, Charted, check_chart_path, svg
from regretless.games.registry import BuiltInGame
from regretless.games.tournament.machine import setup_of
from regretless.games.tournament.tree import Node
from regretless.poker.tournament import text
from regretless.poker.tournament.decision import Decision
from regretless.poker.tournament.drill import drilled
from regretless.poker.tournament.selection import SeatLike, charted, rivals_of, selected
from regretless.poker.tournament.strategies import as_strategy
from regretless.support.arrays import Floats
from regretless.support.errors import InputError
from regretless.support.files import PathLike
from regretless.support.grids import as_html
from regretless.support.output import write_text


@dataclass(frozen=True, eq=False)
class Tournament(Charted):
    """The result of `rl.tournament`. It prints as a summary, and draws itself in Jupyter.

    Lists go by seat. Payoffs are prize money, or with no prizes big blinds won. Intervals are at 95%.

    Attributes
    ----------
    positions, stacks
        Such as "BTN"; and in big blinds, before posting.
    value, value_intervals
        Each seat's expected payoff.
    gains, gain_intervals
        What each seat would gain by a best response that keeps to the locks. Noise makes it err on the high side.
    exploitability
        The mean of `gains`.
    lock_costs
        What each seat would gain by ignoring its locks, while the others play as they do.
    decisions
        Every `Decision`, seat by seat.
    risk_premiums
        `[seat][rival]`: the equity beyond 50% that the seat needs to go all in against the rival, were the pot empty.
    exact, deals
        Whether the figures are exact, as they can be for two players; and if not, the deals that they were measured on.
    iterations, seconds, measuring_seconds, stopped_by
        Of the run. It is stopped by "target", "iterations", "seconds" or "interrupt", or has "nothing" to train.
    notes
        What to know before relying on it.
    game
        The hand as an ordinary game, for `rl.solve`, `rl.match` and the rest.
    """

    positions: list[str]
    stacks: list[float]
    value: list[float]
    value_intervals: list[tuple[float, float]] = field(repr=False)
    gains: list[float]
    gain_intervals: list[tuple[float, float]] = field(repr=False)
    exploitability: float
    lock_costs: list[float] = field(repr=False)
    decisions: list[Decision] = field(repr=False)
    risk_premiums: list[list[float | None]] = field(repr=False)
    exact: bool
    deals: int
    iterations: int
    seconds: float
    measuring_seconds: float
    stopped_by: str
    notes: tuple[str, ...] = field(repr=False)
    game: BuiltInGame = field(repr=False)
    _frequencies: Floats = field(repr=False)

    @cached_property
    def strategy(self) -> Strategy:
        """The ranges as a `Strategy` for `game`."""
        return as_strategy(self.game, self._frequencies)

    def decision(self, seat: SeatLike, all_in: Sequence[SeatLike] | None = None) -> Decision:
        """Look one decision up.

        Parameters
        ----------
        seat
            Its name, such as "BB vs BTN, SB" or "CO first in". Or just the seat, as a position or a number.
        all_in
            With just the seat: those before it that are all in. By default there are none.

        Returns
        -------
        Decision
            Its range, and each hand's gain.
        """
        setup = setup_of(self.game)
        found = [self._by_node[node] for node in selected(setup, seat if all_in is None else (seat, all_in))]
        if found[1:] and (rivals_of(setup, found[0].all_in) or found[-1].seat != found[0].seat):
            raise InputError(f"{seat!r} names {len(found)} decisions. Choose one, such as {found[0].name!r}.")
        return found[0]

    def save_chart(self, path: PathLike, show: str | Sequence[str] | None = None) -> None:
        """Write charts as SVG.

        Parameters
        ----------
        path
            Ending in .svg.
        show
            Their decisions, such as "BB", "BB vs BTN", "first in" or "all", or a list of these. By default all for up
            to three seats, and otherwise those of the first in.
        """
        check_chart_path(path)
        write_text(path, svg(self._charts(show), self._caption()))

    def drill(
        self,
        line: str = "all",
        *,
        hands: str = "any",
        seat: SeatLike | None = None,
        games: int | None = None,
        seed: int | None = None,
        greedy: bool = False,
    ) -> list[dict[str, Any]]:
        """Play against these ranges, and after each decision see the solver's play and what yours lost.

        Parameters
        ----------
        line
            The decisions to be dealt, such as "BB vs BTN" or "first in". Each comes up as often as it does in play.
        hands
            Deal yourself only this range, such as "10%-50%".
        seat, games, seed, greedy
            As for `rl.play`. The seat may also be a position.

        Returns
        -------
        list of dict
            For each of your decisions: its `decision`, `hand` and `action`, the solver's `frequency` of going all in,
            the hand's `gain` over folding with its `margin`, and your `loss`.
        """
        answers: list[dict[str, Any]] = []
        drilled(self, answers, line, hands, seat, games, seed, greedy)
        return answers

    def __str__(self) -> str:
        return text.summary(self)

    def _repr_html_(self) -> str:
        return as_html(text.tables(self), text.sentences(self)) + self._repr_svg_()

    @cached_property
    def _by_node(self) -> dict[Node, Decision]:
        return {Node(one.seat, tuple(one.all_in)): one for one in self.decisions}

    def _shown(self, show: str | Sequence[str] | None) -> list[Decision]:
        return [self._by_node[node] for node in charted(setup_of(self.game), show)]

    def _charts(self, show: str | Sequence[str] | None = None) -> list[Chart]:
        return [chart for one in self._shown(show) for chart in one._charts()]

    def _caption(self) -> str:
        return text.caption(self)
