"""Hand histories for the tests, written from a few words."""

import os
from pathlib import Path

import pytest

from regretless.formats.histories.files import read_histories
from regretless.poker.review.trees import tree_of, tree_options

PREFLOP = "Cat: raises $4 to $6; Ann: folds; Bob: calls $4"
CHECKED_DOWN = "FLOP; Bob: checks; Cat: checks; TURN; Bob: checks; Cat: checks; RIVER; Bob: checks; Cat: checks"
_DEALS = {
    "FLOP": "*** FLOP *** [Ks 7s 2s]",
    "TURN": "*** TURN *** [Ks 7s 2s] [9d]",
    "RIVER": "*** RIVER *** [Ks 7s 2s 9d] [4c]",
}


def stars(play=f"{PREFLOP}; {CHECKED_DOWN}", stacks=(200, 200, 200), posts="", cards="Ah Kh", game=None, number=1):
    """Ann has the small blind, Bob the big one, and Cat the button and the `cards`. The play starts on line 10."""
    lines = [
        f"PokerStars Hand #{1000000 + number}:  {game or 'Holdem No Limit ($1/$2 USD)'} - 2024/03/01 20:00:00 ET",
        "Table 'Test' 6-max Seat #1 is the button",
        f"Seat 1: Cat (${stacks[2]} in chips) ",
        f"Seat 3: Ann (${stacks[0]} in chips) ",
        f"Seat 6: Bob (${stacks[1]} in chips) ",
        "Ann: posts small blind $1",
        "Bob: posts big blind $2",
        *filter(None, posts.split("; ")),
        "*** HOLE CARDS ***",
        f"Dealt to Cat [{cards}]",
        *(_DEALS.get(step, step) for step in play.split("; ")),
    ]
    return "\n".join(lines).replace("Holdem", "Hold'em") + "\n"


def read(folder, text, name="hands.txt"):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_histories(folder / name))


def outside(name):
    path = Path(os.environ.get("REGRETLESS_OUTSIDE", "absent"), "histories", name)
    if not path.exists():
        pytest.skip(f"REGRETLESS_OUTSIDE has no histories/{name}")
    return path


def check_line_is_in_its_trees(hand, from_every_action=True):
    """Each street's tree has its actions, and leads to the next street's pot."""
    for street, later in zip(hand.streets, [*hand.streets[1:], None], strict=True):
        for taken in range(len(street.actions) if from_every_action else 1):
            node = tree_of(tree_options(hand, street, taken, {})).root
            for action in street.actions[taken:]:
                if action != "fold" or "check" not in node.children:
                    node = node.children[action]
            if later:
                assert node.leads_on
                assert sum(node.put_in) == pytest.approx(later.pot)
                assert street.stack - (later.pot - street.pot) / 2 == pytest.approx(later.stack)
