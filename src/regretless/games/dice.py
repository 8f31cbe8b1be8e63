"""One round of bidding on hidden dice, in vector form: liar's dice, and Bluff."""

import itertools
import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from regretless.core.update_rules import UpdateRule
from regretless.engines.vector.betting import PublicNode, decision, grouped
from regretless.engines.vector.dealer import Dealer
from regretless.engines.vector.engine import VectorCfr
from regretless.engines.vector.form import VectorForm
from regretless.engines.vector.game import VectorGame
from regretless.engines.vector.streets import Groups, Street, plain_hands
from regretless.games.liars_dice import checked_dice, roll_probability
from regretless.support.arrays import Arrays, Floats
from regretless.support.bars import has_audience
from regretless.support.cache import cached
from regretless.support.checks import whole_number
from regretless.support.errors import InputError
from regretless.support.progress import ProgressBar
from regretless.support.run_loop import Job, Limits, run

_MOST_BLUFF_BIDS = 24
_LATER_ROUND_TARGET = 1e-4  # the exploitability to which the rounds with fewer dice are solved


class DiceRound(VectorGame):
    """Liar's dice. The highest face is wild."""

    advice = "Use fewer dice or sides"

    def __init__(self, dice: object, sides: object) -> None:
        self.dice, self.sides = checked_dice(dice, sides)
        super().__init__(self.dice, self.sides)
        self.faces = range(1, self.sides + 1)
        self.bids = sorted(itertools.product(range(1, sum(self.dice) + 1), self.faces), key=self.rank)
        self.most_moves = max(len(self.bids), math.comb(max(self.dice) + self.sides - 1, max(self.dice)))

    def rank(self, bid: tuple[int, int]) -> tuple[int, int]:
        return bid

    def bidder_wins(self, bidder: int, surplus: int) -> float:
        """`surplus` is how many more dice match than were bid."""
        return 1 if surplus >= 0 else -1

    @cached_property
    def rolls(self) -> list[list[tuple[int, ...]]]:
        return [list(itertools.combinations_with_replacement(self.faces, count)) for count in self.dice]

    @cached_property
    def root(self) -> PublicNode:
        @cache
        def facing(last: int, mover: int) -> PublicNode:
            higher = enumerate(self.bids[last + 1 :], last + 1)
            children = {f"{quantity}x{face}": facing(bid, 1 - mover) for bid, (quantity, face) in higher}
            return decision(0, mover, children | ({"call": grouped(2 * last + 1 - mover)} if last >= 0 else {}))

        return facing(-1, 0)

    @cached_property
    def streets(self) -> list[Street]:
        return [Street.of([(plain_hands(len(self.rolls[0])), plain_hands(len(self.rolls[1])))])]

    @cached_property
    def priors(self) -> tuple[Floats, Floats]:
        first, second = (np.array([roll_probability(roll, self.sides) for roll in rolls]) for rolls in self.rolls)
        return first, second

    @cached_property
    def groups(self) -> Groups:
        """A rule for each bid and bidder, and a group for each number of the opponent's dice that match."""
        members, pays = [], []
        for player in (0, 1):
            counts = np.arange(self.dice[1 - player] + 1)[:, None]
            rules = [(*bid, bidder) for bid in self.bids for bidder in (0, 1)]
            members.append(np.array([self._matches(1 - player, face) == counts for _, face, _ in rules], np.float64))
            wins = np.vectorize(self.bidder_wins, [np.float64])
            pays.append(
                np.array(
                    [
                        wins(bidder, self._matches(player, face) + counts - quantity) * (1 if bidder == player else -1)
                        for quantity, face, bidder in rules
                    ]
                )
            )
        return Groups((members[0], members[1]), (pays[0], pays[1]))

    def _matches(self, player: int, face: int) -> Floats:
        rolls = np.array(self.rolls[player])
        return np.asarray(((rolls == face) | (rolls == self.sides)).sum(axis=1))

    @cached_property
    def dealer(self) -> Dealer:
        weights = np.zeros((2, max(map(len, self.rolls))))
        for row, prior in zip(weights, self.priors, strict=True):
            row[: len(prior)] = prior
        return Dealer(self.flat, np.zeros(weights.shape, np.uint64), weights, 0, [])

    def hand_names(self, street: int, player: int) -> Sequence[str]:
        return [",".join(map(str, roll)) for roll in self.rolls[player]]


class Bluff(DiceRound):
    """A round that leaves both players dice pays the value of the smaller game that follows."""

    def __init__(self, dice: object, sides: object) -> None:
        super().__init__(dice, whole_number("sides", sides, 2, _MOST_BLUFF_BIDS))
        if len(self.bids) > _MOST_BLUFF_BIDS:
            raise InputError(f"In bluff, all dice times sides may be at most {_MOST_BLUFF_BIDS}, not {len(self.bids)}.")

    def rank(self, bid: tuple[int, int]) -> tuple[int, int]:
        quantity, face = bid
        return (2 * quantity, 0) if face == self.sides else bid

    def bidder_wins(self, bidder: int, surplus: int) -> float:
        winner = bidder if surplus >= 0 else 1 - bidder
        left = self.dice[1 - winner] - max(abs(surplus), 1)
        won = opening_value((self.dice[winner], left), self.sides) if left > 0 else 1
        return won if winner == bidder else -won


class _LaterRound(Job):
    """Its value is a payoff in saved games, so how it is solved must never change."""

    def __init__(self, game: Bluff) -> None:
        self._engine = VectorCfr(game, UpdateRule(alpha=1.5, beta=0.0, gamma=2.0), 32, 1)
        self._form = VectorForm(game)
        self._exploitability = math.inf

    @property
    def done(self) -> int:
        return self._engine.iterations

    def advance(self, most: int, seconds_left: float) -> None:
        self._engine.advance(16)
        evaluation = self._form.evaluate(self._engine.strategy())
        self.value = evaluation.value[0]
        self._exploitability = evaluation.exploitability or 0

    def finished(self) -> bool:
        return self._exploitability <= _LATER_ROUND_TARGET


@cache
def opening_value(dice: tuple[int, int], sides: int) -> float:
    """What a game of Bluff is worth to the player who opens it."""

    def solve() -> Arrays:
        later = _LaterRound(Bluff(dice, sides))
        with ProgressBar(f"Solving the later round with dice {dice}", Limits(), has_audience()) as bar:
            run(later, Limits(), [bar])
        return {"value": np.array(later.value)}

    return float(cached(f"bluff-1-{dice[0]}-{dice[1]}-{sides}", {"value": ((), np.float64)}, solve)["value"])
