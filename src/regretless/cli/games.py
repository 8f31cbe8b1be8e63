import textwrap
from itertools import zip_longest

from regretless.cli.arguments import Json, print_json
from regretless.games.registry import GAMES, spell
from regretless.support.grids import columns
from regretless.training.algorithms import ALGORITHMS

_WIDTH = 62


def command(json: Json = False) -> None:
    """List the built-in games and the algorithms, with their options."""
    sections = {
        "games": [{"name": name, "options": one.options, "summary": one.summary} for name, one in GAMES.items()],
        "algorithms": [
            {"name": name, "options": one.options, "summary": one.summary} for name, one in ALGORITHMS.items()
        ],
    }
    if json:
        print_json(sections)
        return
    rows = []
    for title, entries in (("Games", GAMES), ("Algorithms", ALGORITHMS)):
        rows += [["", ""], [title, ""]]
        for name, entry in entries.items():
            lines = textwrap.wrap(spell(name, entry.options), _WIDTH, initial_indent="  ", subsequent_indent="      ")
            rows += map(list, zip_longest(lines, [entry.summary], fillvalue=""))
    print(columns(rows[1:], "<<"))
