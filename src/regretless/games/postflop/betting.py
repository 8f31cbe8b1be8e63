"""The betting tree of a spot. Amounts are whole numbers: of chips, or of their hundredths."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from regretless.engines.vector.betting import PublicNode, deal, decision, fold, showdown
from regretless.games.postflop.sizes import STREETS, Size, Sizes
from regretless.support.errors import TooLargeError

_MOST_RAISES = 30  # on one street
_MOST_SITUATIONS = 20_000
_MOST_SIZES = 40
_FAR_OF_POT, _FAR_OF_SIZE = 0.025, 0.05  # rounding has moved a size far if by more than both these shares


@dataclass(frozen=True)
class Stakes:
    streets: int  # still to be bet on
    pot: int
    stack: int
    per_chip: int  # 1, or 100 where amounts have decimals
    smallest: int  # sizes are rounded to its multiples
    bets: Sizes
    raises: Sizes
    leads: Sizes | None
    max_raises: int | None
    add_all_in: float
    force_all_in: float
    rake: float
    rake_cap: float  # in chips

    def chips(self, amount: int) -> str:
        whole, hundredths = divmod(amount, self.per_chip)
        return f"{whole}.{hundredths:02}".rstrip("0") if hundredths else str(whole)


class _Rounded(NamedTuple):
    """What a size puts in beyond the call, before and after rounding."""

    size: Size
    exact: float
    added: int


class Betting:
    def __init__(self, stakes: Stakes) -> None:
        self._stakes = stakes
        self._made: dict[tuple[int, ...], PublicNode] = {}
        self.distortion: str | None = None  # the first place where rounding makes a size into quite another
        self.root = self._turn(0, 0, 0, 0, 0, 0, False)

    @cached_property
    def outline(self) -> list[object]:
        """It is equal for equal trees, however their options are written."""
        stakes = self._stakes
        rake = (stakes.rake, stakes.rake_cap) if stakes.rake else None
        return [stakes.streets, rake, *((node.put_in, *node.children) for node in self._made.values())]

    def _turn(self, *situation: int) -> PublicNode:
        if situation not in self._made:
            if len(self._made) > _MOST_SITUATIONS:
                raise TooLargeError(
                    f"The betting has more than {_MOST_SITUATIONS:,} different situations, and would not fit in "
                    "memory. Use fewer sizes, or set max_raises."
                )
            self._made[situation] = self._decision(*situation)
        return self._made[situation]

    def _decision(
        self, street: int, mover: int, before: int, own: int, other: int, bets: int, leads: int
    ) -> PublicNode:
        """Both put in `before` on earlier streets, and `own` and `other` on this one, which has had `bets` bets."""
        stakes, children = self._stakes, {}
        if own < other:
            children["fold"] = self._fold(street, mover, before + own)
            children["call"] = self._next_street(street, before + other, mover == 0)
        elif mover == 0:
            children["check"] = self._turn(street, 1, before, 0, 0, 0, False)
        else:
            children["check"] = self._next_street(street, before, False)
        for amount in self._amounts(street, mover, before, own, other, bets, leads):
            verb = "all in" if before + amount == stakes.stack else "raise" if bets else "bet"
            children[f"{verb} {stakes.chips(amount)}"] = self._turn(
                street, 1 - mover, before, other, amount, bets + 1, 0
            )
        first, second = (other, own) if mover else (own, other)
        return self._with_pot(decision(street, mover, children), before + first, before + second)

    def _amounts(self, street: int, mover: int, before: int, own: int, other: int, bets: int, leads: int) -> list[int]:
        """What the mover may bet or raise to, smallest first."""
        stakes, name = self._stakes, STREETS[street - self._stakes.streets]
        most, pot = stakes.stack - before, stakes.pot + 2 * (before + other)
        if other == most or (bets and stakes.max_raises is not None and bets > stakes.max_raises):
            return []
        sizes = stakes.leads.on(name, mover) if leads and stakes.leads else None
        if sizes is None:
            sizes = (stakes.raises if bets else stakes.bets).on(name, mover) or []
        amounts = {most} if most - other <= stakes.add_all_in * pot else set()
        rounded: list[_Rounded] = []
        for size in sizes:
            top, bottom = self._added(size, street, pot, other, most)
            amount = max(other + _nearest_multiple(stakes.smallest, top, bottom), 2 * other - own, stakes.smallest)
            if most - amount <= stakes.force_all_in * (pot + 2 * (amount - other)) or amount > most:
                amount = most
            elif top / bottom >= other - own:  # otherwise it is the minimum raise that moves it
                rounded.append(_Rounded(size, top / bottom, amount - other))
            amounts.add(amount)
        self.distortion = self.distortion or self._distortion(rounded, pot)
        if amounts and (bets > _MOST_RAISES or len(amounts) > _MOST_SIZES):
            raise TooLargeError(
                f"A street may have at most {_MOST_RAISES} raises, and a decision {_MOST_SIZES} sizes. Use fewer or "
                "larger sizes, or set max_raises."
            )
        return sorted(amounts)

    def _added(self, size: Size, street: int, pot: int, faced: int, most: int) -> tuple[int, int]:
        """How much a size puts in beyond the call, which `pot` includes, as a numerator and a denominator."""
        top, bottom = size.amount.as_integer_ratio()
        if size.kind == "%":
            return top * pot, 100 * bottom
        if size.kind == "x":
            return (top - bottom) * faced, bottom
        if size.kind == "c":
            return top * self._stakes.per_chip, bottom
        streets = top or self._stakes.streets - street
        if size.kind == "a" or streets == 1:
            return most + self._stakes.smallest, 1  # all in, however it is rounded
        # A bet of the share s, once called, multiplies the pot by 1 + 2s. Earlier raises do not count as streets.
        growth = math.pow(1 + 2 * (most - faced) / pot, 1 / streets)
        return (pot * (growth - 1) / 2 + 1e-9).as_integer_ratio()

    def _distortion(self, rounded: list[_Rounded], pot: int) -> str | None:
        """In words, where sizes of one kind become one, or a size moves far."""
        chips = self._stakes.chips
        for size, exact, added in rounded:
            alike = {one.exact: one.size for one in rounded if one.added == added and one.size.kind == size.kind}
            if len(alike) > 1:
                listed = ", ".join(map(str, alike.values()))
                return f"In a pot of {chips(pot)}, the sizes {listed} all become {chips(added)}"
            if abs(added - exact) > max(_FAR_OF_POT * pot * (size.kind != "c"), _FAR_OF_SIZE * exact):
                return f"In a pot of {chips(pot)}, the size {size} becomes {chips(added)}, which is {added / pot:.0%}"
        return None

    def _next_street(self, street: int, each: int, leads: bool) -> PublicNode:
        stakes = self._stakes
        if street + 1 == stakes.streets:
            half = self._raked(each) / 2
            node = showdown(street, half, (half - each / stakes.per_chip,) * 2)
        elif each == stakes.stack:
            node = deal(self._next_street(street + 1, each, False))
        else:
            node = deal(self._turn(street + 1, 0, each, 0, 0, 0, leads and stakes.leads is not None))
        return self._with_pot(node, each, each)

    def _fold(self, street: int, folder: int, each: int) -> PublicNode:
        lost = -each / self._stakes.per_chip
        node = fold(street, (self._raked(each) + lost, lost) if folder else (lost, self._raked(each) + lost))
        return self._with_pot(node, each, each)

    def _with_pot(self, node: PublicNode, first: int, second: int) -> PublicNode:
        half, per_chip = self._stakes.pot / 2, self._stakes.per_chip
        node.put_in = (half + first) / per_chip, (half + second) / per_chip
        return node

    def _raked(self, each: int) -> float:
        """The pot in chips that is paid out, once both have put in `each`."""
        pot = (self._stakes.pot + 2 * each) / self._stakes.per_chip
        return pot - min(pot * self._stakes.rake, self._stakes.rake_cap)


def _nearest_multiple(step: int, top: int, bottom: int) -> int:
    """Of `step`, to top / bottom. Halves go up."""
    return (2 * top + bottom * step) // (2 * bottom * step) * step
