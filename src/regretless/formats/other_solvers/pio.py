"""A PioSolver tree: the `#Key#Value` text that PioViewer saves and copies, the commands of a script, or both."""

import re
from typing import Any

from regretless.formats.other_solvers.pio_edits import edit_options
from regretless.formats.other_solvers.pio_header import KNOWN_KEYS, Header, betting_options, spot_options
from regretless.formats.other_solvers.pio_script import first_tree, scripted_betting, with_commands
from regretless.formats.other_solvers.settings import (
    Remarks,
    Setting,
    command_in,
    numbered_lines,
    quoted,
    unquoted,
    without_remark,
)
from regretless.formats.other_solvers.turns import rules_of
from regretless.support.errors import FormatError

SIGN = re.compile(
    r"^[^\w\n]{0,40}(?:(?<=#)(?:Type|TreeBuilding|Range[01]|EffectiveStacks|\w{4,5}Config(?:IP)?\.\w{1,20}) ?#"
    r"|(?<=#)PreflopConfiguration|set_eff_stack\s|set_range\s+O?[OI]P\s|add_line\s+\d)",
    re.IGNORECASE | re.MULTILINE,
)
_SETTING = re.compile(r"(?:add_info_line )?# ?([a-z][\w.]{0,80}) ?#(.*)", re.IGNORECASE)
_WITHOUT_ITS_MARK = re.compile(r"#([a-z][\w.]{0,80})\W+\w.*", re.IGNORECASE)
_ONE_WORD_COMMANDS = ("go", "stop", "exit", "echo", "repeat", "label", "bench", "stdoutredi", "stdoutback")


def read_options(source: str, remarks: Remarks) -> dict[str, Any]:
    settings, commands = _parts(source, remarks)
    header, commands = Header(settings), first_tree(commands, remarks)
    spot = with_commands(spot_options(header, remarks), commands, remarks)
    betting = betting_options(header, remarks)
    betting |= edit_options(header, rules_of(spot | betting), remarks)
    return spot | scripted_betting(spot, betting, header, commands, remarks)


def _parts(source: str, remarks: Remarks) -> tuple[list[Setting], list[Setting]]:
    """The header's settings, and the commands. Any other line that starts with # is a comment."""
    settings: list[Setting] = []
    commands: list[Setting] = []
    for number, line in numbered_lines(source):
        if line.lower().startswith(("#preflopconfiguration", "add_preflop_line")):
            raise FormatError(f"line {number} belongs to a preflop tree, and only postflop ones are read")
        if found := _SETTING.fullmatch(line):
            settings.append(Setting(number, found[1], unquoted(without_remark(found[2]).rstrip("#"))))
        elif (found := _WITHOUT_ITS_MARK.fullmatch(line)) and found[1].lower() in KNOWN_KEYS:
            raise FormatError(f"line {number}, {quoted(line)}, lacks the # between its key and its value")
        elif (command := command_in(number, line)) and ("_" in command.key or command.key in _ONE_WORD_COMMANDS):
            commands.append(command)
        elif without_remark(line) and (settings or commands or "#" in without_remark(line)):
            raise FormatError(
                f"line {number}, {quoted(line)}, is neither #Key#Value nor a command. Each keeps to one line, however "
                "long"
            )
        elif without_remark(line):
            remarks.unused([Setting(number, quoted(line), "")], "it comes before the settings, and is not one")
    return settings, commands
