"""A solution saved without its later streets: the early part of its table, and the values where that ends."""

import numpy as np

from regretless.engines.vector.public_states import PublicState, Values
from regretless.engines.vector.strategy import BEST_RESPONSE, EVALUATE, Average
from regretless.engines.vector.tables import VectorTable
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.scopes import STREETS
from regretless.support.arrays import Arrays
from regretless.support.errors import FormatError, InputError, unknown

_FRONTIER_ARRAYS = {"early/values": EVALUATE, "early/best_responses": BEST_RESPONSE}  # format 1 has only the first


def early_arrays(average: Average, values: Values, streets: int, with_best_responses: bool) -> Arrays:
    arrays = average.table.early(average.game, streets).arrays("early/strategy_sums")
    arrays["early/streets"], states = np.array([streets]), frontier(average, streets)
    for name, mode in _FRONTIER_ARRAYS.items():
        if mode == EVALUATE or with_best_responses:
            later = [values.at(state, player, mode) for state in states for player in (0, 1)]
            arrays[name] = np.concatenate([[], *later], dtype="f4")
    return arrays


def street_count(spot: Postflop, last: str) -> int:
    names = STREETS[-spot.stakes.streets :]
    if (name := str(last).strip().lower()) in STREETS and name not in names:
        raise InputError(f"The spot starts on the {names[0]}, so it has no {name} to save.")
    if name not in (*names, "all"):
        raise unknown("last street to save", last, [*names, "all"])
    return len(names) if name == "all" else names.index(name) + 1


def frontier(average: Average, streets: int) -> list[PublicState]:
    """Where the last street that is kept leads on to the next."""
    within = PublicState.first(average).within(streets)
    return [at for at in within if at.line.node.leads_on and at.line.node.street == streets - 1]


def early_streets(spot: Postflop, bits: int, arrays: Arrays) -> tuple[Average, Values]:
    """The inverse of early_arrays()."""
    streets = arrays["early/streets"]
    if streets.shape != (1,) or streets.dtype.kind not in "iu" or not 1 <= streets[0] < spot.stakes.streets:
        raise FormatError("its streets do not fit its game")
    count = int(streets[0])
    average = Average(spot, VectorTable.from_early(spot, bits, count, arrays, "early/strategy_sums"))
    values, states = Values(count), frontier(average, count)
    places = [(state.line.number, state.board, player) for state in states for player in (0, 1)]
    ends = np.cumsum([0, *(len(reach) for state in states for reach in state.reaches)])
    for name, mode in _FRONTIER_ARRAYS.items():
        if mode == EVALUATE or name in arrays:
            saved = arrays[name].astype(np.float64)
            if saved.shape != (ends[-1],) or not np.isfinite(saved).all():
                raise FormatError("its values do not fit its game")
            values.known |= {(*place, mode): saved[ends[at] : ends[at + 1]] for at, place in enumerate(places)}
    return average, values
