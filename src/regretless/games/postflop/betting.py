"""The betting tree of a spot."""

from functools import cached_property

from regretless.engines.vector.betting import PublicNode, deal, decision, fold, showdown
from regretless.games.postflop.named_lines import Edits
from regretless.games.postflop.scopes import MOST_RAISES
from regretless.games.postflop.situations import BettingRules, Situation
from regretless.support.errors import TooLargeError

MOST_SITUATIONS = 20_000
_MOST_SIZES = 40


class Betting:
    """A payoff is the player's share of the final pot, net of what they put in after `start`."""

    def __init__(self, rules: BettingRules, start: Situation, edits: Edits) -> None:
        self._rules, self._stakes = rules, rules.stakes
        self._sunk = start.paid
        self._made: dict[tuple[Situation, Edits | None], PublicNode] = {}  # so only lines with no edits share nodes
        self.distortion: str | None = None  # the first place where rounding makes a size into quite another
        self.root = self._turn(start, edits)

    @cached_property
    def outline(self) -> list[object]:
        """It is equal for equal trees, however their options are written, and whichever nodes they share."""
        shapes: dict[object, int] = {}
        numbers: dict[PublicNode, int] = {}

        def number(node: PublicNode) -> int:
            if node not in numbers:
                below = tuple((action, number(child)) for action, child in node.children.items())
                shape = node.street, node.mover, node.put_in, node.payoffs, node.stake, below
                numbers[node] = shapes.setdefault(shape, len(shapes))
            return numbers[node]

        number(self.root)
        return [self._stakes.streets, *shapes]

    def _turn(self, at: Situation, edits: Edits | None) -> PublicNode:
        if (at, edits) not in self._made:
            if len(self._made) > MOST_SITUATIONS:
                raise TooLargeError(
                    f"The betting has more than {MOST_SITUATIONS:,} different situations, and would not fit in "
                    "memory. Use fewer sizes, or set max_raises."
                )
            self._made[at, edits] = self._decision(at, edits or Edits())
        return self._made[at, edits]

    def _decision(self, at: Situation, edits: Edits) -> PublicNode:
        rules, children = self._rules, {}
        for action in at.passive:
            if action not in edits.removed:
                below = edits.below.get(action)
                children[action] = self._fold(at) if action == "fold" else self._passed(at, below)
        offer = rules.offered(at, edits.added)
        self.distortion = self.distortion or offer.distortion
        bets = {action: amount for action, amount in offer.bets.items() if action not in edits.removed}
        if bets and (at.bets > MOST_RAISES or len(bets) > _MOST_SIZES):
            raise TooLargeError(
                f"A street may have at most {MOST_RAISES} raises, and a decision {_MOST_SIZES} sizes. Use fewer or "
                "larger sizes, or set max_raises."
            )
        for action, amount in bets.items():
            children[action] = self._turn(rules.after_bet(at, amount), edits.below.get(action))
        return self._with_pot(decision(at.street, at.mover, children), at.paid)

    def _passed(self, at: Situation, edits: Edits | None) -> PublicNode:
        then = self._rules.after_passing(at)
        return self._turn(then, edits) if then.street == at.street else self._opening(then, edits)

    def _opening(self, at: Situation, edits: Edits | None) -> PublicNode:
        """The deal that opens the street of `at`, or after the river, the showdown."""
        if at.street == self._stakes.streets:
            half = self._raked(at.before) / 2
            node = showdown(at.street - 1, half, (half - self._cost(at.before, 0), half - self._cost(at.before, 1)))
        elif self._rules.is_decision(at):
            node = deal(self._turn(at, edits))
        else:
            node = deal(self._opening(at._replace(street=at.street + 1), None))
        return self._with_pot(node, at.paid)

    def _fold(self, at: Situation) -> PublicNode:
        each = at.before + at.own  # the rest of the bet is returned
        first, second = ((0 if seat == at.mover else self._raked(each)) - self._cost(each, seat) for seat in (0, 1))
        return self._with_pot(fold(at.street, (first, second)), (each, each))

    def _with_pot(self, node: PublicNode, paid: tuple[int, int]) -> PublicNode:
        node.put_in = self._rules.put_in(paid)
        return node

    def _cost(self, each: int, player: int) -> float:
        """The chips that the player has put in since the root, once both have put in `each`."""
        return (each - self._sunk[player]) / self._stakes.per_chip

    def _raked(self, each: int) -> float:
        """The pot in chips that is paid out, once both have put in `each`."""
        pot = (self._stakes.pot + 2 * each) / self._stakes.per_chip
        return pot - min(pot * self._stakes.rake, self._stakes.rake_cap)
