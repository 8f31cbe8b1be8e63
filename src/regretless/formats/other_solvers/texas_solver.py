"""A TexasSolver command file, as its console program runs it or its window exports it."""

import math
import re
from typing import Any

from regretless.formats.other_solvers.settings import (
    Remarks,
    Setting,
    command_in,
    numbered_lines,
    quoted,
    scoped,
    without_remark,
)
from regretless.formats.other_solvers.turns import rules_of, situations
from regretless.games.postflop.scopes import MOST_RAISES, PLAYERS, STREETS
from regretless.support.errors import FormatError

SIGN = re.compile(r"^[^\w\n]{0,40}(?:set_(?:effective_stack|range_o?[oi]p)|set_bet_sizes\W+o?[oi]p\s*,)", re.I | re.M)
_USUAL_THRESHOLD, _USUAL_BETS = 0.67, 4  # the second counts a street's bet and its raises
_KINDS = ("bet", "raise", "donk", "allin")
_OF_THE_TREE = ("set_pot", "set_effective_stack", "set_bet_sizes", "set_allin_threshold", "set_raise_limit")
_OF_THE_CARDS = ("set_board", "set_range_oop", "set_range_ip")
_FLAGS = {"set_accuracy": "--target-pct", "set_max_iteration": "--iterations", "set_thread_num": "--threads"}
_OF_THE_RUN = (*_FLAGS, "set_print_interval", "set_dump_rounds", "dump_result")
_HARMLESS = ("build_tree", "start_solve", "set_use_isomorphism")  # suits are folded together only where nothing is lost
_COMMANDS = (*_OF_THE_TREE, *_OF_THE_CARDS, *_OF_THE_RUN, *_HARMLESS)
_Place = tuple[str, str, str]  # a player, a street and one of the kinds


def read_options(source: str, remarks: Remarks) -> dict[str, Any]:
    commands = _first_spot(_commands(source, remarks), remarks)
    last = {command.key: command for command in commands if command.value}
    readers = {
        "board": ("set_board", Setting.board),
        "oop": ("set_range_oop", Setting.hands),
        "ip": ("set_range_ip", Setting.hands),
        "pot": ("set_pot", Setting.chips),
        "stack": ("set_effective_stack", Setting.chips),
    }
    options: dict[str, Any] = {name: read(last[key]) for name, (key, read) in readers.items() if key in last}
    lists = dict(_size_list(command) for command in commands if command.key == "set_bet_sizes")
    options |= _size_options(lists, remarks)
    bets = last["set_raise_limit"].whole_number() if "set_raise_limit" in last else _USUAL_BETS
    options["max_raises"] = min(max(bets - 1, 0), MOST_RAISES)
    options |= {"sizing": "texassolver", "force_all_in": _forcing(last.get("set_allin_threshold"), remarks)}
    if options.get("stack", 1) >= 1:
        options["chip"] = 1
    _remark_on_small_raises(options, lists, remarks)
    flags = " ".join(f"{flag} {last[key].number():g}" for key, flag in _FLAGS.items() if key in last)
    advice = f". For the same limits, give {flags} or their keywords" * bool(flags)
    remarks.unused([last[key] for key in _OF_THE_RUN if key in last], f"a spot's file does not steer the run{advice}")
    return options


def _commands(source: str, remarks: Remarks) -> list[Setting]:
    commands: list[Setting] = []
    for number, line in numbered_lines(source):
        command = command_in(number, line)
        if command and command.key in _COMMANDS:
            commands.append(command)
        elif command and "_" in command.key:
            remarks.unknown(command, _COMMANDS)
        elif commands and without_remark(line):
            raise FormatError(f"line {number}, {quoted(line)}, is no command. Each keeps to one line, however long")
        elif without_remark(line):
            remarks.unused([Setting(number, quoted(line), "")], "it comes before the commands, and is not one")
    return commands


def _first_spot(commands: list[Setting], remarks: Remarks) -> list[Setting]:
    """The commands that bear on the first solve."""
    keys = [command.key for command in commands]
    solve = keys.index("start_solve") if "start_solve" in keys else len(keys)
    build = max((place for place in range(solve) if keys[place] == "build_tree"), default=solve)
    late = {command for command in commands[build:solve] if command.key in _OF_THE_TREE}
    remarks.unused(late, "build_tree has made the tree by then")
    further = {command for command in commands[solve:] if command.key in (*_OF_THE_TREE, *_OF_THE_CARDS)}
    remarks.unused(further, "only the spot of the first start_solve is read")
    return [command for command in commands if command not in late and command not in further]


def _size_list(command: Setting) -> tuple[_Place, Setting]:
    """Where a list applies, and the command with only its sizes, which spaces part."""
    player, street, kind, *sizes = [*re.findall(r"[^\s,;]+", command.short_list().lower()), "", "", ""]
    if player not in PLAYERS or street not in STREETS or kind not in _KINDS:
        raise command.fault(
            f"{quoted(command.value)} does not begin with oop or ip, a street, and bet, raise, donk or allin, as in "
            "oop,flop,bet,50"
        )
    return (player, street, kind), command._replace(value=" ".join(sizes).replace(" %", "%").strip())


def _size_options(lists: dict[_Place, Setting], remarks: Remarks) -> dict[str, str]:
    sizes: dict[str, dict[str, object]] = {"bet": {}, "raise": {}, "donk": {}}
    for street in STREETS:
        for player in PLAYERS:
            all_in = ["a"] * ((player, street, "allin") in lists)  # even where there is no other size
            for kind, by_scope in sizes.items():
                command = lists.get((player, street, kind))
                if kind == "donk" and (player == "ip" or street == "flop"):
                    reason = "a donk is oop's bet on the turn or the river, after calling"
                    remarks.unused([command] if command and command.value else [], reason)
                elif listed := (_percentages(command, remarks) if command else []) + all_in:
                    by_scope[f"{player} {street}"] = ", ".join(listed)
    return {"bets": scoped(sizes["bet"]), "raises": scoped(sizes["raise"]), "leads": scoped(sizes["donk"])}


def _percentages(command: Setting, remarks: Remarks) -> list[str]:
    found = []
    for text in command.value.split():
        percent = command._replace(value=text.removesuffix("x")).number(0, 10**6, in_percent=True)
        if text.endswith("x"):
            percent *= 100
            remarks.add(command, f"has {text}, which TexasSolver's window reads as {percent:g}% of the pot, as here")
        elif 0 < percent < 5 and "%" not in text:
            remarks.add(command, f"has {text}, which is only {percent:g}% of the pot, in TexasSolver as here")
        found += [f"{percent:.6f}".rstrip("0").rstrip(".") + "%"] * (percent >= 1e-6)
    return found


def _forcing(command: Setting | None, remarks: Remarks) -> str:
    threshold = command.number(0, 1000) if command else _USUAL_THRESHOLD
    if command and threshold > 1:
        remarks.add(command, "is above 1, the whole stack, so no size is made all in")
        return "none"
    return f"{100 - 100 * threshold:.10g}% of stack"


def _remark_on_small_raises(options: dict[str, Any], lists: dict[_Place, Setting], remarks: Remarks) -> None:
    """TexasSolver's console program keeps a raise below the minimum. No game here has one."""
    if (rules := rules_of(options)) is None:
        return
    small = set()
    for at in situations(rules):
        if not 0 < at.bets <= options["max_raises"]:
            continue
        shares = [float(size.amount) / 100 for size in rules.sizes(at) if size.kind == "%"]
        chip = rules.stakes.smallest
        least = at.other + chip * math.floor(min(shares, default=1) * rules.called_pot(at) / chip + 0.5)
        if least < rules.least(at) and not rules.is_forced(at, least):
            small.add(lists[PLAYERS[at.mover], STREETS[at.street - rules.stakes.streets], "raise"])
    for command in sorted(small):
        remarks.add(command, "has a size that is in places below the minimum raise, and becomes that minimum there")
