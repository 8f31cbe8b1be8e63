"""Lines that shape the tree: the one that leads up to the spot, and those that are added or removed.

They name no cards, and their bets need not be among the sizes, so they are read against the rules and not the tree.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from regretless.cards.deck import parse_cards
from regretless.engines.vector.betting import PublicNode, decision, fold
from regretless.games.holdem.real_cards import cards_text
from regretless.games.postflop.lines import action_named, actions_meant, amount_in, read_move, steps_of
from regretless.games.postflop.scopes import MOST_RAISES, STREETS
from regretless.games.postflop.situations import BettingRules, Situation
from regretless.games.postflop.sizes import Size
from regretless.support.errors import InputError, KindError

BETTING_VERBS = ("bet", "raise", "all in")
_MOST_LINES = 10_000
_BETWEEN_LINES = re.compile(r"[\n|]")


@dataclass(eq=False)
class Edits:
    """What is added and removed at one decision, and at those below it."""

    added: set[int] = field(default_factory=set)  # amounts
    removed: set[str] = field(default_factory=set)  # actions
    below: dict[str, "Edits"] = field(default_factory=dict)  # by action


def plain_line(name: str, line: object) -> str:
    if not isinstance(line, str | list | tuple | None) or not all(isinstance(step, str) for step in line or ""):
        raise KindError(f"{name} takes a line such as 'check, bet 40', not {line!r}.")
    return ", ".join(steps_of(line or ""))


def plain_lines(name: str, lines: object) -> tuple[str, ...]:
    """From a list of lines, or from text with a line on each row, or with | between them."""
    listed = lines if isinstance(lines, list | tuple) else [lines]
    split = [one for item in listed for one in (_BETWEEN_LINES.split(item) if isinstance(item, str) else [item])]
    if len(split) > _MOST_LINES:
        raise InputError(f"{name} may have at most {_MOST_LINES:,} lines.")
    plain = [plain_line(name, line) for line in split if not isinstance(line, str) or line.strip()]
    if lines is not None and "" in plain:
        raise InputError(f"A line in {name} needs an action, as in 'check, bet 40'.")
    return tuple(filter(None, plain))


class Walk:
    """Follows one line through the betting. `source` is how errors name it."""

    def __init__(self, rules: BettingRules, start: Situation, edits: Edits, source: str) -> None:
        self._rules, self._source = rules, source
        self.at: Situation | None = start  # None once the betting is over
        self.edits = edits  # at the decision reached
        self.actions: list[str] = []  # as the tree names them

    def take_any(self, step: str) -> None:
        """Any legal action. A bet that the tree lacks is added to it."""
        at = self._decision(step)
        move, bets = read_move(step), self._bets(at)
        if move.verb not in BETTING_VERBS or not (move.amount or move.verb == "all in"):
            return self.take_listed(step)
        amount = self._amount(at, step)
        if move.unit == "%" and amount not in bets.values():
            amount = next((bets[action] for action in self._meant(at, step)), amount)  # it was rounded another way
        self.edits.added.add(amount)
        self._go(at, self._rules.name(at, amount))

    def take_listed(self, step: str) -> None:
        """An action that the tree has, even if it is to be removed."""
        at = self._decision(step)
        if step not in (*at.passive, *self._bets(at)):
            if read_move(step).unit == "x":
                step = self._rules.name(at, self._amount(at, step))
            step = action_named(self._sketch(at), step, self._where, self._chip)
        self._go(at, step)

    def choices(self) -> list[str]:
        """The actions at the decision reached, with those that are to be removed."""
        return [*self.at.passive, *self._bets(self.at)] if self.at else []

    @property
    def _where(self) -> str:
        place = f"after '{', '.join(self.actions)}'" if self.actions else "at the start"
        return f"In {self._source}, {place}"

    @property
    def _chip(self) -> float:
        return self._rules.stakes.smallest / self._rules.stakes.per_chip

    def _decision(self, step: str) -> Situation:
        if _is_cards(step):
            raise InputError(f"In {self._source}, {step!r} is a card. Name only the actions, on one street or several.")
        if self.at is None:
            raise InputError(f"{self._where}, the betting is over, so {step!r} cannot follow.")
        return self.at

    def _bets(self, at: Situation) -> dict[str, int]:
        return self._rules.offered(at, self.edits.added).bets

    def _sketch(self, at: Situation) -> PublicNode:
        """The decision with nothing below it but pots, which is enough to tell its actions by their names."""
        pots = dict.fromkeys(at.passive, at.paid)
        pots |= {action: self._rules.after_bet(at, amount).paid for action, amount in self._bets(at).items()}
        node = decision(0, at.mover, {action: fold(0, (0, 0)) for action in pots})
        node.put_in = self._rules.put_in(at.paid)
        for action, paid in pots.items():
            node.children[action].put_in = self._rules.put_in(paid)
        return node

    def _meant(self, at: Situation, step: str) -> list[str]:
        return actions_meant(self._sketch(at), step, self._where, self._chip)

    def _amount(self, at: Situation, step: str) -> int:
        """Chips are taken as they are, and must be legal. A percentage or a multiple is rounded like any size."""
        rules, move = self._rules, read_move(step)
        least, most, chips = rules.least(at), rules.most(at), rules.stakes.chips
        cannot = f"{self._where}, {step!r} cannot be"
        if at.other == most:
            raise InputError(f"{cannot}: the other player is all in.")
        if move.verb == ("bet" if at.bets else "raise"):
            raise InputError(f"{cannot}: {'after a bet comes a raise' if at.bets else 'no one has bet'}.")
        if at.bets > MOST_RAISES:
            raise InputError(f"{cannot}: a street may have at most {MOST_RAISES} raises.")
        if not move.amount:
            return most
        number = amount_in(step, self._where)
        if not 0 < number < 1e12 or (move.unit == "x" and (not at.bets or number <= 1)):
            raise InputError(f"{cannot}: an amount is above 0 and within the stack, and a raise's multiple above 1.")
        exact = Fraction(str(number))
        is_size = move.unit in ("%", "x")
        amount = rules.amount_of(Size(move.unit, exact), at) if is_size else exact * rules.stakes.per_chip
        if amount != int(amount):
            remedy = "Set a smaller chip, such as 0.01" if rules.stakes.per_chip == 1 else "Give at most two decimals"
            raise InputError(f"{cannot}: it is finer than the smallest chip. {remedy}.")
        if amount > most or (move.verb == "all in" and amount != most):
            raise InputError(f"{cannot}: all in is {chips(most)}.")
        if amount < least:
            raise InputError(f"{cannot}: the least is {chips(least)}. An amount is in chips, unless it ends in %.")
        return int(amount)

    def _go(self, at: Situation, action: str) -> None:
        self.at = self._rules.after(at, action, self._bets(at))
        self.edits = self.edits.below.setdefault(action, Edits())
        self.actions.append(action)


def _is_cards(step: str) -> bool:
    try:
        return bool(parse_cards(step))
    except ValueError:
        return False


def _street_ends(steps: Sequence[str]) -> list[int]:
    """The places of the steps that finish a street."""
    ends, checked = [], False
    for place, step in enumerate(steps):
        verb = read_move(step).verb
        finishes = verb == "call" or (verb == "check" and checked)
        ends += [place] * finishes
        checked = verb == "check" and not finishes
    return ends


def with_cards(after: str, board: Sequence[int]) -> str:
    """The option `after` as a line is read: with the board's card after each street that it finishes."""
    steps = [step for step in steps_of(after) if not _is_cards(step)]
    for place, card in zip(reversed(_street_ends(steps)), reversed(board), strict=False):
        steps.insert(place + 1, cards_text([card]))
    return ", ".join(steps)


def walk_after(rules: BettingRules, line: str) -> Walk:
    """Along the option `after`. It ends on the board's street, so it begins as many before that as it finishes."""
    steps = steps_of(line)
    finished = len(_street_ends(steps))
    earlier = len(STREETS) - rules.stakes.streets
    walk = Walk(rules, Situation(-min(finished, earlier)), Edits(), f"after={line!r}")
    for step in steps:
        walk.take_any(step)
    if walk.at is None:
        raise InputError(f"after={line!r} ends the betting, so there is nothing to solve.")
    if finished > earlier:
        raise InputError(f"after={line!r} goes past the {STREETS[earlier]}. Add the next card to the board.")
    return walk


def situation_after(rules: BettingRules, line: str) -> Situation:
    at = walk_after(rules, line).at
    assert at is not None
    return at


def read_edits(rules: BettingRules, start: Situation, added: Sequence[str], removed: Sequence[str]) -> Edits:
    """Lines are added first, with any bet along them that the tree lacks. Then each removed line's end goes."""
    root = Edits()
    for line in added:
        walk = Walk(rules, start, root, f"the added line {line!r}")
        for step in steps_of(line):
            walk.take_any(step)
    emptied = []
    for line in removed:
        walk = Walk(rules, start, root, f"the removed line {line!r}")
        *steps, last = steps_of(line)
        for step in steps:
            walk.take_listed(step)
        parent, choices = walk.edits, walk.choices()
        walk.take_listed(last)
        parent.removed.add(walk.actions[-1])
        if parent.removed.issuperset(choices):
            emptied.append((line, walk.actions[:-1]))
    for line, actions in emptied:
        if not any(action in edits.removed for action, edits in zip(actions, _along(root, actions), strict=False)):
            remedy = f"Remove '{', '.join(actions)}' itself, or keep one" if actions else "Keep one"
            raise InputError(f"Removing {line!r} would leave its decision with no action. {remedy}.")
    return root


def _along(edits: Edits, actions: Sequence[str]) -> Iterator[Edits]:
    for action in actions:
        yield edits
        edits = edits.below[action]
