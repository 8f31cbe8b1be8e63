"""Reading a whole table in order, without looking up each view."""

from abc import abstractmethod
from collections.abc import Callable, ItemsView, Iterator, Mapping, ValuesView
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, NamedTuple

from regretless.core.labels import Label
from regretless.support.arrays import Floats


class ViewGroup(NamedTuple):
    """A stretch of a table whose labels are all text."""

    views: list[str]
    menus: list[list[str]]  # [view]: its actions
    probabilities: Floats  # by view, and then by action

    def items(self) -> Iterator[tuple[Label, dict[Label, float]]]:
        shares = iter(self.probabilities.tolist())  # each menu takes as many of them as it has actions
        return zip(self.views, map(dict, map(zip, self.menus, repeat(shares))), strict=True)


class GroupedRows(Mapping[Label, dict[Label, float]]):
    """One player's table, where working out many views at once is much quicker than one by one."""

    @abstractmethod
    def groups(self) -> Iterator[ViewGroup]:
        """All its views, in order."""

    def items(self) -> ItemsView[Label, dict[Label, float]]:
        return Items(self, self._pairs)

    def values(self) -> ValuesView[dict[Label, float]]:
        return Values(self)

    def _pairs(self) -> Iterator[tuple[Label, dict[Label, float]]]:
        return chain.from_iterable(map(ViewGroup.items, self.groups()))


class Items(ItemsView[Any, Any]):
    """The items of a mapping, as `pairs` lists them."""

    def __init__(self, mapping: Mapping[Any, Any], pairs: Callable[[], Iterator[tuple[Any, Any]]]) -> None:
        super().__init__(mapping)
        self._pairs = pairs

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return self._pairs()


class Values(ValuesView[Any]):
    """The values of a mapping, from its items."""

    _mapping: Mapping[Any, Any]

    def __iter__(self) -> Iterator[Any]:
        return map(itemgetter(1), self._mapping.items())
