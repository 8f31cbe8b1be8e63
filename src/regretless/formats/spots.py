"""A postflop spot as a person gives it: its ranges may be files, and what is doubtful gets a warning."""

from collections.abc import Mapping
from typing import Any

from regretless.cards.deck import parse_board
from regretless.cards.hand_orders import check_order, order_named
from regretless.cards.ranges import Range, needs_an_order
from regretless.formats.range_file import from_any_file
from regretless.games.postflop.doubts import warn_of_doubts
from regretless.games.postflop.game import OPTIONS, spot_of
from regretless.games.postflop.named_lines import plain_lines
from regretless.games.postflop.scopes import PLAYERS
from regretless.games.registry import BuiltInGame, built_in
from regretless.support.checks import known_options, warn_of_unused

SPOT_KEYWORDS = OPTIONS | {"hand_order": None}  # that says how to read the ranges, and the game does not keep it
_NAMING_THE_ORDER = "--hand-order (or hand_order=) pio or openspiel"


class FurtherLines(list[str]):
    """As `add_lines`, `remove_lines` or `locks`, these join a spot's own, rather than replace them."""


def with_changes(options: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    further = {name: lines for name, lines in changes.items() if isinstance(lines, FurtherLines)}
    own = {name: [options.get(name)] if name == "locks" else plain_lines(name, options.get(name)) for name in further}
    joined = {name: [*own[name], *lines] for name, lines in further.items()}
    return {**options, **changes, **joined}


def with_ranges_read(options: Mapping[str, Any], board: Any = None) -> dict[str, Any]:
    """The game's own options. `board` is the spot's, in case that they have none."""
    known_options("postflop", options, SPOT_KEYWORDS)
    ranges = {name: from_any_file(options[name]) for name in PLAYERS if options.get(name) is not None}
    unordered = {name: hands for name, hands in ranges.items() if needs_an_order(hands)}
    if options.get("hand_order") is None:
        for name, hands in unordered.items():
            cards = parse_board(next(one for one in (options.get("board"), board, "") if one is not None))
            check_order(name, Range(hands).weights, cards, _NAMING_THE_ORDER)
    else:
        order = order_named(options["hand_order"])
        listed = {name: Range(hands, order) for name, hands in unordered.items()}
        warn_of_unused(["hand_order"] * (not listed), "neither range is given as 1,326 weights")
        ranges |= listed
    return {name: value for name, value in options.items() if name in OPTIONS} | ranges


def checked_spot(options: Mapping[str, Any]) -> BuiltInGame:
    """From the game's own options."""
    game = built_in("postflop", **options)
    warn_of_doubts(spot_of(game), game.options)
    return game
