"""What `regretless postflop --dry-run` prints."""

import shutil
from itertools import islice
from typing import Any

from regretless.cli.arguments import print_json
from regretless.core.game import Game
from regretless.games.postflop.game import spot_of
from regretless.poker.postflop.effort import Effort
from regretless.poker.postflop.outline import MOST_TREE_LINES, needs_of, plan_of, size_rows, top_of_tree, tree_lines
from regretless.support.grids import columns

_BELOW_THE_TREE = 3  # lines, with the shell's prompt


def print_outline(game: Game, effort: Effort, threads: Any, whole_tree: bool, json: bool) -> None:
    if json:
        return print_json(plan_of(game, effort, threads))
    spot, needs = spot_of(game), needs_of(game, effort, threads)
    print(heading := "\n".join([columns(size_rows(needs, int(threads)), "<<"), *needs["notes"], ""]))
    if whole_tree:
        tree = list(islice(tree_lines(spot), MOST_TREE_LINES))
        return print("\n".join(tree) + "\n..." * (len(tree) == MOST_TREE_LINES))
    tree, is_whole = top_of_tree(spot, shutil.get_terminal_size().lines - heading.count("\n") - 1 - _BELOW_THE_TREE)
    print("\n".join(tree) + "\n\nThat is only the top of the tree. --whole-tree prints it all." * (not is_whole))
