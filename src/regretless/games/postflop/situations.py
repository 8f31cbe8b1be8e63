"""The rules of the betting: what may be bet in a situation, and where each action leads."""

import math
from collections.abc import Mapping, Set
from fractions import Fraction
from typing import NamedTuple

from regretless.games.postflop.scopes import MOST_RAISES, STREETS
from regretless.games.postflop.sizes import Size
from regretless.games.postflop.stakes import Stakes, Threshold

_FAR_OF_POT, _FAR_OF_SIZE = 0.025, 0.05  # rounding has moved a size far if by more than both these shares
_NEVER = Threshold()


class Situation(NamedTuple):
    """All that the rest of the betting depends on, at a decision."""

    street: int  # 0 is that of the spot's board, so a line that leads up to the spot may begin below 0
    mover: int = 0
    before: int = 0  # what each player put in on earlier streets
    own: int = 0  # the mover, on this one
    other: int = 0
    bets: int = 0  # on this street, with its raises
    leads: bool = False  # the sizes of leads apply
    raised: bool = False  # there has been a raise on some street, and an option depends on that

    @property
    def paid(self) -> tuple[int, int]:
        """By each player, on all streets."""
        own, other = self.before + self.own, self.before + self.other
        return (other, own) if self.mover else (own, other)

    @property
    def passive(self) -> tuple[str, ...]:
        """The actions that bet nothing."""
        return ("fold", "call") if self.own < self.other else ("check",)


class Offer(NamedTuple):
    bets: dict[str, int]  # the amounts by their names, smallest first
    distortion: str | None  # in words, any size that rounding makes quite another


class _Rounded(NamedTuple):
    """What a size puts in beyond the call, before and after rounding."""

    size: Size
    exact: float
    added: int


class BettingRules:
    """An amount is what the mover has put in on the street, once they have bet or raised."""

    def __init__(self, stakes: Stakes) -> None:
        self.stakes = stakes

    def most(self, at: Situation) -> int:
        """The amount that is all in."""
        return self.stakes.stack - at.before

    def least(self, at: Situation) -> int:
        """The minimum bet or raise."""
        return min(max(2 * at.other - at.own, self.stakes.smallest), self.most(at))

    def called_pot(self, at: Situation) -> int:
        return self.stakes.pot + 2 * (at.before + at.other)

    def name(self, at: Situation, amount: int) -> str:
        verb = "all in" if amount == self.most(at) else "raise" if at.bets else "bet"
        return f"{verb} {self.stakes.chips(amount)}"

    def after_bet(self, at: Situation, amount: int) -> Situation:
        raised = at.raised or (at.bets > 0 and self.stakes.minds_raises)
        return Situation(at.street, 1 - at.mover, at.before, at.other, amount, at.bets + 1, raised=raised)

    def after_passing(self, at: Situation) -> Situation:
        """After a check or a call. It may be on a street that has no betting."""
        if not at.bets and at.mover == 0:
            return Situation(at.street, 1, at.before, raised=at.raised)
        leads = at.mover == 0 and self.stakes.leads is not None
        return Situation(at.street + 1, 0, at.before + at.other, leads=leads, raised=at.raised)

    def after(self, at: Situation, action: str, bets: Mapping[str, int]) -> Situation | None:
        """The next decision, or None if the betting is over. `bets` are those offered there."""
        then = self.after_passing(at) if action in at.passive else self.after_bet(at, bets[action])
        return then if action != "fold" and self.is_decision(then) else None

    def is_decision(self, at: Situation) -> bool:
        return at.street < self.stakes.streets and at.before < self.stakes.stack

    def put_in(self, paid: tuple[int, int]) -> tuple[float, float]:
        """Each player's part of the pot, in chips."""
        half, per_chip = self.stakes.pot / 2, self.stakes.per_chip
        return (half + paid[0]) / per_chip, (half + paid[1]) / per_chip

    def amount_of(self, size: Size, at: Situation) -> int:
        """Rounded to the chip, raised to the minimum raise and cut to the stack."""
        return self._legal(at, *self._added(size, at))

    def sizes(self, at: Situation) -> list[Size]:
        """Those that the options list for the mover, whatever the cap."""
        stakes, scope = self.stakes, self._scope(at)
        sizes = stakes.leads.on(*scope) if at.leads and stakes.leads else None
        return ((stakes.raises if at.bets else stakes.bets).on(*scope) or []) if sizes is None else sizes

    def offered(self, at: Situation, added: Set[int]) -> Offer:
        """The bets that the options give the mover, with those of the `added` amounts."""
        amounts, distortion = self._amounts(at)
        return Offer({self.name(at, amount): amount for amount in sorted(amounts | added)}, distortion)

    def _amounts(self, at: Situation) -> tuple[set[int], str | None]:
        stakes, most, pot = self.stakes, self.most(at), self.called_pot(at)
        scope = self._scope(at)
        cap = stakes.max_raises.on(*scope)
        if at.other == most or (cap is not None and at.bets > cap):
            return set(), None
        sizes = self.sizes(at)
        if stakes.as_pio and not sizes:  # Pio adds all in only beside a size
            return set(), None
        adding = stakes.add_all_in.on(*scope) or _NEVER
        amounts = {most} if adding.is_met(most - at.other, pot, stakes.stack, stakes.as_pio) else set()
        rounded: list[_Rounded] = []
        for size in sizes:
            top, bottom = self._added(size, at)
            amount = self._legal(at, top, bottom)
            if self.is_forced(at, amount):
                amount = most
            elif top / bottom >= at.other - at.own:  # otherwise it is the minimum raise that moves it
                rounded.append(_Rounded(size, top / bottom, amount - at.other))
            amounts.add(amount)
        return self._merged(at, amounts) if stakes.merge else amounts, self._distortion(rounded, pot)

    def is_forced(self, at: Situation, amount: int) -> bool:
        """Whether the option force_all_in makes it all in."""
        stakes, forcing = self.stakes, self.stakes.force_all_in.on(*self._scope(at)) or _NEVER
        left: float = self.most(at) - amount
        if stakes.sizing == "texassolver" and forcing.of_stack:  # it counts half of the first pot as put in
            left -= stakes.pot / 2
        return forcing.is_met(left, self.called_pot(at) + 2 * (amount - at.other), stakes.stack, bool(stakes.sizing))

    def _scope(self, at: Situation) -> tuple[str, int, int, bool]:
        return STREETS[at.street - self.stakes.streets], at.mover, min(at.bets, MOST_RAISES + 1), at.raised

    def _merged(self, at: Situation, amounts: set[int]) -> set[int]:
        """From the largest down, an amount goes if the last one kept is near it, as a share of the pot with it in."""
        kept: list[int] = []
        for amount in sorted(amounts, reverse=True):
            pot = self.called_pot(at) + amount - at.other
            if not kept or kept[-1] - amount >= self.stakes.merge * pot - 1e-6:
                kept.append(amount)
        return set(kept)

    def _legal(self, at: Situation, top: int, bottom: int) -> int:
        step = self.stakes.smallest
        if self.stakes.as_pio:  # it rounds the player's total for the hand, and halves go to the even number
            rounded = round((at.before + at.other + Fraction(top, bottom)) / step) * step - at.before
        else:
            rounded = at.other + _nearest_multiple(step, top, bottom)
        return min(max(rounded, self.least(at)), self.most(at))

    def _added(self, size: Size, at: Situation) -> tuple[int, int]:
        """How much a size puts in beyond the call, as a numerator and a denominator."""
        pot, faced, most = self.called_pot(at), at.other, self.most(at)
        top, bottom = size.amount.as_integer_ratio()
        if size.kind == "%":
            return top * pot, 100 * bottom
        if size.kind == "x":  # Pio multiplies what there is to call, rather than the whole bet
            return (top - bottom) * (faced - at.own if self.stakes.as_pio else faced), bottom
        if size.kind == "c":
            return top * self.stakes.per_chip, bottom
        streets = top or self.stakes.streets - at.street
        if size.kind == "a" or (streets == 1 and not size.limit):
            return most + self.stakes.smallest, 1  # all in, however it is rounded
        # A bet of the share s, once called, multiplies the pot by 1 + 2s. Earlier raises do not count as streets.
        growth = math.pow(1 + 2 * (most - faced) / pot, 1 / streets)
        if size.limit and size.limit < 100 * (growth - 1) / 2:
            return self._added(Size("%", size.limit), at)
        return (pot * (growth - 1) / 2 + 1e-9).as_integer_ratio()

    def _distortion(self, rounded: list[_Rounded], pot: int) -> str | None:
        """In words, where sizes of one kind become one, or a size moves far."""
        chips = self.stakes.chips
        for size, exact, added in rounded:
            alike = {one.exact: one.size for one in rounded if one.added == added and one.size.kind == size.kind}
            if len(alike) > 1:
                listed = ", ".join(map(str, alike.values()))
                return f"In a pot of {chips(pot)}, the sizes {listed} all become {chips(added)}"
            if abs(added - exact) > max(_FAR_OF_POT * pot * (size.kind != "c"), _FAR_OF_SIZE * exact):
                return f"In a pot of {chips(pot)}, the size {size} becomes {chips(added)}, which is {added / pot:.0%}"
        return None


def _nearest_multiple(step: int, top: int, bottom: int) -> int:
    """Of `step`, to top / bottom. Halves go up."""
    return (2 * top + bottom * step) // (2 * bottom * step) * step
