from enum import Enum
from typing import Annotated

import numpy as np
import typer

from regretless.cards import CLASSES, HANDS, Range, format_cards, parse_cards
from regretless.cards.deck import CHART_ORDER, CLASS_OF_HAND
from regretless.cards.range_writing import weights_text
from regretless.cards.ranges import check_unnamed_order, needs_an_order
from regretless.cli.arguments import Json, chosen_format, print_json
from regretless.cli.spot_options import HandOrder
from regretless.display.charts import Cell, Chart, hands_text
from regretless.formats.range_file import from_any_file
from regretless.support.checks import warn_of_unused
from regretless.support.errors import InputError


class RangeFormat(str, Enum):
    pio = "pio"
    weights = "weights"
    short = "short"
    gto_plus = "gto+"
    chart = "chart"
    csv = "csv"
    json = "json"


def command(
    hands: Annotated[str, typer.Argument(metavar="RANGE", help="Such as 15% or '77+,AQs+', or a file.")],
    board: Annotated[str, typer.Option(metavar="CARDS", help="Leave out the hands that hold any of these.")] = "",
    format: Annotated[
        RangeFormat,
        typer.Option(case_sensitive=False, help="PioSolver's text, its 1,326 weights, text such as 77+, and so on."),
    ] = RangeFormat.pio,
    hand_order: HandOrder = None,
    json: Json = False,
) -> None:
    """Write a range as PioSolver does, or as a chart or a table."""
    format, dead = chosen_format(format, json), parse_cards(board)
    (whole,) = read_ranges({"the range": hands}, dead, hand_order, "the range is not given as 1,326 weights")
    if not (live := whole.without(dead)):
        raise InputError(
            f"The board {format_cards(dead)} leaves no hand in {whole}." if whole else "The range is empty."
        )
    if format is RangeFormat.json:
        size = {"combinations": live.combinations, "share": live.combinations / _hands_left(dead).combinations}
        print_json({"range": live.to_pio(spans=False), "board": format_cards(dead), **size, "hands": _by_hand(live)})
    elif format is RangeFormat.chart:
        print(_chart(live, dead))
    elif format is RangeFormat.csv:
        print("\n".join(["hand,weight", *(f"{hand},{weight:.12g}" for hand, weight in _by_hand(live).items())]))
    elif format is RangeFormat.weights:
        print(weights_text(live.weights))
    elif format is RangeFormat.gto_plus:
        print(live.to_gto_plus())
    else:
        print(live if format is RangeFormat.short else live.to_pio(spans=False))


def read_ranges(given: dict[str, str], board: list[int], hand_order: str | None, no_order: str) -> list[Range]:
    """The ranges in some arguments, by the names that warnings call them. `no_order` says why none may need one."""
    texts = {name: from_any_file(hands) for name, hands in given.items()}
    ranges = [Range(text, hand_order) for text in texts.values()]
    if hand_order is None:
        for name, text in texts.items():
            check_unnamed_order(name, text, board, "--hand-order pio or --hand-order openspiel")
    elif not any(map(needs_an_order, texts.values())):
        warn_of_unused(["--hand-order"], no_order)
    return ranges


def _hands_left(dead: list[int]) -> Range:
    return Range("any").without(dead)


def _by_hand(hands: Range) -> dict[str, float]:
    """Class by class, as on a chart."""
    return {format_cards(HANDS[hand]): float(hands.weights[hand]) for hand in CHART_ORDER if hands.weights[hand]}


def _chart(hands: Range, dead: list[int]) -> str:
    """A class is full if the range has all of its hands that the board leaves."""
    left = _hands_left(dead)
    held, possible = (np.bincount(CLASS_OF_HAND, each.weights, len(CLASSES)) for each in (hands, left))
    cells = [Cell(share, "") for share in held / np.maximum(possible, 1)]
    size = f"{hands.combinations:g} of {len(left):,} combinations ({hands.combinations / len(left):.1%})"
    return f"{hands_text(Chart('', cells))}\n\n{size}"
