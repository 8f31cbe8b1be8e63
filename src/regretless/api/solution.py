"""What a run returns."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from regretless.core.strategy import Strategy


class Measurement(NamedTuple):
    iterations: int
    seconds: float
    exploitability: float


@dataclass(frozen=True)
class Solution:
    game: str
    algorithm: str
    value: tuple[float, ...]
    """Each player's expected payoff. In a game too large to measure it is an estimate, and `notes` says so."""
    exploitability: float | None
    """What a player gains by switching to a best response, averaged over the players. None where unknown."""
    iterations: int
    seconds: float
    """Time spent training, over all runs. Set-up, evaluation and saving are left out."""
    stopped_by: str
    """One of "target", "iterations", "seconds", "solved" (by an exact algorithm) and "interrupt"."""
    infosets: int
    unseen: int
    """Views that training never reached. They are played uniformly."""
    notes: tuple[str, ...]
    """Whatever limits the meaning of these figures, in sentences."""
    strategy: Strategy = field(repr=False)
    history: tuple[Measurement, ...] = field(repr=False)
    details: dict[str, Any] = field(repr=False)
    """What this algorithm alone reports, by name."""
    _course: tuple[tuple[int, Strategy, Strategy], ...] = field(repr=False)  # iteration, current and average
