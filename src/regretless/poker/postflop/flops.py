"""The flops of a batch, and their weights."""

import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, cast

from regretless.cards.deck import format_cards, mask_of, parse_cards
from regretless.cards.flop_subsets import flop_subset
from regretless.cards.symmetry import Symmetry
from regretless.formats.flop_list import read_flops
from regretless.formats.text import read_text
from regretless.support.checks import iterated, positive
from regretless.support.errors import InputError
from regretless.support.files import PathLike, names_a_file
from regretless.support.numerals import read_number

FlopsLike: TypeAlias = int | PathLike | Iterable[Any] | Mapping[Any, float]
Flop: TypeAlias = frozenset[int]


def means_all(flops: FlopsLike) -> bool:
    return isinstance(flops, str) and flops.strip().lower() == "all"


def stands_for_all(flops: FlopsLike) -> bool:
    """Whether the flops stand for all 22,100, which they do only if all suits are treated alike."""
    return means_all(flops) or _subset_size(flops) is not None


def flop_text(flop: Flop) -> str:
    return format_cards(sorted(flop, reverse=True))


def weighted_flops(flops: FlopsLike) -> dict[Flop, float]:
    found: dict[Flop, float] = {}
    for cards, weight in _listed(flops):
        if len(flop := frozenset(cards)) != 3:
            raise InputError(f"A flop has 3 cards, but {format_cards(cards)!r} has {len(cards)}.")
        if flop in found:
            raise InputError(f"The flop {flop_text(flop)} is listed twice.")
        found[flop] = positive(f"The weight of {flop_text(flop)}", weight)
    if not found:
        raise InputError("The list of flops is empty.")
    return found


def _subset_size(flops: object) -> Any:
    """The number that `flops` is, not yet checked, or None. Text that names a file is that file."""
    if not isinstance(flops, str):
        return flops if isinstance(flops, numbers.Real) else None
    size = read_number(flops.strip(), percent=False)
    if size is None or names_a_file(flops):
        return None
    return int(size) if size.is_integer() and abs(size) < 1e15 else size  # as a message should show it


def _listed(flops: FlopsLike) -> Iterable[tuple[list[int], float]]:
    if (size := _subset_size(flops)) is not None:
        flops = flop_subset(size)
    if means_all(flops):
        deals, weights = Symmetry(3).deals()
        return sorted(zip(deals.tolist(), weights.tolist(), strict=True), key=lambda one: -mask_of(one[0]))
    if isinstance(flops, os.PathLike) or (isinstance(flops, str) and names_a_file(flops)):
        return read_flops(read_text(flops), os.fspath(flops))
    if isinstance(flops, str):
        return read_flops(flops)
    if isinstance(flops, Mapping):
        return ((parse_cards(flop), weight) for flop, weight in flops.items())
    expected = "'all', a number of flops, a list of flops, a mapping from flop to weight, or a file"
    listed = iterated(cast(Iterable[Any], flops), expected)
    return (one for flop in listed for one in (read_flops(flop) if isinstance(flop, str) else [(parse_cards(flop), 1)]))
