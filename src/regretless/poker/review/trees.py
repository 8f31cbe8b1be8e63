"""The tree on which one street of a real hand is solved. It has the sizes that were really bet."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from regretless.engines.vector.betting import PublicNode
from regretless.formats.histories.hand import Hand, Street
from regretless.formats.spots import checked_spot
from regretless.games.holdem.real_cards import cards_text
from regretless.games.postflop.game import OPTIONS, Postflop, plain_options

# By the length of the board. The street at hand is solved in most detail, since later ones get solves of their own.
TREES: dict[int, dict[str, Any]] = {
    3: {
        "bets": "flop: {small}; 75%",
        "raises": "flop: 60%; 100%",
        "max_raises": "flop: 2; 1",
        "add_all_in": "flop: 1.5",
        "force_all_in": "flop: 0.2; 0.5",
    },
    4: {
        "bets": "turn: {small}, 75%, 150%; river: 50%, 100%",
        "raises": "60%",
        "max_raises": "turn: 2; 1",
        "add_all_in": 1.5,
        "force_all_in": 0.2,
    },
    5: {"bets": "{small}, 75%, 150%", "raises": "50%, 100%", "max_raises": 3, "add_all_in": 3, "force_all_in": 0.2},
}
_SMALL_PCT = 33
_FEWEST_WHOLE_CHIPS = 20  # in a big blind, for sizes to be rounded to them
_ANY_RANGES = {"oop": "any", "ip": "any"}
_SMALL_SPOT = {"board": "2c3c4c", "oop": "AA", "ip": "KK", "pot": 100, "stack": 10, "chip": 0.01}


def tree_options(hand: Hand, street: Street, taken: int, sizes: Mapping[str, Any]) -> dict[str, Any]:
    """All of a spot but its ranges, from where `taken` of the street's actions are over. `sizes` are the user's."""
    small = max(_SMALL_PCT, math.ceil(100 * hand.big_blind / street.pot))  # no bet is less than the big blind
    usual = TREES[len(street.board)]
    options = {**usual, "bets": usual["bets"].format(small=f"{small}%"), **sizes}
    options |= {"board": cards_text(street.board), "pot": street.pot, "stack": street.stack}
    options |= {"chip": _chip(hand, street), "after": list(street.actions[:taken])}
    line = [action for action in street.actions[taken:] if action != "fold"]
    return options | {"add_lines": [line] if line else [], "remove_lines": _displaced(options, line)}


def tree_of(options: Mapping[str, Any]) -> Postflop:
    """For its betting alone, which is quick to build."""
    return Postflop.of(**plain_options(OPTIONS | _ANY_RANGES | dict(options)))


def checked_sizes(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are set, in plain form. So a mistake in them is one error, and not a reason to skip every hand."""
    sizes = {name: value for name, value in given.items() if value is not None}
    plain = checked_spot(_SMALL_SPOT | sizes).options if sizes else {}
    return {name: plain[name] if isinstance(plain[name], str) else int(plain[name]) for name in sizes}


def bets_at(node: PublicNode) -> list[str]:
    return [action for action in node.children if action[-1].isdigit()]


def _chip(hand: Hand, street: Street) -> float:
    amounts = [street.pot, street.stack, *(_amount(action) for action in street.actions if action[-1].isdigit())]
    return 1 if hand.big_blind >= _FEWEST_WHOLE_CHIPS and not any(amount % 1 for amount in amounts) else 0.01


def _displaced(options: Mapping[str, Any], line: Sequence[str]) -> list[list[str]]:
    """A real bet takes the place of the nearest usual size, which would otherwise share its hands and add to the work.

    All in neither takes a place nor gives one up.
    """
    removed = []
    for at, action in enumerate(line):
        if action.startswith(("bet", "raise")):
            node = tree_of({**options, "after": [*options["after"], *line[:at]]}).root
            usual = [bet for bet in bets_at(node) if not bet.startswith("all in")]
            if usual and action not in usual:
                gaps = {bet: abs(math.log(_amount(bet) / _amount(action))) for bet in usual}
                removed.append([*line[:at], min(gaps, key=gaps.__getitem__)])
    return removed


def _amount(bet: str) -> float:
    return float(bet.split()[-1])
