"""What `regretless postflop` is asked to list: the hands at a node, or the cards that may come."""

from typing import NamedTuple

from regretless.cli.postflop_browsing import Format
from regretless.display.figures import check_plottable
from regretless.games.postflop.game import Postflop
from regretless.games.postflop.lines import counting_from, read_path, steps_of
from regretless.games.postflop.patterns import is_wildcard
from regretless.games.postflop.subgames import has_new_bet, split_line
from regretless.poker.postflop.board_table import CARDS
from regretless.poker.postflop.hand_table import GROUPINGS, is_grouping
from regretless.poker.postflop.next_cards import pattern_over_cards
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError, unknown


class Listing(NamedTuple):
    by: str
    is_of_cards: bool
    line: str  # up to any wildcard
    rest: str  # from there on
    street: int  # on which `line` ends

    @classmethod
    def checked(
        cls,
        spot: Postflop,
        line: str,
        by: str | None,
        player: str | None,
        plot: str | None,
        format: Format,
        refine: bool,
    ) -> "Listing":
        steps = steps_of(line)
        plain = next((place for place, step in enumerate(steps) if is_wildcard(step)), len(steps))
        line, rest = ", ".join(steps[:plain]), ", ".join(steps[plain:])
        by = by or ("card" if rest or plot else "class")
        with counting_from(spot.after):
            street = _street_after(spot, line, refine)
        if is_grouping(by):
            if rest or plot:
                cause = "A wildcard in --line" if rest else "--plot"
                raise InputError(f"{cause} is for a report over cards, so it takes --by card or texture, not {by}.")
            return cls(by, False, line, rest, street)
        try:
            CARDS.groupings(by)
        except InputError:
            raise unknown("grouping", by, [*GROUPINGS, "card", "texture", *CARDS.features]) from None
        if format is Format.pio:
            raise InputError("--format pio writes the range at one node, so it cannot report over cards.")
        if plot is not None:
            check_plottable(plot)
        if not (refine and has_new_bet(spot, line)):
            pattern_over_cards(spot, steps)
        warn_of_unused(["--player"] * (player is not None), "a report over cards has both players")
        return cls(by, True, line, rest, street)


def _street_after(spot: Postflop, line: str, refine: bool) -> int:
    """As far as the line is in the tree. Only a refinement can answer a bet that is not."""
    if refine:
        return split_line(spot, line)[0].line.node.street
    try:
        return read_path(spot.root, spot.board, line, spot.chip).line.node.street
    except InputError as error:
        remedy = " With --refine, that bet is added and answered." * has_new_bet(spot, line)
        raise InputError(f"{error}{remedy}") from None
