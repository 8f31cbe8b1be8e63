"""Stacks as prize money, by the Independent Chip Model."""

from collections.abc import Iterable

import numpy as np

from regretless.games.tournament.amounts import checked_prizes, checked_stacks, cut_prizes
from regretless.games.tournament.payouts import Icm
from regretless.support.errors import InputError
from regretless.support.warning import warn_caller

_ROUNDING = 1e-15  # of the first prize, for each player


class PrizeEquities(list[float]):
    """The result of `rl.icm`: a list with each player's expected prize.

    Attributes
    ----------
    exact
        Whether every order of finishing was counted, as it is for up to 20 players.
    error
        How far any of them may be from the model's true figure. It is 0 when they are exact.
    """

    exact: bool = True
    error: float = 0.0


def icm(stacks: Iterable[float], prizes: Iterable[float]) -> PrizeEquities:
    """Each player's expected prize, by the Independent Chip Model of Malmuth and Harville.

    Parameters
    ----------
    stacks
        The chips of every player who is left, of whom there may be 2,000.
    prizes
        From first place down. Any beyond the number of players are cut, with a warning.

    Returns
    -------
    PrizeEquities
        In the order of `stacks`.
    """
    chips = np.array(checked_stacks(stacks))
    if not len(chips):
        raise InputError("There must be at least one stack.")
    paid, notes = cut_prizes(checked_prizes(prizes), len(chips))
    for note in notes:
        warn_caller(note)
    chips /= chips.max()
    model, finer = (Icm(len(chips), paid, (), chips.sum(), chips.min(), fineness) for fineness in (1, 1.25))
    equities = PrizeEquities(finer.of(chips).tolist())
    if not model.is_exact:  # the finer integral is by far the better, so their difference overstates its error
        equities.exact = False
        equities.error = float(np.abs(model.of(chips) - equities).max()) + _ROUNDING * paid[0] * len(chips)
    return equities
