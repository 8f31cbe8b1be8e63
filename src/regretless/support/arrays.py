"""Names for the array types that the package passes around, and row-wise arithmetic on slots."""

import ctypes
import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from regretless.support.errors import FormatError

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Arrays: TypeAlias = dict[str, NDArray[Any]]

LARGEST_SUM = 1e300  # in a saved table, so that a row's total is finite
_CACHE_LINE = 64


def aligned_zeros(shape: int | tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line, as vector instructions need."""
    size = (math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(memory.data)) % _CACHE_LINE
    return np.ndarray(shape, dtype, memory.data, start)


def row_sums(values: Floats, firsts: Ints) -> Floats:
    """The total of each row, where row i has the slots from firsts[i] to firsts[i + 1]."""
    return np.add.reduceat(values, firsts[:-1]) if len(values) else np.zeros(0)


def spread(per_row: NDArray[Any], firsts: Ints) -> NDArray[Any]:
    """Each row's value, repeated for all its slots."""
    return per_row.repeat(firsts[1:] - firsts[:-1])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Ranges that count up from each of `starts`, end to end."""
    result: Ints = (starts - np.cumsum(lengths, dtype=starts.dtype) + lengths).repeat(lengths)
    result += np.arange(len(result), dtype=result.dtype)
    return result


def normalised(weights: Floats, firsts: Ints) -> Floats:
    """Each row scaled to add up to 1. A row of zeros becomes uniform."""
    counts = firsts[1:] - firsts[:-1]
    totals = row_sums(weights, firsts)
    empty = totals <= 0
    result: Floats = weights + empty.repeat(counts)
    result /= np.where(empty, counts, totals).repeat(counts)
    return result


def is_constant_sum(payoffs: Floats) -> bool:
    """For [terminal][player]: whether all terminals pay the same in total, but for rounding.

    Each is compared with a middling one, and may be out by a billionth of its distance from that, or of the usual
    distance. So neither a huge penalty nor a large constant excuses the differences among the rest.
    """
    totals = np.einsum("ep->e", payoffs)
    if not (difference := np.ptp(totals)):
        return True
    largest = max(payoffs.max(), -payoffs.min())
    if difference > 1e-9 * largest:
        return False
    firsts = np.unique(payoffs[:, 0], return_index=True)[1]
    middling = firsts[len(firsts) // 2]
    distances = np.abs(payoffs - payoffs[middling]).max(axis=1)
    distinct = np.unique(distances)[1:]
    allowed = 1e-9 * np.maximum(distances, distinct[(len(distinct) - 1) // 2]) + 2e-15 * largest
    return bool(np.all(np.abs(totals - totals[middling]) <= allowed))


def all_between(numbers: NDArray[Any], low: float, high: float) -> bool:
    """False if any is NaN. It copies nothing, and cannot overflow."""
    return not numbers.size or low <= float(numbers.min()) <= float(numbers.max()) <= high


class SavedArrays(dict[str, NDArray[Any]]):
    """Arrays from a file, which may lack any of them."""

    def __missing__(self, name: str) -> NDArray[Any]:
        raise FormatError(f"it is damaged: it lacks the array {name!r}")


def nested(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The inverse of nested()."""
    start = f"{prefix}/"
    return SavedArrays({name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)})
