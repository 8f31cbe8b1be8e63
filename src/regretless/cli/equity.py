import csv
import io
from typing import Annotated

import typer

from regretless.cards import Equities, Range, equities, format_cards
from regretless.cards.deck import parse_board
from regretless.cards.multiway import PLACES, check_count
from regretless.cli.arguments import Format, Json, PrintAs, Seed, chosen_format, given, number_option, print_json
from regretless.cli.ranges import read_ranges
from regretless.cli.spot_options import HandOrder
from regretless.support.grids import columns

Hands = Annotated[str, typer.Argument(metavar="RANGE", help="Such as AhKh, 15% or '77+,AQs+', or a file.")]


def command(
    first: Hands,
    second: Hands,
    more: Annotated[
        list[str] | None, typer.Argument(metavar="RANGE", help="Up to nine in all.", show_default=False)
    ] = None,
    board: Annotated[str, typer.Option(metavar="CARDS", help="Three to five cards, such as Td9d6h.")] = "",
    samples: Annotated[
        float | None, number_option("N", "Play this many random deals. By default exact if quick, or else 1e6.")
    ] = None,
    seed: Seed = None,
    hand_order: HandOrder = None,
    format: PrintAs = Format.table,
    json: Json = False,
) -> None:
    """Give the all-in equity of two to nine hands or ranges: exact where that is quick, or else sampled."""
    format = chosen_format(format, json)
    texts, cards = [first, second, *(more or [])], parse_board(board)
    check_count(len(texts))
    named = {f"the {place} range": text for place, text in zip(PLACES, texts, strict=False)}
    ranges = read_ranges(named, cards, hand_order, f"{'no' if more else 'neither'} range is given as 1,326 weights")
    shares = equities(ranges, cards, **given(samples=samples, seed=seed))
    combinations = [hands.without(cards).combinations for hands in ranges]
    if format is Format.json:
        facts = {"equity": shares, "combinations": combinations, "board": format_cards(cards)}
        how = {"exact": shares.exact, "interval": shares.interval, "samples": shares.samples}
        print_json(facts | how if more or samples else facts)
    elif format is Format.csv:
        print(_as_csv(shares, combinations, ranges), end="")
    else:
        print(_as_text(shares, combinations, ranges))


def _as_csv(shares: Equities, combinations: list[float], ranges: list[Range]) -> str:
    writer = csv.writer(table := io.StringIO(), lineterminator="\n")
    writer.writerow(["range", "combinations", "equity", "low", "high", "exact"])
    for hands, count, share, ends in zip(ranges, combinations, shares, shares.interval, strict=True):
        writer.writerow([hands, f"{count:.12g}", share, *ends, shares.exact])
    return table.getvalue()


def _as_text(shares: Equities, combinations: list[float], ranges: list[Range]) -> str:
    if shares.exact:
        figures = [["Equity"], *([f"{share:.4%}"] for share in shares)]
    else:
        figures = [["Equity", "95% interval"]]
        figures += [
            [f"{share:.3%}", f"{low:.3%} to {high:.3%}"]
            for share, (low, high) in zip(shares, shares.interval, strict=True)
        ]
    about = [["Combinations", "Range"]]
    about += [[f"{count:g}", str(hands)] for count, hands in zip(combinations, ranges, strict=True)]
    table = columns([left + right for left, right in zip(figures, about, strict=True)], ">" * len(figures[0]) + "><")
    if not shares.exact:
        return f"{table}\nEstimated from {shares.samples:,} random deals. --samples sets their number."
    return table + "\nExact: every deal and every run-out." * (len(shares) > 2)
