"""One seat's range, once some of those before it are all in and the rest have folded."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regretless.cards.deck import CLASS_OF_HAND, CLASS_SIZES, CLASSES
from regretless.cards.ranges import Range
from regretless.display.charts import Cell, Chart, Charted, figures_text, hands_text
from regretless.games.tournament.setup import Setup
from regretless.games.tournament.tree import Node
from regretless.poker.tournament.measuring import Measured
from regretless.poker.tournament.units import Unit, plain, unit_of
from regretless.support.errors import KindError

_KEYS = ("seat", "all_in", "name", "action", "frequency", "range", "hands", "gains", "margin", "reach", "locked")
_DECIMALS = 2  # of a weight in a range
_NEVER = 1e-8  # below this reach, a decision may be met only by the slips that give every range a tiny weight


@dataclass(frozen=True, eq=False)
class Decision(Charted, Mapping[str, Any]):
    """One of `Tournament.decisions`. It prints as a chart, and draws itself in Jupyter.

    It is also a mapping from these names to what `pushfold --json` gives for them.

    Attributes
    ----------
    seat, all_in
        Who acts, and which of the seats before it are all in. The others before it have folded.
    name, action
        Such as "BB vs BTN, SB", and "shove" or "call".
    frequency, range
        The share of all 1,326 hands that go all in, and those hands as `rl.cards.Range`.
    hands
        By class of hand, such as "A5s": how often it goes all in.
    gains, margin
        By class: what going all in wins beyond folding, or None if the others' cards leave no such hand. And the median
        of their 95% margins.
    reach
        The share of hands in which play gets here. Below 1e-8 it is 0, and the measured error does not cover it.
    locked
        Whether a lock has fixed the range.
    """

    seat: int
    all_in: list[int]
    name: str
    action: str
    frequency: float
    hands: dict[str, float] = field(repr=False)
    gains: dict[str, float | None] = field(repr=False)
    margin: float
    reach: float
    locked: bool
    _margins: dict[str, float] = field(repr=False)
    _unit: Unit = field(repr=False)

    @property
    def range(self) -> Range:
        """The hands that go all in."""
        return Range(np.round(list(self.hands.values()), _DECIMALS)[CLASS_OF_HAND])

    def __getitem__(self, name: str) -> Any:
        if name in CLASSES:  # or `"AA" in decision` would be False
            raise KindError(f"Look a hand up in the decision's hands or gains, as in decision.hands[{name!r}].")
        if name not in _KEYS:
            raise KeyError(name)
        return self.range.to_pio() if name == "range" else getattr(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(_KEYS)

    def __len__(self) -> int:
        return len(_KEYS)

    def __str__(self) -> str:
        (chart,) = self._charts()
        gains = f"Gain over folding, {self._unit.chart_words}{self._precision()} (suited hands above the diagonal)"
        return f"{chart.title}: {range_text(self)}\n\n{hands_text(chart)}\n\n{gains}\n{figures_text(chart)}"

    def _charts(self) -> list[Chart]:
        cells = [
            Cell(share, "-" if (gain := self.gains[name]) is None else self._unit.in_chart(gain))
            for name, share in self.hands.items()
        ]
        return [Chart(f"{self.name} {self.action}s {self.frequency:.1%}{marks(self)}", cells)]

    def _caption(self) -> str:
        return f"Figures are the gain over folding, {self._unit.chart_words}{self._precision()}."

    def _precision(self) -> str:
        return f", to about ±{plain(self.margin / self._unit.chart_step)}" if self.margin else ""


def marks(decision: Decision) -> str:
    return " (locked)" * decision.locked + " (out of play)" * (not decision.reach)


def range_text(decision: Decision) -> str:
    return "any" if decision.frequency == 1 else str(decision.range) or "no hands"


def decision_at(node: Node, setup: Setup, figures: Measured, locked: bool) -> Decision:
    hands, gains, margins = (one[node.number] for one in (figures.strategy, figures.hand_gains, figures.hand_margins))
    reach = float(figures.reach[node.number].sum())
    return Decision(
        seat=node.seat,
        all_in=list(node.all_in),
        name=node.name(setup.seats),
        action=node.action,
        frequency=float(hands @ CLASS_SIZES / CLASS_SIZES.sum()),
        hands=dict(zip(CLASSES, hands.tolist(), strict=True)),
        gains={name: None if math.isnan(gain) else gain for name, gain in zip(CLASSES, gains.tolist(), strict=True)},
        margin=float(np.median(known)) if (known := margins[np.isfinite(margins)]).size else 0.0,
        reach=min(reach, 1.0) if reach >= _NEVER else 0.0,
        locked=locked,
        _margins=dict(zip(CLASSES, margins.tolist(), strict=True)),
        _unit=unit_of(setup),
    )
