"""The lines that a PioSolver tree adds, removes or forces by name, as in `Check, Bet 75, Raise 2e`."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from regretless.formats.other_solvers.pio_header import Header, size_list
from regretless.formats.other_solvers.settings import Remarks, Setting, quoted
from regretless.formats.other_solvers.turns import actions_at, bets_at
from regretless.games.postflop.lines import read_move
from regretless.games.postflop.named_lines import BETTING_VERBS, Edits, read_edits
from regretless.games.postflop.situations import BettingRules, Situation
from regretless.games.postflop.sizes import Size, Sizes

_BETWEEN_LINES = re.compile(r"\\+[0n]|[;|]")
_MOST_LINES = 2000  # once each bare Bet or Raise is spelled out
_LINE_KEYS = ("ExtraLines", "ExtraLines_2", "RemovedLines", "RemovedLines_2")


class _Reached(NamedTuple):
    """The end of a line, so far."""

    steps: tuple[str, ...]  # as our options take them
    at: Situation | None
    edits: Edits


def edit_options(header: Header, rules: BettingRules | None, remarks: Remarks) -> dict[str, list[str]]:
    """`add_lines` and `remove_lines`."""
    lines: dict[str, list[str]] = {"add_lines": [], "remove_lines": []}
    edits = Edits()
    for setting in filter(None, map(header.get, _LINE_KEYS)):
        for count, line in enumerate(filter(str.strip, _BETWEEN_LINES.split(setting.value)), 1):
            if rules is None:
                raise setting.fault("its lines need the file to have Pot and EffectiveStacks")
            adds = setting.key.startswith("extra")
            found = _spelled_out(setting._replace(value=line.strip()), rules, edits, adds, remarks)
            lines["add_lines" if adds else "remove_lines"] += found
            if max(count, sum(map(len, lines.values()))) > _MOST_LINES:
                raise setting.fault(f"a tree may add and remove at most {_MOST_LINES:,} lines by name")
        if rules:
            with setting.blamed():
                read_edits(rules, Situation(0), *lines.values())
    lines["remove_lines"] += forced_lines(header, rules, edits, remarks)
    return {name: listed for name, listed in lines.items() if listed}


def forced_lines(header: Header, rules: BettingRules | None, edits: Edits, remarks: Remarks) -> list[str]:
    """A forced bet is a check removed, at the player's first turn."""
    removed = []
    for key, at, line in ("ForceOOPBet", Situation(0), "check"), ("ForceIPBet", Situation(0, 1), "check, check"):
        if setting := header.switch(key):
            here = edits.below.get("check", Edits()) if at.mover else edits
            if rules is None or bets_at(rules, at, here):
                removed.append(line)
            else:
                remarks.unused([setting], "that player has no bet on the first street")
            if at.mover and rules and bets_at(rules, Situation(0), edits):
                remarks.add(setting, "is read as no check behind. To make oop check too, remove its bets")
    return removed


def _spelled_out(line: Setting, rules: BettingRules, edits: Edits, adds: bool, remarks: Remarks) -> list[str]:
    """Our lines for one of Pio's. A bare Bet or Raise stands for each that the tree has there."""
    ends = [_Reached((), Situation(0), edits)]
    for step in filter(None, (part.strip().lower() for part in line.short_list().split(","))):
        verb, _, size = re.sub(r"^all[ -]?in\b.*", "allin a", step).partition(" ")
        if (verb := read_move(verb).verb) not in ("check", "call", "fold", *BETTING_VERBS):
            raise line.fault(f"in {quoted(line.value)}, {quoted(step)} is not Check, Call, Fold, Bet or Raise")
        ends = [then for end in ends for then in _after(end, verb, line._replace(value=size), rules, adds)]
        if len(ends) > _MOST_LINES:
            raise line.fault(f"{quoted(line.value)} stands for more than {_MOST_LINES:,} lines")
    if not ends:
        remarks.add(line, f"has {quoted(line.value)}, which is left out, since the tree has no such line")
    elif not line.key.endswith("_2") and re.search(r"\d\s*(?:,|$)", line.value):
        remarks.add(line, f"has {quoted(line.value)}, whose amounts are read as chips on their street")
    return [", ".join(end.steps) for end in ends if end.steps]


def _after(end: _Reached, verb: str, size: Setting, rules: BettingRules, adds: bool) -> Iterator[_Reached]:
    if (at := end.at) is None:
        return
    if verb in ("raise" if at.bets else "bet", "all in"):
        steps = _bet_steps(size, rules, at, end.edits, adds)
    else:
        steps = {action: action for action in at.passive if action == verb}
    actions = actions_at(rules, at, end.edits)
    for action, step in steps.items():
        yield _Reached((*end.steps, step), actions[action], end.edits.below.setdefault(action, Edits()))


def _bet_steps(named: Setting, rules: BettingRules, at: Situation, edits: Edits, adds: bool) -> dict[str, str]:
    """The actions that a size names, each with how our line says it: as a size if it can, so that it suits any pot."""
    present, size = list(bets_at(rules, at, edits).values()), _size(named, rules, at)
    if size is None:
        amounts = present
    elif at.other == rules.most(at):
        amounts = []
    else:
        amount = rules.amount_of(size, at)
        if amount not in present and size in rules.sizes(at):  # it was merged into a larger one, or made all in
            amount = next((larger for larger in present if larger > amount), amount)
        edits.added.update([amount] * adds)
        amounts = [amount] * (adds or amount in present)
    sizes = [one for one in (size, *rules.sizes(at)) if one and one.kind in "%x"]
    return {rules.name(at, amount): _step(rules, at, amount, sizes) for amount in amounts}


def _size(named: Setting, rules: BettingRules, at: Situation) -> Size | None:
    """Version 1 names a bet by its chips. Later ones, whose keys end in _2, name it by its size."""
    if not named.value:
        return None
    if not named.key.endswith("_2") and re.fullmatch(r"\d{1,9}", named.value):
        return Size("c", int(named.value) - Fraction(at.other, rules.stakes.per_chip))
    text = size_list(named, is_raise=at.bets > 0)
    if len(sizes := Sizes("raises", text, as_pio=True).on("flop", 0) or []) != 1:
        raise named.fault(f"{quoted(named.value)} is not one size")
    return sizes[0]


def _step(rules: BettingRules, at: Situation, amount: int, sizes: list[Size]) -> str:
    if amount == rules.most(at):
        return "all in"
    exact = [size for size in sizes if rules.amount_of(size, at) == amount > rules.least(at)]
    return f"{'raise' if at.bets else 'bet'} {exact[0]}" if exact else f"{rules.name(at, amount)} chips"
