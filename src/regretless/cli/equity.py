from typing import Annotated

import typer

from regretless.cards import Range, equity, format_cards, parse_cards
from regretless.cli.arguments import Json, print_json
from regretless.display.text import columns
from regretless.formats.text import read_text

Hands = Annotated[str, typer.Argument(metavar="RANGE", help="Such as AhKh or '77+,AQs+'; @FILE reads a file.")]


def command(
    first: Hands,
    second: Hands,
    board: Annotated[str, typer.Option(metavar="CARDS", help="Three to five cards, such as Td9d6h.")] = "",
    json: Json = False,
) -> None:
    """Give the exact all-in equity of one hand or range against another."""
    ranges = [Range(read_text(text[1:]) if text.startswith("@") else text) for text in (first, second)]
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
