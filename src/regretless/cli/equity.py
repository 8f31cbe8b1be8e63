from typing import Annotated

import typer

from regretless.cards import Range, equity, format_cards, parse_cards
from regretless.cards.deck import parse_board
from regretless.cards.ranges import check_unnamed_order, needs_an_order
from regretless.cli.arguments import Json, print_json
from regretless.cli.spot_options import HandOrder
from regretless.formats.range_file import from_any_file
from regretless.support.checks import warn_of_unused
from regretless.support.grids import columns

Hands = Annotated[str, typer.Argument(metavar="RANGE", help="Such as AhKh or '77+,AQs+', or a file.")]


def command(
    first: Hands,
    second: Hands,
    board: Annotated[str, typer.Option(metavar="CARDS", help="Three to five cards, such as Td9d6h.")] = "",
    hand_order: HandOrder = None,
    json: Json = False,
) -> None:
    """Give the exact all-in equity of one hand or range against another."""
    texts = {"the first range": from_any_file(first), "the second range": from_any_file(second)}
    ranges = [Range(text, hand_order) for text in texts.values()]
    if hand_order is None:
        for name, text in texts.items():
            check_unnamed_order(name, text, parse_board(board), "--hand-order pio or --hand-order openspiel")
    elif not any(map(needs_an_order, texts.values())):
        warn_of_unused(["--hand-order"], "neither range is given as 1,326 weights")
    shares = equity(ranges[0], ranges[1], board)
    combinations = [hands.without(board).combinations for hands in ranges]
    if json:
        print_json({"equity": shares, "combinations": combinations, "board": format_cards(parse_cards(board))})
        return
    rows = [
        [f"{share:.4%}", f"{count:g}", str(hands)]
        for share, count, hands in zip(shares, combinations, ranges, strict=True)
    ]
    print(columns([["Equity", "Combinations", "Range"], *rows], ">><"))
