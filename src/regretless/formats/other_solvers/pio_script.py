"""The commands of a PioSolver script. They are what Pio solves, so they overrule a header that says otherwise."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from regretless.cards.ranges import Range
from regretless.formats.other_solvers.pio_edits import forced_lines
from regretless.formats.other_solvers.pio_header import Header, rake_options
from regretless.formats.other_solvers.settings import Remarks, Setting, quoted
from regretless.formats.other_solvers.turns import is_same_tree, rules_of
from regretless.games.postflop.named_lines import Edits, read_edits
from regretless.games.postflop.scopes import MOST_RAISES, PLAYERS
from regretless.games.postflop.situations import BettingRules, Situation

_OF_THE_TREE = ("set_range", "set_board", "set_pot", "set_eff_stack", "add_line", "remove_line", "clear_lines")
_HARMLESS = ("build_tree", "set_isomorphism", "is_ready", "reset_tree_info", "free_tree", "set_end_string")
_NO_SIZES = {"sizing": "pio", "bets": "none", "raises": "none"}


def first_tree(commands: list[Setting], remarks: Remarks) -> list[Setting]:
    """The commands that make it."""
    built = next((command.line for command in commands if command.key == "build_tree"), np.inf)
    rakes = [command for command in commands if command.key == "set_rake"]  # it may follow build_tree
    kept = [command for command in commands if command.key in _OF_THE_TREE and command.line < built] + rakes[:1]
    further = [command for command in commands if command.key in _OF_THE_TREE and command.line > built]
    remarks.unused(further + [rake for rake in rakes if rake.value != rakes[0].value], "only the first tree is read")
    others = [command for command in commands if command.key not in (*_OF_THE_TREE, *_HARMLESS, "set_rake")]
    remarks.unused(others, "a script is read only for its ranges, board, pot, stack, rake and added or removed lines")
    return kept


def with_commands(options: Mapping[str, Any], commands: list[Setting], remarks: Remarks) -> dict[str, Any]:
    """The header's spot, as the commands leave it."""
    given = {name: (command, value) for command in commands for name, value in _options_in(command, remarks).items()}
    changed = dict(options)
    for name, (command, value) in given.items():
        if name not in options or not _is_alike(name, options[name], value):
            changed[name] = value
            if name in options:
                remarks.add(command, f"differs from the header, and overrules it for {name}")
    return changed


def _options_in(command: Setting, remarks: Remarks) -> dict[str, Any]:
    words = [command._replace(value=word) for word in command.value.split(" ", 1 if command.key == "set_range" else 9)]
    if command.key == "set_range":
        if (
            len(words) < 2
            or (player := {"0": "oop", "1": "ip"}.get(first := words[0].value.lower(), first)) not in PLAYERS
        ):
            raise command.fault("it takes OOP or IP, and then a range")
        return {player: words[1].hands()}
    if command.key == "set_pot":
        if len(words) not in (1, 3) or any(word.number() for word in words[:-1]):
            raise command.fault(f"a postflop tree has 0 0 and then the pot, unlike {quoted(command.value)}")
        return {"pot": words[-1].chips()}
    if command.key == "set_rake":
        if len(words) != 2:
            raise command.fault("it takes a share of the pot, and then a cap in chips")
        return {"rake": 0} | rake_options(words[0], words[1], remarks)
    if command.key == "set_board":
        return {"board": command.board()}
    return {"stack": command.chips()} if command.key == "set_eff_stack" else {}


def _is_alike(name: str, one: Any, other: Any) -> bool:
    """A script's weights may have fewer digits than its header's."""
    return np.allclose(Range(one).weights, Range(other).weights, atol=1e-3) if name in PLAYERS else bool(one == other)


def scripted_betting(
    spot: dict[str, Any], betting: dict[str, Any], header: Header, commands: list[Setting], remarks: Remarks
) -> dict[str, Any]:
    """The header's `betting` if it makes the script's very lines, since sizes suit any pot. Or else those lines."""
    cleared = max((command.line for command in commands if command.key == "clear_lines"), default=0)
    listed = [command for command in commands if command.key in ("add_line", "remove_line") and command.line > cleared]
    if not any(command.key == "add_line" for command in listed):
        remarks.unused(listed, "the script adds no lines")
        return betting
    plain, sized = rules_of(spot | _NO_SIZES), rules_of(spot | betting)
    if plain is None or sized is None:
        raise listed[0].fault("it needs the file to have a pot and a stack")
    edits = Edits()
    added = [_followed(command, plain, edits) for command in listed if command.key == "add_line"]
    removed = [_followed(command, plain, edits) for command in listed if command.key == "remove_line"]
    for line in forced_lines(header, plain, edits, Remarks()):
        (edits.below.setdefault("check", Edits()) if "," in line else edits).removed.add("check")
        removed.append(line)
    own = read_edits(sized, Situation(0), betting.get("add_lines", ()), betting.get("remove_lines", ()))
    if is_same_tree(plain, edits, sized, own):
        return betting
    if betting["bets"] != "none":
        remarks.add(listed[0], "and the like make another tree than the header's sizes do, and overrule them")
    return _NO_SIZES | {"add_lines": list(filter(None, added)), "remove_lines": list(filter(None, removed))}


def _followed(command: Setting, rules: BettingRules, edits: Edits) -> str:
    """Makes the command's change to `edits`, and gives its line as ours. That is empty if there is nothing to do.

    Each number is the mover's total for the hand. So one that matches the other's is a check or a call, and one that
    falls short of it is a fold.
    """
    at: Situation | None = Situation(0)
    steps, parent, action, choices = [], edits, "", 0
    for word in command.short_list().replace(",", " ").split():
        if at is None:
            raise command.fault(f"the betting is over before {quoted(word)}")
        choices = len(at.passive) + len(edits.added)
        total = round(command._replace(value=word).number() * rules.stakes.per_chip)
        amount = min(total, rules.stakes.stack) - at.before
        if amount > at.other:
            if amount < rules.least(at) or at.bets > MOST_RAISES:
                raise command.fault(f"{quoted(word)} is below the minimum raise, or past {MOST_RAISES} raises")
            if command.key == "add_line":
                edits.added.add(amount)
            elif amount not in edits.added:
                return ""
            action, at = rules.name(at, amount), rules.after_bet(at, amount)
        elif amount in (at.own, at.other):
            action, passed = at.passive[-1 if amount == at.other else 0], rules.after_passing(at)
            at = passed if action != "fold" and rules.is_decision(passed) else None
        else:
            raise command.fault(f"{quoted(word)} is no check, call, fold or bet. Each number is a total for the hand")
        steps.append("all in" if action.startswith("all in") else action)
        parent, edits = edits, edits.below.setdefault(action, Edits())
    if steps and command.key == "remove_line":
        parent.removed.add(action)
        if len(parent.removed) == choices:
            raise command.fault("it would leave a decision with no action")
    return ", ".join(steps)
